"""Values that are cheap to make and to read. One sizing makes thousands, for designs that it only prices."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar, dataclass_transform, overload

Value = TypeVar("Value")


@overload
def record(cls: type[Value], /) -> type[Value]: ...
@overload
def record(*, kw_only: bool) -> Callable[[type[Value]], type[Value]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Any = None, /, *, kw_only: bool = False) -> Any:
    """A dataclass that the type checker keeps frozen. Freezing it at run time would treble its cost.

    A pydantic model writes, reads and describes one as it does a model, but takes a ready one unchecked.
    """
    if cls is None:
        return partial(record, kw_only=kw_only)
    # Slots are quicker still, but leave no room for what is `lazy`.
    needs_dict = cls.__base__ is not object or any(isinstance(each, lazy) for each in vars(cls).values())
    return dataclass(cls, unsafe_hash=True, kw_only=kw_only, slots=not needs_dict)


class lazy(Generic[Value]):  # noqa: N801
    """`cached_property`, without the lock on which Python 3.11 makes all instances and threads wait."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work, self._name, self.__doc__ = work, work.__name__, work.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._work(instance)
        setattr(instance, self._name, value)
        return value
