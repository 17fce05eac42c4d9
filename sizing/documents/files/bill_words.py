"""The words that the bill's CSV file and workbook share."""

from collections.abc import Sequence

from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.sections.workloads import work_name
from sizing.engine.common.words import count
from sizing.engine.design.compute import WorkloadResult
from sizing.engine.design.result import Design
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote, QuoteLine, QuoteOffer

MAKER_COLUMNS = ("Maker", "Model", "Part number", "What to ask for")
COLUMNS = (
    "Group",
    "SKU",
    "Description",
    "Quantity",
    "Unit price ({currency})",
    "Discount (%)",
    "Total ({currency})",
    "Note",
    *MAKER_COLUMNS,
)
OPTIONAL = "Optional, not in the total"


def headings(currency: Currency) -> tuple[str, ...]:
    return tuple(name.format(currency=currency.code) for name in COLUMNS)


def maker_cells(line: QuoteLine) -> tuple[str, str, str, str]:
    maker = "Generic" if line.generic else line.manufacturer
    return maker or "", line.model or "", line.order_number, line.specification


def offer_name(offer: QuoteOffer) -> str:
    return f"On offer, not in the total: {offer.name.lower()}"


def line_note(line: QuoteLine, currency: Currency) -> str:
    notes = ["Estimated price."] if line.price_estimated else []
    if line.quantity_overridden:
        notes.append(f"The design needs {line.computed_quantity:,}.")
    if line.price_overridden and line.computed_unit_price is not None:
        notes.append(f"List price {currency.write(line.computed_unit_price)}.")
    return " ".join(notes)


def _work_notes(works: Sequence[WorkloadResult]) -> list[str]:
    named = [f"{work_name(work)} ({count(work.gpus, 'GPU')}{', in turn' * work.queued})" for work in works]
    return [f"The work that it is sized for. {'; '.join(named)}."] if named else []


def footnotes(quote: Quote, design: Design | None) -> list[str]:
    """A bill is passed on without its design, so it says what it is for, and if it can't be built."""
    findings, works = (design.findings, design.workloads) if design else ((), ())
    blockers = (
        f"This can't be built as it stands. {each.message}" for each in findings if each.severity == "blocker"
    )
    return [
        *blockers,
        *_work_notes(works),
        price_basis(quote),
        inclusions(quote),
        *(each.message for each in quote.shortfalls),
    ]
