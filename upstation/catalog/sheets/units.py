"""A unit written after a number, as in "25 kW"."""

import re
from decimal import Decimal

from sizing.readers.numbers import GIGABYTES_A_SECOND, KILOWATTS, TERABYTES
from upstation.catalog.columns import Column

_WITH_UNIT = re.compile(r"(.*[0-9])\s*([^\W\d].*|%)")
# No GB here: a TB of memory is 1,024 of them to some, and 1,000 to others.
_CONVERSIONS = {
    "kW": KILOWATTS.suffixes,
    "TB": TERABYTES.suffixes,
    "GB/s": {**GIGABYTES_A_SECOND.suffixes, "tb/s": "1000"},
    "W": {"kw": "1000", "watts": "1"},
    "Gb/s": {"g": "1", "gbps": "1", "gbit/s": "1", "GB/s": "8"},
    "fraction": {"%": "0.01"},
}


def unit_of(column: Column) -> str:
    """A convention states its unit. A part's figure has it in its title: "Memory (GB, as labelled)"."""
    in_title = re.search(r"\((\S+?)[ ,)]", column.title)
    return column.unit.partition(" ")[0] or (in_title[1] if in_title else "")


def split_unit(text: str) -> tuple[str, str]:
    found = _WITH_UNIT.fullmatch(text[:80])
    return (found[1], found[2]) if found and len(text) <= 80 else (text, "")


def worth(written: str, column: Column) -> Decimal | None:
    """How many of the column's unit one of the written unit is, if it is a unit of the same thing."""
    unit = unit_of(column)
    others = _CONVERSIONS.get(unit, {})
    if factor := others.get(written) or others.get(written.lower()):
        return Decimal(factor)
    spellings = {name.lower() for name in (unit, unit.removesuffix("s"), column.unit) if name}
    return Decimal(1) if written.lower() in spellings else None
