"""Answers that are kept from one sizing to the next."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar

from sizing.engine.catalog.snapshot import Catalog

Answer = TypeVar("Answer")
Question = ParamSpec("Question")
_UNKNOWN = object()


def once_per_catalog(
    work: Callable[Concatenate[Catalog, Question], Answer],
) -> Callable[Concatenate[Catalog, Question], Answer]:
    """Keeps the answer on the catalog, which never changes, and lets both go together.

    Nothing is ever dropped, so further arguments must come from a small set, never from a visitor.
    """

    @wraps(work)
    def remembered(catalog: Catalog, /, *args: Question.args, **kwargs: Question.kwargs) -> Answer:
        key = work, args, *kwargs.items()
        answer: Any = catalog.memo.get(key, _UNKNOWN)
        if answer is _UNKNOWN:
            answer = catalog.memo[key] = work(catalog, *args, **kwargs)
        return answer  # type: ignore[no-any-return]

    return remembered


@once_per_catalog
def _identity(catalog: Catalog) -> object:
    """Stands for the catalog, which is slow to hash and too large to keep alive."""
    return object()


class Recent(Generic[Answer]):
    """The latest answers to questions that visitors choose, and of which there is therefore no end."""

    _all: ClassVar[list["Recent[Any]"]] = []

    def __init__(self, most: int) -> None:
        self._slot = lru_cache(most)(lambda *_: list[Answer]())
        self._all.append(self)

    def get(self, catalog: Catalog, question: Hashable, work: Callable[[], Answer]) -> Answer:
        slot = self._slot(_identity(catalog), question)
        if not slot:
            slot.append(work())
        return slot[0]

    @classmethod
    def forget_all(cls) -> None:
        for each in cls._all:
            each._slot.cache_clear()
