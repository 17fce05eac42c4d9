"""What every page, PDF and spreadsheet says about its prices."""

from sizing.documents.formats import day, percent
from sizing.engine.common.words import listing
from sizing.quote.adjustments import CUSTOM_KINDS, CustomKind
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote

_EXTRAS: tuple[CustomKind, ...] = ("support", "installation", "licences", "freight")


def price_basis(quote: Quote) -> str:
    kind = "planning estimates, in" if quote.planning_prices else "in"
    basis = (
        f"Prices are {kind} {quote.currency.name} as of {day(quote.price_date)}, and are confirmed on order."
    )
    return " ".join(filter(None, [basis, _exchange(quote.currency), _region(quote.region)]))


def _exchange(currency: Currency) -> str:
    return "" if currency.is_dollars else f"They are converted at {currency.exchange}."


def _region(region: str | None) -> str:
    if region is None:
        # What the first release's proposals say, and must go on saying.
        return "They hold for the continental US; Canada is quoted case by case."
    return f"Region: {region.removesuffix('.')}." if region else ""


def extras(quote: Quote) -> dict[str, bool]:
    """Support, installation, licences and freight, each with whether the total covers it."""
    billed = {line.kind for line in quote.lines if line.quantity}
    return {CUSTOM_KINDS[kind].lower(): kind in billed for kind in _EXTRAS}


def inclusions(quote: Quote) -> str:
    """Whether the total covers support, installation, licences, freight and tax."""
    covered = extras(quote)
    included = [name for name in covered if covered[name]]
    excluded = [name for name in covered if not covered[name]]
    if quote.tax_pct is None:
        excluded.append("tax")
    else:
        included.append(f"tax at {percent(quote.tax_pct)}")
    sentences = [f"Included as listed: {listing(included)}."] if included else []
    if excluded:
        sentences.append(f"Not included: {listing(excluded)}.")
    return " ".join(sentences)
