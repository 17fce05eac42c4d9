"""Answers that depend on a catalog alone."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from sizing.engine.catalog.snapshot import Catalog

Answer = TypeVar("Answer")
Question = ParamSpec("Question")


def once_per_catalog(
    work: Callable[Concatenate[Catalog, Question], Answer],
) -> Callable[Concatenate[Catalog, Question], Answer]:
    """Keeps the answer on the catalog, which never changes, and lets both go together.

    Nothing is ever dropped, so further arguments must come from a small set, never from a visitor.
    """

    @wraps(work)
    def remembered(catalog: Catalog, /, *args: Question.args, **kwargs: Question.kwargs) -> Answer:
        key = work, args, *kwargs.items()
        if key not in catalog.memo:
            catalog.memo[key] = work(catalog, *args, **kwargs)
        return cast(Answer, catalog.memo[key])

    return remembered
