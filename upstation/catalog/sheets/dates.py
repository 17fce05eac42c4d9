"""Dates as people and spreadsheets write them."""

import re
from datetime import date, timedelta
from functools import lru_cache

MAX_LENGTH = 60
EXCEL_EPOCH = date(1899, 12, 30)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, month in enumerate(_MONTHS.split(), 1)
    for spelling in (month, month[:3], month[:4])
}
_TIME = re.compile(r"(?:t|,?\s+(?:at )?)\d\d?:\d\d.*")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?")
_TOKEN = re.compile(r"[0-9]+|[^\s0-9,./-]+")
_ORDERS = ("day-first", "month-first")


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    try:
        found = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    except ValueError:
        return None
    return found if found.year >= 1990 else None


def _only_reading(text: str, tokens: list[str]) -> date | None:
    """The date in a spelling whose order is not in doubt."""
    if re.fullmatch(r"[0-9]{8}", text):
        return _date(text[:4], text[4:6], text[6:])
    if re.fullmatch(r"[3-7][0-9]{4}", text):
        return EXCEL_EPOCH + timedelta(days=int(text))
    if len(tokens) != 3:
        return None
    first, second, third = (str(_MONTH_NUMBERS.get(token, token)) for token in tokens)
    if tokens[0] in _MONTH_NUMBERS:
        return _date(third, first, second)
    return _date(first, second, third) if len(first) == 4 else _date(third, second, first)


@lru_cache(maxsize=4096)
def date_readings(text: str) -> dict[str, date]:
    """What the text means with the day first and with the month first, where it can mean anything."""
    if len(text) > MAX_LENGTH:
        return {}
    bare = _ORDINAL.sub("", _WEEKDAY.sub("", _TIME.sub("", text.lower())))
    tokens = _TOKEN.findall(bare)
    if len(tokens) == 3 and len(tokens[0]) <= 2 and all(token.isdigit() for token in tokens):
        first, second, year = tokens
        found = {"day-first": _date(year, second, first), "month-first": _date(year, first, second)}
        # Those who write dates with dots put the day first.
        if "." in bare and found["day-first"]:
            del found["month-first"]
    else:
        found = dict.fromkeys(_ORDERS, _only_reading(bare, tokens))
    return {order: day for order, day in found.items() if day}
