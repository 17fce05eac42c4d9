"""Discounts, overrides, custom lines and terms, stored flat like answers so that they merge field by field.

quote.discount_pct                      the whole proposal
quote.lines.<group>:<sku>.unit_price    an override of a computed line
quote.custom.<id>.description           a custom line, which exists while it has a `kind`
"""

from collections import defaultdict

from sizing.engine.values import parse
from sizing.quote.adjustments import Adjustments
from upstation.projects.models import Fields

PREFIX = "quote."
LINES = "quote.lines."
CUSTOM = "quote.custom."
SUMMARY = "quote.summary"
TERMS = "quote.terms"
WITH_WORKING = "quote.with_working"
UNNAMED_LINE = "Custom item"

_WHOLE_QUOTE = ("discount_pct", "tax_pct", "validity_days", "terms")


def rows_under(prefix: str, commercials: Fields) -> dict[str, Fields]:
    """Each line's stored values by its key or id. A SKU may hold dots, so the name is cut from the right."""
    rows: dict[str, Fields] = defaultdict(dict)
    for key in sorted(commercials):
        if key.startswith(prefix):
            row, _, name = key.removeprefix(prefix).rpartition(".")
            rows[row][name] = commercials[key]
    return dict(rows)


def custom_lines(commercials: Fields) -> dict[str, Fields]:
    return {line_id: row for line_id, row in rows_under(CUSTOM, commercials).items() if "kind" in row}


def adjustments_from(commercials: Fields, region: str = "") -> Adjustments:
    """What customers may see. A custom line's cost stays behind."""
    custom = [
        {"id": line_id, "description": UNNAMED_LINE, "unit_price": "0"}
        | {name: value for name, value in row.items() if name != "cost"}
        for line_id, row in custom_lines(commercials).items()
    ]
    whole = {name: commercials[PREFIX + name] for name in _WHOLE_QUOTE if PREFIX + name in commercials}
    lines = rows_under(LINES, commercials)
    return parse(Adjustments, {**whole, "lines": lines, "custom_lines": custom, "region": region})
