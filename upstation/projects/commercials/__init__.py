"""Discounts, overrides, custom lines and terms, stored flat like answers so that they merge field by field.

quote.discount_pct                      the whole proposal
quote.lines.<group>:<sku>.unit_price    an override of a computed line
quote.custom.<id>.description           a custom line, which exists while it has a `kind`
quote.tender.<id>.asked                 a tender's requirement, whose `kind` says whether it is met
quote.option.b.source                   the scenario or build that is offered as option B
quote.with_savings                      whether a section is printed
quote.rate.EUR                          an exchange rate, kept by currency so that none is used for another
"""

from collections import defaultdict

from sizing.engine.values import parse
from sizing.quote.adjustments import Adjustments
from upstation.projects.models import Fields

PREFIX = "quote."
LINES = "quote.lines."
CUSTOM = "quote.custom."
SUMMARY = "quote.summary"
NEED = "quote.need"
TENDER = "quote.tender."
OPTION = "quote.option."
RATE = "quote.rate."
OPTION_LETTERS = "abc"
MAX_TENDER_ROWS = 100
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


def items_under(prefix: str, commercials: Fields) -> dict[str, Fields]:
    """The custom lines, or the tender's requirements, by id."""
    return {item: row for item, row in rows_under(prefix, commercials).items() if "kind" in row}


def without_customer(fields: Fields) -> Fields:
    """All but what was written for this one customer, and the options, which name their scenarios."""
    return {
        key: value for key, value in fields.items() if not key.startswith((SUMMARY, NEED, TENDER, OPTION))
    }


def adjustments_from(commercials: Fields, region: str = "") -> Adjustments:
    """What customers may see. A custom line's cost stays behind."""
    custom = [
        {"id": line_id, "description": UNNAMED_LINE, "unit_price": "0"}
        | {name: value for name, value in row.items() if name != "cost"}
        for line_id, row in items_under(CUSTOM, commercials).items()
    ]
    whole = {name: commercials[PREFIX + name] for name in _WHOLE_QUOTE if PREFIX + name in commercials}
    lines = rows_under(LINES, commercials)
    return parse(Adjustments, {**whole, "lines": lines, "custom_lines": custom, "region": region})
