"""Dates as people and spreadsheets write them."""

import re
from datetime import date, timedelta
from functools import lru_cache

from sizing.readers.locales import month_numbers, weekdays

MAX_LENGTH = 60
# The day that a spreadsheet counts from, unless the workbook says that it counts from 1904.
USUAL_EPOCH = date(1899, 12, 30)
_TIME = re.compile(r"(?:t|,?\s+(?:at )?)\d\d?:\d\d.*")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|den)\b")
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


def _only_reading(text: str, tokens: list[str], epoch: date) -> date | None:
    """The date in a spelling whose order is not in doubt."""
    if re.fullmatch(r"[0-9]{8}", text):
        return _date(text[:4], text[4:6], text[6:])
    if re.fullmatch(r"[3-7][0-9]{4}", text):
        return epoch + timedelta(days=int(text))
    if len(tokens) != 3:
        return None
    first, second, third = (str(month_numbers().get(token, token)) for token in tokens)
    if tokens[0] in month_numbers():
        return _date(third, first, second)
    return _date(first, second, third) if len(first) == 4 else _date(third, second, first)


@lru_cache(maxsize=4096)
def date_readings(text: str, epoch: date = USUAL_EPOCH) -> dict[str, date]:
    """What the text means with the day first and with the month first, where it can mean anything."""
    if len(text) > MAX_LENGTH:
        return {}
    bare = _FILLER.sub("", _TIME.sub("", text.lower()))
    tokens = _TOKEN.findall(bare)
    # Only as a fourth word, since "mar" is also a Spanish Tuesday.
    if len(tokens) == 4 and tokens[0] in weekdays():
        bare = bare.partition(tokens.pop(0))[2].lstrip(".")
    if len(tokens) == 3 and len(tokens[0]) <= 2 and all(token.isdigit() for token in tokens):
        first, second, year = tokens
        found = {"day-first": _date(year, second, first), "month-first": _date(year, first, second)}
        # Those who write dates with dots put the day first.
        if "." in bare and found["day-first"]:
            del found["month-first"]
    else:
        found = dict.fromkeys(_ORDERS, _only_reading(bare, tokens, epoch))
    return {order: day for order, day in found.items() if day}
