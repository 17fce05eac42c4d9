"""Own or rent, said plainly."""

from decimal import Decimal

from sizing.engine.common.exact import figure
from sizing.engine.common.words import dollars, listing, number, rough
from sizing.engine.design.ownership import CostBasis, Ownership, Period, Rental, RentalTerms
from sizing.engine.report.ownership.costs import (
    COMPARED_YEARS,
    YEARS,
    Owned,
    monthly_rent,
    periods,
    rentals,
)
from sizing.engine.report.ownership.runs import break_even_runs, open_verdict

TERMS: dict[RentalTerms, str] = {"on_demand": "on demand", "long_term": "long term"}


def percent(fraction: float) -> str:
    """An input, as it was given.

    >>> percent(0.4), percent(0.125)
    ('40%', '12.5%')
    """
    return f"{number(round(100 * fraction, 1))}%"


def how_busy(basis: CostBasis) -> str:
    return f"{'an assumed ' * basis.utilization_assumed}{percent(basis.utilization)} utilisation"


def cheapest_rent(basis: CostBasis) -> tuple[Decimal, RentalTerms] | None:
    """Over the compared years."""
    rents = ((monthly_rent(basis, terms), terms) for terms in TERMS)
    return min(((12 * COMPARED_YEARS * usd, terms) for usd, terms in rents if usd is not None), default=None)


def missing_prices(basis: CostBasis) -> str:
    names = [pool.name for pool in basis.pools if None in (pool.on_demand_usd_h, pool.long_term_usd_h)]
    return f"There is no cloud price for the {listing(names)}, so renting can't be compared."


def _payback(rental: Rental) -> str:
    month = rental.break_even_month
    if month is None:
        return "Buying never catches up with that."
    if month > 12 * YEARS[-1]:
        return f"Buying does not catch up with that within {YEARS[-1]} years."
    return f"Buying breaks even in month {month}."


def _threshold(period: Period) -> str:
    below = period.rent_wins_below
    if period.long_term is not None and period.long_term < period.total:
        return "Over three years, a long-term contract beats owning at any utilisation."
    if below is None:
        return ""
    if below == 0:
        return "Owning wins however idle the GPUs are."
    if below >= 1:
        return "Renting on demand wins however busy the GPUs are."
    return f"Renting on demand wins below {rough(100 * below)}% utilisation."


def _if_left_running(basis: CostBasis, period: Period) -> str:
    """On demand is cheap only while idle GPUs are handed back, which a live service can't always do."""
    always = 12 * period.years * (monthly_rent(basis, "on_demand", 1) or 0)
    if always <= period.total or (period.long_term is not None and period.long_term < period.total):
        return ""
    return f"Rented GPUs must be handed back when idle: left running, they cost {dollars(always)}."


def _if_lean(basis: CostBasis) -> str:
    """Renting takes only the GPUs that the work needs, and so does the lean build."""
    if not basis.lean:
        return ""
    owned = dollars(Owned(basis, basis.lean, basis.lean.total).total())
    return f"The lean build, which like renting leaves out what this work doesn't use, costs {owned} owned."


def cost_of_ownership(owned: Owned) -> Ownership:
    basis, spans, offers = owned.basis, periods(owned), rentals(owned)
    period = spans[YEARS.index(COMPARED_YEARS)]
    winner, verdict, runs = "unknown", missing_prices(basis), None
    if basis.must_own:
        winner, verdict = "own", f"At {how_busy(basis)}, three years cost {dollars(period.total)}."
    elif cheapest := cheapest_rent(basis):
        rent, terms = cheapest
        winner = terms if rent < period.total else "own"
        sentences = (
            f"{'Owning' if winner == 'own' else 'Renting'} costs less.",
            f"At {how_busy(basis)}, three years cost {dollars(period.total)} owned",
            f"and {dollars(rent)} rented {TERMS[terms]}.",
            _payback(next(offer for offer in offers if offer.terms == terms)),
            _threshold(period),
            _if_left_running(basis, period) if winner == "on_demand" else "",
            _if_lean(basis) if winner != "own" else "",
        )
        verdict = " ".join(filter(None, sentences))
        if basis.open_runs and period.on_demand is not None:
            runs = break_even_runs(basis.open_runs, period)
            if runs != 0:
                assumed = f"The costs shown are at {how_busy(basis)}."
                winner, verdict = "unknown", f"{open_verdict(basis, basis.open_runs, period)} {assumed}"
    return Ownership.model_validate(
        {
            "purchase": owned.purchase,
            "monthly": owned.monthly,
            "mean_kw": owned.mean_kw(basis.utilization),
            "periods": spans,
            "rentals": offers,
            "winner": winner,
            "verdict": verdict,
            "break_even_runs_per_month": figure(runs) if runs else None,
            "basis": basis,
        }
    )
