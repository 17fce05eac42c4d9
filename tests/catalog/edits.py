from upstation.catalog.changes import PLANNING_KEY, read_records, save
from upstation.catalog.editing import describe, revise
from upstation.catalog.models import Part
from upstation.catalog.versions import current_version


def edit_part(sku, author, **values):
    """Saves what the part's form would, and returns the new version."""
    part = Part.objects.get(sku=sku)
    change = revise(part.kind, sku, part.record(), values)
    return save([change], author, describe(change))


def edit_planning(**values):
    current_version()
    change = revise("planning", PLANNING_KEY, read_records()["planning"][PLANNING_KEY], values)
    return save([change], None, describe(change))
