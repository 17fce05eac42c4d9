from upstation.catalog.changes import save
from upstation.catalog.editing import describe, revise
from upstation.catalog.models import Part


def edit_part(sku, author, **values):
    """Saves what the part's form would, and returns the new version."""
    part = Part.objects.get(sku=sku)
    change = revise(part.kind, sku, part.record(), values)
    return save([change], author, describe(change))
