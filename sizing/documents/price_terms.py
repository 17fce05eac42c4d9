"""What every page, PDF and spreadsheet says about its prices."""

from sizing.documents.formats import day, percent
from sizing.engine.common.words import listing
from sizing.quote.adjustments import CUSTOM_KINDS, CustomKind
from sizing.quote.pricing import Quote

_EXTRAS: tuple[CustomKind, ...] = ("support", "installation", "licences", "freight")


def price_basis(quote: Quote) -> str:
    kind = "planning estimates, in" if quote.planning_prices else "in"
    return (
        f"Prices are {kind} US dollars as of {day(quote.price_date)}, and are confirmed on order. "
        "They hold for the continental US; Canada is quoted case by case."
    )


def inclusions(quote: Quote) -> str:
    """Whether the total covers support, installation, licences, freight and tax."""
    billed = {line.kind for line in quote.lines if line.quantity}
    included = [CUSTOM_KINDS[kind].lower() for kind in _EXTRAS if kind in billed]
    excluded = [CUSTOM_KINDS[kind].lower() for kind in _EXTRAS if kind not in billed]
    if quote.tax_pct is None:
        excluded.append("tax")
    else:
        included.append(f"tax at {percent(quote.tax_pct)}")
    sentences = [f"Included as listed: {listing(included)}."] if included else []
    if excluded:
        sentences.append(f"Not included: {listing(excluded)}.")
    return " ".join(sentences)
