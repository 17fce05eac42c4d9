"""Requirement and catalog in, design out."""

from collections.abc import Sequence

from sizing.engine.bill.builder import bill_of
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.alternatives import SHORTLIST, alternatives, note_choice, platform_reason
from sizing.engine.choice.budget import check_budget
from sizing.engine.choice.cluster_savings import savings
from sizing.engine.choice.growth import growth_plan
from sizing.engine.choice.pins import with_checked_pins
from sizing.engine.choice.ranking import recommend
from sizing.engine.cluster.stages import block_gap
from sizing.engine.compute.resolve import resolve_tasks
from sizing.engine.compute.tasks import Task
from sizing.engine.design.advice import NO_HARDWARE
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.box import size_box
from sizing.engine.report.cluster import notes_of, report
from sizing.engine.report.ownership.advice import advise
from sizing.engine.request.requirement import Requirement


def size(
    requirement: Requirement, catalog: Catalog, *, explain: bool = True, shortlist: bool = False
) -> Design:
    """A design that can't be built is still a design; `RequestError` is for a request that makes no sense.

    With `explain` off, as for a running estimate, the hardware and the price are the same, but there is no
    working, and no assumptions, alternatives, savings or cost of ownership. With `shortlist`, the
    alternatives stop after the cheapest few.
    """
    most = SHORTLIST if shortlist else None
    requirement = with_checked_pins(requirement, catalog)
    trace = Trace(explains=explain)
    tasks = resolve_tasks(requirement, catalog, trace)
    if requirement.deployment == "workstation":
        design = _box(requirement, tasks, catalog, trace, most)
    elif catalog.platforms:
        design = _cluster(requirement, tasks, catalog, trace, most)
    else:
        return _nothing_on_sale(catalog, trace)
    return advise(design, requirement, tasks, catalog, trace) if explain else design


def with_buying_advice(quick: Design, requirement: Requirement, catalog: Catalog) -> Design:
    """Adds the box on offer and the cost of ownership to a design sized with `explain` off.

    The other platforms, which take most of a whole sizing's time, stay out of its comparison.
    """
    requirement, trace = with_checked_pins(requirement, catalog), Trace(explains=False)
    return advise(quick, requirement, resolve_tasks(requirement, catalog, trace), catalog, trace)


def _cluster(
    requirement: Requirement, tasks: Sequence[Task], catalog: Catalog, trace: Trace, most: int | None
) -> Design:
    recommendation = recommend(requirement, tasks, catalog)
    requirement.check_growth(recommendation.chosen.placement.main.server_gpus)
    if trace.explains:
        day_one, horizon = recommendation.chosen.clusters(trace)
    else:
        # The search has built it already, and with no working to record, that build will do.
        day_one, horizon = recommendation.chosen.unexplained
        day_one.trace.findings[:0] = trace.findings
        trace = day_one.trace
    others = alternatives(recommendation, most) if trace.explains else ()
    levers = savings(recommendation.chosen) if trace.explains and not trace.blockers else ()
    check_budget(recommendation.chosen, levers, others[:SHORTLIST], trace)
    note_choice(recommendation, others[:SHORTLIST], trace)
    design, later = report(day_one), report(horizon) if horizon else None
    growth = growth_plan(day_one, horizon, (design.bom, later.bom if later else None))
    rest = {"horizon": later, "growth": growth, "alternatives": others, "savings": levers}
    return design.model_copy(
        update={"platform_reason": platform_reason(recommendation), **rest, **notes_of(trace)}
    )


def _box(
    requirement: Requirement, tasks: Sequence[Task], catalog: Catalog, trace: Trace, most: int | None
) -> Design:
    design = size_box(requirement, tasks, catalog, trace)
    if not (trace.explains and catalog.platforms):
        return design
    unpinned = requirement.model_copy(update={"platform": None, "coupled": bool(requirement.coupled)})
    recommendation = recommend(unpinned, tasks, catalog)
    return design.model_copy(update={"alternatives": alternatives(recommendation, most, all_platforms=True)})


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
