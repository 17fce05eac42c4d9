"""The words that the bill's CSV file and workbook share."""

from sizing.documents.formats import money
from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.quote import Quote, QuoteLine

COLUMNS = (
    "Group",
    "SKU",
    "Description",
    "Quantity",
    "Unit price (USD)",
    "Discount (%)",
    "Total (USD)",
    "Note",
)
OPTIONAL = "Optional, not in the total"


def line_note(line: QuoteLine) -> str:
    notes = ["Estimated price."] if line.price_estimated else []
    if line.quantity_overridden:
        notes.append(f"The design needs {line.computed_quantity:,}.")
    if line.price_overridden and line.computed_unit_price is not None:
        notes.append(f"List price {money(line.computed_unit_price)}.")
    return " ".join(notes)


def footnotes(quote: Quote) -> list[str]:
    return [price_basis(quote), inclusions(quote), *(shortfall.message for shortfall in quote.shortfalls)]
