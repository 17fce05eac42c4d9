"""How each commercial field is read from what was typed, written back, and put into words."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sizing.engine.common.words import dollars
from sizing.engine.design.bill import GROUP_NAMES
from sizing.quote.adjustments import CUSTOM_KINDS, MAX_QUANTITY, MAX_TERMS_CHARS
from sizing.readers.numbers import DOLLARS, PLAIN, NumberError, Unit, read_number, write_number
from upstation.projects.answers.asked import AnswerError
from upstation.projects.commercials import CUSTOM, LINES, PREFIX, UNNAMED_LINE
from upstation.projects.models import Fields

OUT_OF_100 = Unit("%", "7.5", {"%": "1"})
DAYS = Unit("days", "30", {"day": "1", "days": "1"})
QUOTED_CHARS = 120


@dataclass(frozen=True)
class Number:
    """Stored as a whole number, or as a decimal string so that no cent passes through a float."""

    label: str
    unit: Unit
    high: int
    places: int = 0
    low: int = 0

    def read(self, text: str) -> int | str | None:
        if not text.strip():
            return None
        try:
            amount = read_number(text, self.unit, whole=not self.places)
        except NumberError as error:
            raise AnswerError(str(error)) from None
        if not self.low <= amount <= self.high:
            raise AnswerError(f"Enter from {self.low:,} to {self.high:,}.")
        rounded = round(amount, self.places)
        if rounded != amount:
            raise AnswerError(
                f"Use at most {self.places} decimals." if self.places else "Enter a whole number."
            )
        return str(rounded) if self.places else int(rounded)

    def write(self, value: Any) -> str:
        if value is None:
            return ""
        return f"{Decimal(value):,.2f}" if self.unit is DOLLARS else write_number(Decimal(value))

    def say(self, value: Any) -> str:
        if value is None:
            return "not set"
        if self.unit is DOLLARS:
            return dollars(Decimal(value), cents=True)
        return f"{self.write(value)} {self.unit.name}".replace(" %", "%").strip()


@dataclass(frozen=True)
class Text:
    label: str
    most_chars: int

    def read(self, text: str) -> str | None:
        words = text.replace("\r\n", "\n").strip()
        if len(words) > self.most_chars:
            raise AnswerError(f"Use at most {self.most_chars:,} characters; this has {len(words):,}.")
        if any(char < " " and char not in "\n\t" for char in words):
            raise AnswerError("Remove the character that can’t be printed.")
        return words or None

    def write(self, value: Any) -> str:
        return value or ""

    def say(self, value: Any) -> str:
        if value is None:
            return "not set"
        return f"“{value[:QUOTED_CHARS]}{'…' * (len(value) > QUOTED_CHARS)}”"


@dataclass(frozen=True)
class Choice:
    """`options` maps what a form sends to what is stored and how it is said."""

    label: str
    options: dict[str, tuple[Any, str]]

    def read(self, text: str) -> Any:
        if text not in self.options:
            raise AnswerError("Choose one from the list.")
        return self.options[text][0]

    def write(self, value: Any) -> str:
        return next((text for text, (stored, _) in self.options.items() if stored == value), "")

    def say(self, value: Any) -> str:
        return next((words for stored, words in self.options.values() if stored == value), "not set")


Entry = Number | Text | Choice

_TICK: dict[str, tuple[Any, str]] = {"": (None, "no"), "yes": (True, "yes")}
_WHOLE_QUOTE: dict[str, Entry] = {
    "discount_pct": Number("Discount on the proposal", OUT_OF_100, 100, places=2),
    "tax_pct": Number("Tax rate", OUT_OF_100, 100, places=3),
    "validity_days": Number("Valid for", DAYS, 365, low=1),
    "summary": Text("Summary", 1500),
    "terms": Text("Terms", MAX_TERMS_CHARS),
    "with_working": Choice("Add the working as an appendix", _TICK),
}
_LINE: dict[str, Entry] = {
    "quantity": Number("Quantity", PLAIN, MAX_QUANTITY),
    "unit_price": Number("Unit price", DOLLARS, 10**10, places=2),
    "discount_pct": Number("Discount", OUT_OF_100, 100, places=2),
    "optional": Choice("Optional", _TICK),
}
_CUSTOM_LINE: dict[str, Entry] = {
    **_LINE,
    "kind": Choice("Kind", {kind: (kind, name) for kind, name in CUSTOM_KINDS.items()}),
    "description": Text("Description", 120),
    "cost": Number("Unit cost", DOLLARS, 10**10, places=2),
}
_LINE_KEY = re.compile(rf"{re.escape(LINES)}(?:{'|'.join(GROUP_NAMES)}):([\w.+-]{{1,64}})\.(\w+)", re.ASCII)
_CUSTOM_KEY = re.compile(rf"({re.escape(CUSTOM)}[0-9a-f]{{1,24}})\.(\w+)", re.ASCII)


def entry_for(key: str) -> Entry:
    """Raises `KeyError` for a key that no field has."""
    if match := _LINE_KEY.fullmatch(key):
        return _LINE[match[2]]
    if match := _CUSTOM_KEY.fullmatch(key):
        return _CUSTOM_LINE[match[2]]
    return _WHOLE_QUOTE[key.removeprefix(PREFIX)]


def label_for(key: str, commercials: Fields) -> str:
    """A field's label, with its line's if it has one."""
    label = entry_for(key).label
    if match := _LINE_KEY.fullmatch(key):
        return f"{label} ({match[1]})"
    if match := _CUSTOM_KEY.fullmatch(key):
        return f"{label} ({commercials.get(f'{match[1]}.description', UNNAMED_LINE)})"
    return label
