from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from sizing.engine.catalog.snapshot import Catalog

Answer = TypeVar("Answer")


def once_per_catalog(work: Callable[[Catalog], Answer]) -> Callable[[Catalog], Answer]:
    """Keeps the answer on the catalog, which never changes, and lets both go together."""

    @wraps(work)
    def remembered(catalog: Catalog) -> Answer:
        if work not in catalog.memo:
            catalog.memo[work] = work(catalog)
        return cast(Answer, catalog.memo[work])

    return remembered
