"""Requirement and catalog in, design out: resolve, choose, report."""

from sizing.engine.bill.builder import bill_of
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.alternatives import SHORTLIST, alternatives, block_slow_pcie, note_cheaper
from sizing.engine.choice.brief import Brief
from sizing.engine.choice.budget import fewer_servers, is_over_budget, warn_over_budget, within_budget
from sizing.engine.choice.cluster_savings import cluster_savings
from sizing.engine.choice.growth import growth_plan, warn_of_horizon
from sizing.engine.choice.owned import note_owned
from sizing.engine.choice.ranking import recommend
from sizing.engine.choice.remedies import Trial, with_remedies
from sizing.engine.choice.steps import PriceSteps, price_steps
from sizing.engine.choice.weeks import further_weeks
from sizing.engine.cluster.stages import block_gap
from sizing.engine.design.advice import NO_HARDWARE
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.box import size_box
from sizing.engine.report.builds import build_options
from sizing.engine.report.cluster import note_cluster, notes_of, report
from sizing.engine.report.ownership.buying import advise_on_buying
from sizing.engine.report.platform_reason import platform_reason
from sizing.engine.request.requirement import Requirement


def size(
    requirement: Requirement,
    catalog: Catalog,
    *,
    explain: bool = True,
    advise: bool | None = None,
    shortlist: bool = False,
) -> Design:
    """A design that can't be built is still a design; `RequestError` is for a request that makes no sense.

    `explain` asks for the working and the assumptions. `advise` asks for the builds, alternatives, savings,
    findings' changes and the cost of ownership; unsaid, it follows `explain`. Neither changes a figure or
    which findings there are. With `shortlist`, the alternatives stop after the cheapest few.
    """
    advise = explain if advise is None else advise
    most, trace = SHORTLIST if shortlist else None, Trace(explains=explain)
    brief = Brief.of(requirement, catalog, trace)
    if requirement.deployment == "workstation":
        design = _box(brief, trace, most, advise=advise)
    elif catalog.platforms:
        design = _cluster(brief, trace, most, advise=advise)
    else:
        return _nothing_on_sale(catalog, trace)
    return advise_on_buying(with_remedies(design, brief, _trial), brief, trace) if advise else design


def running_estimate(requirement: Requirement, catalog: Catalog) -> Design:
    """`size` with no working or advice, and without looking for a cheaper platform, which would take as
    long again. It is for a page that follows each keystroke, and offers those platforms elsewhere."""
    if requirement.deployment == "workstation" or not catalog.platforms:
        return size(requirement, catalog, explain=False)
    trace = Trace(explains=False)
    return _cluster(Brief.of(requirement, catalog, trace), trace, None, advise=False, compare=False)


def with_buying_advice(quick: Design, requirement: Requirement, catalog: Catalog) -> Design:
    """Adds the box on offer and the cost of ownership to a design that was sized without advice.

    The other platforms, which take most of a whole sizing's time, stay out of its comparison.
    """
    trace = Trace(explains=False)
    return advise_on_buying(quick, Brief.of(requirement, catalog, trace), trace)


def try_out(requirement: Requirement, catalog: Catalog) -> Trial:
    """The total and the blockers alone, for whatever tries many requests. Raises `RequestError`."""
    return _trial(Brief.of(requirement, catalog, Trace(explains=False)))


def price_against_load(requirement: Requirement, catalog: Catalog) -> PriceSteps:
    """For a cluster that can be built. It takes as long as several sizings, so no design includes it."""
    return price_steps(recommend(Brief.of(requirement, catalog, Trace(explains=False))).chosen)


def _cluster(brief: Brief, trace: Trace, most: int | None, *, advise: bool, compare: bool = True) -> Design:
    recommendation = recommend(brief)
    asked, chosen = brief.requirement, recommendation.chosen
    asked.check_growth(chosen.placement.main.server_gpus)
    day_one, horizon = chosen.recorded_in(trace)
    others = alternatives(recommendation, most) if advise else ()
    builds = build_options(brief) if advise else ()
    savings = cluster_savings(recommendation) if advise and not trace.blockers else ()
    if is_over_budget(chosen):
        shown = [each for each in builds if each.buildable and not each.same_as]
        offers = [each.offer for each in shown] + [each.offer for each in savings]
        offers += [each.offer for each in others[:SHORTLIST]]
        fitting = within_budget(asked, [*offers, fewer_servers(brief, chosen)]) if advise else []
        warn_over_budget(chosen, fitting, trace)
    block_slow_pcie(recommendation, trace)
    note_owned(chosen, trace)
    if compare and not trace.blockers:
        note_cheaper(recommendation, trace, advise=advise)

    design, later = report(day_one, asked), report(horizon, asked) if horizon else None
    growth = growth_plan(day_one, horizon, (design.bom, later.bom if later else None))
    rest = {"builds": builds, "horizon": later, "growth": growth, "alternatives": others, "savings": savings}
    rest["further_weeks"] = further_weeks(recommendation) if advise and not trace.blockers else ()
    return design.model_copy(
        update={"platform_reason": platform_reason(recommendation), **rest, **notes_of(trace)}
    )


def _trial(brief: Brief) -> Trial:
    """What a remedy leads to. Writing a cluster out as a design would take as long again."""
    trace = Trace(explains=False)
    if brief.requirement.deployment == "workstation":
        box = size_box(brief, trace, advise=False)
        return Trial(box.bom.total if box.pools else None, box.findings)
    if not brief.catalog.platforms:
        return Trial(None, ())
    recommendation = recommend(brief)
    chosen = recommendation.chosen
    brief.requirement.check_growth(chosen.placement.main.server_gpus)
    day_one, horizon = chosen.recorded_in(trace)
    if is_over_budget(chosen):
        warn_over_budget(chosen, (), trace)
    block_slow_pcie(recommendation, trace)
    note_cluster(day_one)
    if horizon:
        warn_of_horizon(day_one, horizon)
    return Trial(day_one.total, trace.findings)


def _box(brief: Brief, trace: Trace, most: int | None, *, advise: bool) -> Design:
    design = size_box(brief, trace, advise=advise)
    if not (advise and brief.catalog.platforms):
        return design
    # The box's card says nothing of which server suits, and a count of cards does not mean training.
    unpinned = brief.requirement.model_copy(
        update={"platform": None, "coupled": bool(brief.requirement.coupled)}
    )
    servers = recommend(Brief(unpinned, brief.tasks, brief.planner))._replace(brief=brief)
    return design.model_copy(update={"alternatives": alternatives(servers, most, all_platforms=True)})


def _nothing_on_sale(catalog: Catalog, trace: Trace) -> Design:
    block_gap("a GPU server", trace)
    summary = "No design can be made: the catalog has no GPU server on sale."
    return Design(
        buildable=False,
        summary=summary,
        headline=NO_HARDWARE,
        pools=(),
        workloads=(),
        bom=bill_of((), catalog),
        findings=trace.ranked_findings(),
    )
