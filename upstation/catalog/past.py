"""What earlier versions did to chosen entries."""

from collections import defaultdict
from collections.abc import Collection

from upstation.catalog.changes import Change, Table
from upstation.catalog.models import CatalogVersion

Key = tuple[Table, str]
Past = list[tuple[CatalogVersion, Change]]


def past_of(keys: Collection[Key]) -> dict[Key, Past]:
    """The logged changes to each of these entries, newest first. It reads the whole history, so ask once."""
    found: dict[Key, Past] = defaultdict(list)
    if not keys:
        return found
    versions = CatalogVersion.objects.in_bulk()
    logs = CatalogVersion.objects.filter(pk__lte=max(versions, default=0)).order_by("-pk")
    for pk, log in logs.values_list("pk", "changes").iterator(chunk_size=10):
        for table, key, before, after in log:
            if (table, key) in keys:
                found[table, key].append((versions[pk], Change(table, key, before, after)))
    return found
