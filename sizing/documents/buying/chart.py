"""Cumulative cost: owning, against each way of renting."""

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette
from sizing.documents.drawings.axes import Axis, linear_axis
from sizing.documents.drawings.chart import Chart
from sizing.documents.drawings.lettering import compact_dollars
from sizing.engine.design.ownership import Ownership, Rental
from sizing.engine.report.ownership.verdict import TERMS

_COLOURS = {"on_demand": palette.AMBER, "long_term": palette.VIOLET}


def break_even(rental: Rental, months: int) -> str:
    if rental.monthly is None:
        return ""
    month = rental.break_even_month
    return f"Owning breaks even in month {month}" if month and month <= months else "Owning doesn’t catch up"


def cost_chart(ownership: Ownership, plot_height: int, width: int) -> SafeString:
    months = 12 * ownership.periods[-1].years
    purchase, owned_monthly = float(ownership.purchase), float(ownership.monthly.total)
    rents = [(rental, float(rental.monthly)) for rental in ownership.rentals if rental.monthly is not None]
    owned = [(0.0, purchase), (months, purchase + months * owned_monthly)]
    costs = linear_axis("Cost so far", [owned[1][1], *(months * usd for _, usd in rents)], compact_dollars)
    chart = Chart(Axis("Months", tuple(range(0, months + 1, 12))), costs, width, plot_height)
    chart.line(owned, palette.GREEN, "Owning")
    for rental, usd in rents:
        label = f"Renting {TERMS[rental.terms]}"
        chart.line(
            [(0, 0), (months, months * usd)],
            _COLOURS[rental.terms],
            label,
            dashed=rental.terms == "long_term",
        )
    for rental, usd in rents:
        if rental.break_even_month and rental.break_even_month <= months:
            crossing = purchase / (usd - owned_monthly)
            label = f"Break-even, {TERMS[rental.terms]}: month {rental.break_even_month}"
            chart.point((crossing, crossing * usd), label, _COLOURS[rental.terms])
    outcomes = [
        f"Against renting {TERMS[rental.terms]}: {break_even(rental, months)}." for rental, _ in rents
    ]
    return chart.render(
        "Cumulative cost of owning" + " and renting" * bool(rents), " ".join([ownership.verdict, *outcomes])
    )
