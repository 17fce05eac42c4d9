"""Typed access to a config's keys, which remembers what was read and what had to be assumed."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.shape import MAX_LAYERS

_LARGEST = 10**9
_MOST_ASSUMPTIONS = 20


class Keys:
    """Each getter takes the synonyms of one quantity, and uses the first that has a value.

    A family's default applies only where the config has none of them, not even as null.
    """

    def __init__(self, values: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        self.values = values
        self.defaults = defaults or {}
        self.assumptions: list[str] = []
        self._read: set[str] = set()

    def overridden(self, values: Mapping[str, Any]) -> "Keys":
        """One layer's view. What it reads and assumes is recorded here."""
        view = copy(self)
        view.values = {**self.values, **values}
        return view

    def find(self, *names: str) -> tuple[str, Any]:
        self._read.update(names)
        source = self.defaults if self.values.keys().isdisjoint(names) else self.values
        for name in names:
            if source.get(name) is not None:
                return name, source[name]
        return names[0], None

    def has(self, *names: str) -> bool:
        return self.find(*names)[1] is not None

    def states(self, *names: str) -> bool:
        """In the config itself, and not by default."""
        return any(self.values.get(name) is not None for name in names)

    def count(self, *names: str, default: int = 0) -> int:
        """A whole number. Configs switch things off with null, false or -1."""
        name, value = self.find(*names)
        if value is None or value is False or value == -1:
            return default
        if isinstance(value, list) and 0 < len(value) <= MAX_LAYERS:
            if any(item != value[0] for item in value):
                self.assume(f"“{name}” differs between layers; the largest was used for all.")
            return max(whole(name, item) for item in value)
        return whole(name, value)

    def required(self, what: str, *names: str) -> int:
        name, value = self.find(*names)
        if value is None:
            raise ConfigError(f"The config does not give {what} (“{name}”).")
        if not (number := self.count(*names)):
            raise ConfigError(f"“{name}” must be at least 1.")
        return number

    def ratio(self, *names: str, default: float) -> float:
        name, value = self.find(*names)
        if value is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 1000:
            raise ConfigError(f"“{name}” must be a number above 0, up to 1,000.")
        return float(value)

    def flag(self, *names: str, default: bool = False) -> bool:
        name, value = self.find(*names)
        if value is None:
            return default
        if value not in (True, False):
            raise ConfigError(f"“{name}” must be true or false.")
        return bool(value)

    def word(self, *names: str) -> str:
        value = self.find(*names)[1]
        return value[:MAX_LAYERS].lower() if isinstance(value, str) else ""

    def items(self, *names: str) -> list[Any]:
        name, value = self.find(*names)
        if isinstance(value, list) and len(value) > MAX_LAYERS:
            raise ConfigError(f"“{name}” lists more than {MAX_LAYERS:,} layers.")
        return value if isinstance(value, list) else []

    def indices(self, *names: str) -> set[int]:
        """Layers, listed by number."""
        return {whole(names[0], item) for item in self.items(*names)}

    def section(self, *names: str) -> "Keys":
        value = self.find(*names)[1]
        return Keys(value if isinstance(value, dict) else {})

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumptions and len(self.assumptions) < _MOST_ASSUMPTIONS:
            self.assumptions.append(sentence)

    def unread(self) -> list[str]:
        """Keys that switch something on, unlike their family's default, and that nothing asked for."""
        return [
            name
            for name, value in self.values.items()
            if value and name not in self._read and value != self.defaults.get(name)
        ]


def whole(name: str, value: object) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value <= _LARGEST:
        quoted = ", without quotes" if isinstance(value, str) else ""
        raise ConfigError(f"“{name}” must be a whole number from 0 to {_LARGEST:,}{quoted}.")
    return value


def shown(text: object, length: int = 60) -> str:
    """A customer's text, safe to put in a message."""
    return "".join(letter for letter in str(text)[:length] if letter.isprintable())
