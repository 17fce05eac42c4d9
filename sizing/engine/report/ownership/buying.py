"""The last stage of a sizing: the box offer, the cost of ownership and the comparison."""

from dataclasses import replace
from decimal import Decimal

from sizing.engine.box.offer import offer_box
from sizing.engine.choice.brief import Brief
from sizing.engine.common.words import count, dollars, say
from sizing.engine.design.advice import Support
from sizing.engine.design.box import BoxOffer
from sizing.engine.design.ownership import CostBasis, Ownership
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.ownership.basis import cost_basis, does_the_work
from sizing.engine.report.ownership.comparison import compare
from sizing.engine.report.ownership.costs import HOURS_A_MONTH, Owned, used_gpus
from sizing.engine.report.ownership.verdict import cost_of_ownership, percent


def advise_on_buying(design: Design, brief: Brief, trace: Trace) -> Design:
    requirement, tasks, catalog = brief.requirement, brief.tasks, brief.catalog
    if design.deployment == "cluster" or not does_the_work(design):
        design = design.model_copy(update={"box_offer": _offer(design, brief)})
    design = _costed(design, design.headline.total, cost_basis(design, requirement, tasks, catalog))
    steps_before = len(trace.steps)
    if design.ownership:
        _explain(design, design.ownership, trace)
    return design.model_copy(update={"working": (*design.working, *trace.steps[steps_before:])})


def at_price(design: Design, total: Decimal, support: Support | None = None) -> Design:
    """The same advice for a quoted total, such as one after a discount, and the support quoted with it."""
    listed = design.headline.support
    if not design.ownership or (total == design.headline.total and support in (None, listed)):
        return design
    basis = design.ownership.basis
    if support and listed and support.a_year != listed.a_year:
        said = {"text": dollars(support.a_year), "source": f"This quote, over {count(support.years, 'year')}"}
        inputs = (
            e.model_copy(update=said) if e.field == "ownership.support_fraction" else e for e in basis.inputs
        )
        basis = basis.model_copy(update={"inputs": tuple(inputs)})
    headline = replace(design.headline, support=support or listed)
    return _costed(design.model_copy(update={"headline": headline}), total, basis)


def _offer(design: Design, brief: Brief) -> BoxOffer:
    requirement = brief.requirement
    if brief.fills_budget and design.pools and design.headline.total <= (requirement.budget_usd or 0):
        return BoxOffer(
            fits=False, reason="The budget buys servers, and no workload shows that less would do."
        )
    if design.deployment == "cluster" and requirement.nodes:
        # The box is set against the GPUs that those servers hold.
        gpus = requirement.nodes * design.pools[0].gpus // design.pools[0].nodes
        requirement = requirement.model_copy(update={"gpus": gpus, "nodes": None})
    return offer_box(requirement, brief.tasks, brief.catalog, brief.keeping_measurements)


def _costed(design: Design, price: Decimal, basis: CostBasis) -> Design:
    ownership = cost_of_ownership(Owned(basis, design.headline, price)) if does_the_work(design) else None
    is_open = bool(ownership and ownership.break_even_runs_per_month)
    comparison = compare(design, price, basis, is_open=is_open)
    return design.model_copy(update={"ownership": ownership, "comparison": comparison})


def _explain(design: Design, ownership: Ownership, trace: Trace) -> None:
    """Only what no quoted price can change."""
    basis, headline = ownership.basis, design.headline
    trace.step(
        "ownership.monthly.electricity",
        "Electricity a month",
        f"Busy power x (idle share + the rest x utilisation x GPUs used) x PUE x {HOURS_A_MONTH} h x price",
        {
            "Busy power": say(headline.typical_kw, "kW"),
            "Idle share": percent(basis.idle_power_fraction),
            "Utilisation": percent(basis.utilization),
            "GPUs used": f"{used_gpus(headline):,} of {headline.gpus:,}",
            "PUE": basis.pue,
            "Price": f"${basis.electricity_usd_kwh:g} a kWh",
        },
        ownership.monthly.electricity,
    )
