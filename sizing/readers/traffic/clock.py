"""A log's times as seconds, whether it writes dates or counts from some start."""

import math
import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Literal

from sizing.readers.dates import USUAL_EPOCH, date_readings
from sizing.readers.evidence import EvidenceError, quoted
from sizing.readers.locales import plain_signs

DAY_S = 86_400
UNIT_NAMES = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds", "d": "days"}
_UNIT_S = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "d": DAY_S}
# 2001 to 2096, in seconds since 1970. In each smaller unit those years are a range of their own.
_UNIX_S = (1e9, 4e9)
# 2009 to 2064, as a spreadsheet counts days.
_SPREADSHEET_DAYS = (40_000, 60_000)
_UNIX_DAY = date(1970, 1, 1)
_WRITTEN = re.compile(
    r"\[?(?P<date>.*?)[ ,T:]*?(?:at )?(?<!\d)(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<half>[ap](?=\.?m))?(?:\.?m\.?)?\s*(?:z|utc|gmt|uhr)?(?:(?P<sign>[+-])(?P<zh>\d\d):?(?P<zm>\d\d)?)?\]?",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_GROUPED_BY_DOTS = re.compile(r"\d{1,3}(?:(?:\.\d{3}){2,}(?:,\d+)?|(?:\.\d{3}),\d+)")

Order = Literal["day-first", "month-first"]


class UnitError(EvidenceError):
    """The unit of the times must be said."""


class OrderError(EvidenceError):
    """A date can't be read in the order that was tried."""


@dataclass
class Clock:
    """`unit` is what the person or a heading said, and `usual_unit` is that of the log's layout."""

    unit: str | None
    usual_unit: str | None
    order: Order
    decimal_comma: bool
    is_dated: bool = False
    is_unit_assumed: bool = False
    has_fractions: bool = False
    # How many ways each date that has been seen can be read.
    _ways: set[int] = field(default_factory=set)
    _dots_could_group: set[bool] = field(default_factory=set)
    _scale: float = 0
    _last_s: float = field(default=0, repr=False)

    @property
    def is_order_assumed(self) -> bool:
        return 2 in self._ways and 1 not in self._ways

    def check(self) -> None:
        """For when every time has been read."""
        if self._dots_could_group == {True}:
            raise EvidenceError("Its times, such as 1.250, could be read two ways. Write 1250 or 1,25.")

    def seconds(self, value: object) -> float:
        """Raises `ValueError` for what is no time."""
        text = str(value).strip()
        if ":" in text or text[8:9] == "T":
            return self._written(text)
        try:
            number = float(text)
        except ValueError:
            number = self._grouped(text)
        if self.decimal_comma and "." in text and "," not in text:
            self._dots_could_group.add(bool(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)))
        if not math.isfinite(number):
            raise ValueError(text)
        if not self._scale:
            self._choose_unit(number)
        self.has_fractions |= not number.is_integer()
        seconds = number * self._scale
        return seconds - (_UNIX_DAY - USUAL_EPOCH).days * DAY_S if self.unit == "d" else seconds

    def _grouped(self, text: str) -> float:
        if date_readings(text) and not re.fullmatch(r"[\d,]+", text):
            raise EvidenceError(f"{quoted(text)} is a date with no time of day, which can’t show a peak.")
        bare = text.translate(plain_signs()).replace(" ", "")
        if _GROUPED.fullmatch(bare) and not (self.decimal_comma and bare.count(",") == 1 and "." not in bare):
            return float(bare.replace(",", ""))
        return float((bare.replace(".", "") if _GROUPED_BY_DOTS.fullmatch(bare) else bare).replace(",", "."))

    def _choose_unit(self, first: float) -> None:
        if 2e13 < first < 2.1e13:
            raise EvidenceError(f"{first:.0f} looks like a date. Write it as 2025-03-01 14:30:00.")
        since_1970 = [
            unit for unit in ("s", "ms", "us", "ns") if _UNIX_S[0] < first * _UNIT_S[unit] < _UNIX_S[1]
        ]
        self.unit = self.unit or next(iter(since_1970), self.usual_unit)
        if not self.unit and _SPREADSHEET_DAYS[0] < first < _SPREADSHEET_DAYS[1] and not first.is_integer():
            raise UnitError("Its times could be seconds, or a spreadsheet’s count of days.")
        self.is_dated = self.unit in (*since_1970, "d")
        self.is_unit_assumed = not self.unit
        self._scale = _UNIT_S[self.unit or "s"]

    def _written(self, text: str) -> float:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return self._spelled(text)
        self.is_dated = True
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    def _spelled(self, text: str) -> float:
        if not (parts := _WRITTEN.fullmatch(text) if len(text) < 80 else None):
            raise ValueError(text)
        hours, minutes, seconds = (
            int(parts["h"]),
            int(parts["m"]),
            float((parts["s"] or "0").replace(",", ".")),
        )
        if parts["half"]:
            hours = hours % 12 + 12 * (parts["half"].lower() == "p")
        if hours > 23 or minutes > 59 or seconds >= 61:
            raise ValueError(text)
        seconds += 3600 * hours + 60 * minutes
        if parts["sign"]:
            seconds -= int(parts["sign"] + "1") * (3600 * int(parts["zh"]) + 60 * int(parts["zm"] or 0))
        if not parts["date"]:
            # With no date, each time is taken on the day that puts it nearest to the one before.
            self._last_s = seconds + DAY_S * round(((self._last_s or seconds) - seconds) / DAY_S)
            return self._last_s
        readings = date_readings(parts["date"])
        if not readings:
            raise ValueError(text)
        if self.order not in readings:
            raise OrderError("its dates have now the day first, now the month. Write them as 2025-03-01.")
        self.is_dated = True
        # A date such as 03/03 reads one way, but shows nothing of the order.
        if len(set(readings.values())) == len(readings):
            self._ways.add(len(readings))
        return (readings[self.order] - _UNIX_DAY).days * DAY_S + seconds
