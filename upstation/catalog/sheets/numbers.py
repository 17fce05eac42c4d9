"""Numbers as people and spreadsheets write them."""

import re
from decimal import Decimal

from sizing.readers.locales import DOLLARS, other_currency_in, plain_signs

MAX_LENGTH = 40
_PLAIN = re.compile(r"-?[0-9]+")
_CENTS = re.compile(r"[0-9]+\.[0-9]{1,2}")
# 298.000,- is a whole amount.
_NO_CENTS = re.compile(r"(?<=[0-9][.,])[-–]+$")


def _pattern(mark: str, grouper: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouper} ]\d{{3}})+|[1-9]\d?(?:[{grouper}]\d\d)+[{grouper}]\d{{3}}"
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d\d?)?"
    return re.compile(rf"[-+]?(?:(?:{grouped})(?:[{mark}]\d*)?|{plain})", re.ASCII)


_STYLES = {"point": (".", ",", _pattern(".", ",")), "comma": (",", ".", _pattern(",", "."))}


def number_readings(text: str) -> dict[str, Decimal]:
    """What the text means with a decimal point and with a decimal comma, where it can mean anything."""
    if len(text) > MAX_LENGTH:
        return {}
    if _PLAIN.fullmatch(text):
        return dict.fromkeys(_STYLES, Decimal(text))
    if _CENTS.fullmatch(text):
        return {"point": Decimal(text)}
    bare = _NO_CENTS.sub("00", DOLLARS.sub("", text.translate(plain_signs()), count=1).strip())
    readings = {
        style: Decimal(bare.replace(grouper, "").replace(" ", "").replace(mark, "."))
        for style, (mark, grouper, pattern) in _STYLES.items()
        if pattern.fullmatch(bare)
    }
    # A leading dollar sign is the American way of writing, in which $1,234 has no other meaning.
    if text.startswith("$") and "," in bare and "point" in readings:
        return {"point": readings["point"]}
    return readings


def why_no_number(text: str) -> str:
    if other_currency_in(text) and any(char.isdigit() for char in text):
        return "is in another currency. Give US dollars"
    return "is not a number"
