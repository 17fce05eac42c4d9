"""One cell, as the value that its column holds."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from sizing.engine.common.words import listing
from sizing.engine.values import CENT
from sizing.readers.dates import USUAL_EPOCH, date_readings
from upstation.catalog.columns import Column, choice_label
from upstation.catalog.sheets.grid import Cell, Figure, Unreadable, quoted, squeezed, text_of
from upstation.catalog.sheets.numbers import number_readings, why_no_number
from upstation.catalog.sheets.units import split_unit, unit_of, worth

LARGEST = Decimal(10**15)
# In English, German, French, Spanish, Italian, Dutch, Portuguese and Swedish. Babel has no such words.
_YES = "yes y true t 1 x on ja j wahr oui vrai sí si verdadero sì vero waar sim verdadeiro sant"
_NO = "no n false f 0 off nein falsch non faux falso nee onwaar não nej falskt"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
Value = TypeVar("Value")


class CellError(ValueError):
    """Says what is wrong with the cell."""


class AmbiguousError(CellError):
    """The cell has two meanings. `topic` is the setting that would choose, and `meanings` its options."""

    def __init__(self, topic: str, text: str, meanings: dict[str, str]) -> None:
        super().__init__(f"{quoted(text)} could be {listing(list(meanings.values()), 'or')}")
        self.topic, self.meanings = topic, meanings


def shown_style(readings: Iterable[Mapping[str, object]]) -> str:
    """The style that a file's own clear cells show, if they all agree."""
    styles = {next(iter(reading)) for reading in readings if len(reading) == 1}
    return styles.pop() if len(styles) == 1 else ""


def _choose(readings: Mapping[str, Value], style: str) -> Value | None:
    meanings = set(readings.values())
    return meanings.pop() if len(meanings) == 1 else readings.get(style)


@dataclass
class CellReader:
    """`decimal` and `dates` settle only the cells that can be read both ways."""

    decimal: str = ""
    dates: str = ""
    epoch: date = USUAL_EPOCH
    rounded: list[str] = field(default_factory=list)

    def read(self, column: Column, cell: Cell) -> object:
        """Raises `CellError`."""
        if isinstance(cell, Unreadable):
            raise CellError(cell.cause)
        if column.is_number:
            return self._number(column, cell)
        if column.holds == "date":
            return self._date(cell).isoformat()
        text = text_of(cell)
        if column.holds == "flag":
            if text.lower() not in _FLAGS:
                raise CellError(f"{quoted(text)} is neither yes nor no")
            return _FLAGS[text.lower()]
        if column.holds == "choice":
            for choice in column.choices:
                if squeezed(text) in (squeezed(choice), squeezed(choice_label(choice))):
                    return choice
            raise CellError(f"{quoted(text)} is not {listing(column.choices, 'or')}")
        if column.holds == "names":
            return list(dict.fromkeys(re.findall(r"[^\s,;|]+", text.lower())))
        return text

    def _decimal(self, cell: Cell) -> Decimal:
        text = text_of(cell)
        readings = number_readings(text)
        if not readings:
            raise CellError(f"{quoted(text)} {why_no_number(text)}")
        number = _choose(readings, self.decimal if isinstance(cell, str) else "point")
        if number is None:
            meanings = {
                "point": f"{readings['point'].normalize():f}",
                "comma": f"{readings['comma'].normalize():f}",
            }
            raise AmbiguousError("decimal", text, meanings)
        if abs(number) >= LARGEST:
            raise CellError(f"{quoted(text)} is too large")
        return number + 0  # Adding turns -0 into 0.

    def _measure(self, column: Column, cell: Cell) -> Decimal:
        """In the column's unit."""
        if isinstance(cell, Figure):
            # A format may say "pcs" or "Wochen". Only a unit that we know changes the number.
            factor = None if cell.label == "%" else worth(cell.label, column)
            return self._decimal(cell.number) * (factor or 1)
        digits, written = split_unit(text_of(cell))
        if number_readings(text_of(cell)) or not number_readings(digits):
            return self._decimal(cell)
        if factor := worth(written, column):
            return self._decimal(digits) * factor
        wanted = f"a number of {unit_of(column)}" if unit_of(column) not in ("", "fraction") else "a number"
        raise CellError(f"{quoted(text_of(cell))} is not {wanted}")

    def _number(self, column: Column, cell: Cell) -> object:
        if column.holds == "money":
            return self._money(cell)
        number = self._measure(column, cell)
        if column.holds == "real":
            return cell if isinstance(cell, float) else float(number)
        if number % 1:
            raise CellError(f"{quoted(text_of(cell))} is not a whole number")
        return int(number)

    def _money(self, cell: Cell) -> str:
        if isinstance(cell, Figure) and cell.label:
            raise CellError(f"It is formatted as {quoted(str(cell))}. Give US dollars")
        # A spreadsheet keeps the 0 that stood in for a result, and gives 0 for a look-up of an empty cell.
        if isinstance(cell, Figure) and cell.by_formula and cell.number == 0:
            raise CellError("Its formula gives 0. Recalculate the workbook, or type 0 if that is meant")
        amount = self._decimal(cell)
        cents = amount.quantize(CENT, ROUND_HALF_UP)
        if isinstance(cell, str) and len(set(number_readings(cell).values())) > 1 and amount < 1000:
            # Three decimals on a price are more likely a thousands mark in the other style.
            raise CellError(f"{quoted(cell)} reads as {amount}, with three decimals. Give dollars and cents")
        if amount < 0:
            raise CellError(f"{quoted(text_of(cell))} is below zero")
        if cents != amount:
            self.rounded.append(text_of(cell))
        return str(cents)

    def _date(self, cell: Cell) -> date:
        if isinstance(cell, date):
            return cell.date() if isinstance(cell, datetime) else cell
        text = text_of(cell)
        readings = date_readings(text, self.epoch)
        if not readings:
            raise CellError(f"{quoted(text)} is not a date. Write it as 2026-03-31")
        if day := _choose(readings, self.dates):
            return day
        raise AmbiguousError("dates", text, {order: f"{d.day} {d:%B %Y}" for order, d in readings.items()})
