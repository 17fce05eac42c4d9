"""The cost of ownership: the verdict, the sums, the chart and every input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from sizing.documents.buying.chart import break_even, cost_chart
from sizing.documents.drawings import svg
from sizing.documents.formats import share
from sizing.documents.sections.blocks import Column, Drawing, Row, Table
from sizing.documents.sections.source import Source
from sizing.engine.common.words import count, dollars, kilowatts, listing
from sizing.engine.design.notes import Step
from sizing.engine.design.ownership import CostInput, Ownership
from sizing.engine.report.ownership.verdict import TERMS

_UNITS = {
    "gpu_hour": "A GPU-hour used",
    "million_output_tokens": "A million tokens written",
    "million_input_tokens": "A million tokens read",
    "run": "One training run",
}
_UNIT_ROWS_ON_PAPER = 5
_PLOT_HEIGHT, _PLOT_HEIGHT_ON_PAPER = 220, 110


@dataclass(frozen=True)
class OwnershipView:
    title: str
    rents: bool
    verdict: str
    tone: str
    sums: Table
    scope: str
    drawings: Sequence[Drawing]
    inputs: Sequence[CostInput]
    steps: Sequence[Step]


def ownership_view(source: Source, ownership: Ownership) -> OwnershipView:
    years = [Column(count(period.years, "year"), numeric=True) for period in ownership.periods]
    columns = [Column("Cost"), Column("One-off", numeric=True), Column("A month", numeric=True), *years]
    units = list(_unit_rows(ownership))[: _UNIT_ROWS_ON_PAPER if source.paper else None]
    rows = [*_owning_rows(ownership), *_renting_rows(ownership), *units]
    if source.paper:
        chart = cost_chart(ownership, _PLOT_HEIGHT_ON_PAPER, svg.WIDE)
    else:
        chart = svg.responsive(partial(cost_chart, ownership, _PLOT_HEIGHT))
    return OwnershipView(
        title="Own or rent" if ownership.rentals else "The cost of owning",
        rents=bool(ownership.rentals),
        verdict=ownership.verdict,
        tone="success" if ownership.winner == "own" else "note",
        sums=Table("The cost of owning" + " and of renting" * bool(ownership.rentals), columns, rows),
        scope=_scope(ownership),
        drawings=[Drawing("", chart)],
        inputs=ownership.basis.inputs,
        steps=source.other_steps("ownership"),
    )


def _dollars(amount: Decimal | None) -> str:
    return "Missing" if amount is None else dollars(amount)


def unit_price(usd: float) -> str:
    """
    >>> unit_price(0.00312), unit_price(2.348), unit_price(12345.6)
    ('$0.0031', '$2.35', '$12,346')
    """
    if usd < 0.1:
        return f"${Decimal(f'{usd:.2g}'):f}"
    return dollars(usd, cents=usd < 1000)


def _owning_rows(ownership: Ownership) -> Iterator[Row]:
    periods, monthly, purchase = ownership.periods, ownership.monthly, dollars(ownership.purchase)
    yield Row("Purchase", [purchase, "", *[purchase] * len(periods)], "Before tax and support")
    notes = {"support": "", "electricity": f"{kilowatts(ownership.mean_kw)} on average, cooling included"}
    if term := ownership.basis.colo_years:
        notes["colocation"] = f"A {term}-year term, taken to renew at the same rate"
    for name, note in notes.items():
        amounts = [getattr(each, name) for each in (monthly, *periods)]
        yield Row(name.capitalize(), ["", *map(dollars, amounts)], note)
    totals = map(dollars, [monthly.total, *(period.total for period in periods)])
    yield Row("Owning", [purchase, *totals], total=True)


def _renting_rows(ownership: Ownership) -> Iterator[Row]:
    periods = ownership.periods
    for rental in ownership.rentals:
        amounts = [rental.monthly, *(getattr(period, rental.terms) for period in periods)]
        note = break_even(rental, 12 * periods[-1].years) or "No cloud price was found"
        yield Row(f"Renting {TERMS[rental.terms]}", ["", *map(_dollars, amounts)], note, total=True)
    if limits := [period.rent_wins_below for period in periods if period.rent_wins_below is not None]:
        cells = ["Always" if limit >= 1 else share(limit) if limit else "Never" for limit in limits]
        yield Row("On demand wins below a utilisation of", ["", "", *cells])


def _unit_rows(ownership: Ownership) -> Iterator[Row]:
    for costs in zip(*(period.unit_costs for period in ownership.periods), strict=True):
        prices = [unit_price(cost.usd) for cost in costs]
        yield Row(f"{_UNITS[costs[0].unit]}, owned: {costs[0].label}", ["", "", *prices])


def _scope(ownership: Ownership) -> str:
    basis = ownership.basis
    if basis.must_own:
        return "Staff, tax, financing and resale are left out."
    rented = listing([f"{pool.gpus:,} × {pool.name}" for pool in basis.pools])
    live = ", and always for one copy of each live model" * any(pool.standing_gpus for pool in basis.pools)
    storage = " Both sides pay alike for the same shared storage." * bool(basis.storage_usd)
    space = "" if basis.colo_years else ", and the floor space and any work on the building"
    return (
        f"Renting is for the GPUs that the work needs ({rented}): long term for every hour, or on demand for "
        f"the busy hours{live}.{storage} Renting leaves out data transfer, spare GPUs, and the risk that "
        f"none is free at your peak. Owning leaves out its resale value{space}. Neither counts staff, tax or "
        "financing."
    )
