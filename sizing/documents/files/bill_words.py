"""The words that the bill's CSV file and workbook share."""

from collections.abc import Sequence

from sizing.documents.price_terms import inclusions, price_basis
from sizing.engine.design.notes import Finding
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote, QuoteLine

COLUMNS = (
    "Group",
    "SKU",
    "Description",
    "Quantity",
    "Unit price ({currency})",
    "Discount (%)",
    "Total ({currency})",
    "Note",
)
OPTIONAL = "Optional, not in the total"


def headings(currency: Currency) -> tuple[str, ...]:
    return tuple(name.format(currency=currency.code) for name in COLUMNS)


def line_note(line: QuoteLine, currency: Currency) -> str:
    notes = ["Estimated price."] if line.price_estimated else []
    if line.quantity_overridden:
        notes.append(f"The design needs {line.computed_quantity:,}.")
    if line.price_overridden and line.computed_unit_price is not None:
        notes.append(f"List price {currency.write(line.computed_unit_price)}.")
    return " ".join(notes)


def footnotes(quote: Quote, findings: Sequence[Finding]) -> list[str]:
    """A bill is passed on without its design, so it must say for itself if that can't be built."""
    blockers = (
        f"This can't be built as it stands. {each.message}" for each in findings if each.severity == "blocker"
    )
    return [*blockers, price_basis(quote), inclusions(quote), *(each.message for each in quote.shortfalls)]
