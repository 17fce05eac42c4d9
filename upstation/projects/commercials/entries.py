"""How each commercial field is read from what was typed, written back, and put into words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from sizing.documents.pdf.cover import PAPERS
from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.offer import VERDICTS
from sizing.engine.common.words import dollars
from sizing.engine.design.bill import GROUP_NAMES
from sizing.engine.values import BuildName
from sizing.quote.adjustments import CUSTOM_KINDS, MAX_QUANTITY, MAX_TERMS_CHARS
from sizing.quote.currency import MAX_RATE, RATE_PLACES, currency_names
from sizing.quote.payments import ScheduleError, read_schedule
from sizing.readers.numbers import DOLLARS, PLAIN, NumberError, Unit, read_number, write_number
from upstation.accounts.models import MAX_TEMPLATE_CHARS
from upstation.projects.answers.asked import AnswerError
from upstation.projects.commercials import CUSTOM, LINES, OPTION_LETTERS, PREFIX, RATE, TENDER, UNNAMED_LINE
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


class Rate(Number):
    def read(self, text: str) -> int | str | None:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed := text.strip()):
            # Rates do have three decimals, and the two readings are a thousand times apart.
            raise AnswerError(
                f"Write {typed.replace(',', '')} or {typed.replace(',', '.').rstrip('0').rstrip('.')}."
            )
        rate = super().read(text)
        if rate is not None and not Decimal(rate):
            raise AnswerError("Enter a rate above 0.")
        return rate

    def write(self, value: Any) -> str:
        return "" if value is None else f"{Decimal(value).normalize():f}"


class Schedule(Text):
    def read(self, text: str) -> str | None:
        words = super().read(text)
        try:
            read_schedule(words or "")
        except ScheduleError as error:
            raise AnswerError(str(error)) from None
        return words


class OptionSource(Text):
    """Whether the scenario is still there is asked when a proposal is drafted."""

    def read(self, text: str) -> str | None:
        if not re.fullmatch(rf"|scenario:[0-9]{{1,9}}|build:({'|'.join(get_args(BuildName))})", text):
            raise AnswerError("Choose one from the list.")
        return text or None

    def say(self, value: Any) -> str:
        kind, _, which = (value or "").partition(":")
        return {"": "none", "scenario": f"another scenario (no. {which})", "build": f"the {which} build"}[
            kind
        ]


Entry = Number | Text | Choice


def _choice(label: str, names: Mapping[Any, str]) -> Choice:
    return Choice(label, {value: (value, name) for value, name in names.items()})


_TICK: dict[str, tuple[Any, str]] = {"": (None, "no"), "yes": (True, "yes")}
# Unticking is stored too, since the company may tick it by default.
_SHOWN: dict[str, tuple[Any, str]] = {"": (False, "left out"), "yes": (True, "printed")}
_WHOLE_QUOTE: dict[str, Entry] = {
    "discount_pct": Number("Discount on the proposal", OUT_OF_100, 100, places=2),
    "tax_pct": Number("Tax rate", OUT_OF_100, 100, places=3),
    "validity_days": Number("Valid for", DAYS, 365, low=1),
    "summary": Text("Summary", 1500),
    "terms": Text("Terms", MAX_TERMS_CHARS),
    "need": Text("Their need", 600),
    "payments": Schedule("Payment schedule", MAX_TEMPLATE_CHARS),
    "warranty": Text("Warranty", MAX_TEMPLATE_CHARS),
    "our_work": Text("What we do", MAX_TEMPLATE_CHARS),
    "their_work": Text("What the customer does", MAX_TEMPLATE_CHARS),
    "paper": _choice("Paper", PAPERS),
    "currency": _choice("Currency", currency_names()),
    **{f"with_{section}": Choice(title, _SHOWN) for section, title in SECTIONS.items()},
    **{f"option.{each}.name": Text(f"Name of option {each.upper()}", 60) for each in OPTION_LETTERS},
    **{f"option.{each}.source": OptionSource(f"Option {each.upper()}", 20) for each in OPTION_LETTERS[1:]},
}
_TENDER_ROW: dict[str, Entry] = {
    "asked": Text("The tender asks", 500),
    "given": Text("We offer", 500),
    "kind": _choice("Result", VERDICTS),
}
_LINE: dict[str, Entry] = {
    "quantity": Number("Quantity", PLAIN, MAX_QUANTITY),
    "unit_price": Number("Unit price", DOLLARS, 10**10, places=2),
    "discount_pct": Number("Discount", OUT_OF_100, 100, places=2),
    "optional": Choice("Optional", _TICK),
}
_CUSTOM_LINE: dict[str, Entry] = {
    **_LINE,
    "kind": _choice("Kind", CUSTOM_KINDS),
    "description": Text("Description", 120),
    "cost": Number("Unit cost", DOLLARS, 10**10, places=2),
}
_LINE_KEY = re.compile(rf"{re.escape(LINES)}(?:{'|'.join(GROUP_NAMES)}):([\w.+-]{{1,64}})\.(\w+)", re.ASCII)
_CUSTOM_KEY = re.compile(rf"({re.escape(CUSTOM)}[0-9a-f]{{1,24}})\.(\w+)", re.ASCII)
_TENDER_KEY = re.compile(rf"{re.escape(TENDER)}[0-9a-f]{{1,24}}\.(\w+)", re.ASCII)


def entry_for(key: str) -> Entry:
    """Raises `KeyError` for a key that no field has."""
    if match := _LINE_KEY.fullmatch(key):
        return _LINE[match[2]]
    if match := _CUSTOM_KEY.fullmatch(key):
        return _CUSTOM_LINE[match[2]]
    if match := _TENDER_KEY.fullmatch(key):
        return _TENDER_ROW[match[1]]
    if key.startswith(RATE) and (code := key.removeprefix(RATE)) in currency_names():
        return Rate(f"{code} for one US dollar", Unit(code, "0.92", {}), MAX_RATE, places=RATE_PLACES)
    return _WHOLE_QUOTE[key.removeprefix(PREFIX)]


def label_for(key: str, commercials: Fields) -> str:
    """A field's label, with its line's if it has one."""
    label = entry_for(key).label
    if match := _LINE_KEY.fullmatch(key):
        return f"{label} ({match[1]})"
    if match := _CUSTOM_KEY.fullmatch(key):
        return f"{label} ({commercials.get(f'{match[1]}.description', UNNAMED_LINE)})"
    return label
