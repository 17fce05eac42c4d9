"""A requirement, sized as one desk-side box."""

from collections.abc import Sequence

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.bill.extras import whole_bill
from sizing.engine.box.bill import box_purchase
from sizing.engine.box.describe import describe, workload_results
from sizing.engine.box.explain import explain_box
from sizing.engine.box.findings import note_box
from sizing.engine.box.fit import MOST_CARDS, plan_task, with_box_margin
from sizing.engine.box.parts import NoBoxError, box_gpus
from sizing.engine.box.search import Option, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.box_savings import box_savings
from sizing.engine.choice.brief import Brief
from sizing.engine.choice.budget import within_budget
from sizing.engine.common.words import dollars, listing, maybe
from sizing.engine.compute.findings import block_latency
from sizing.engine.compute.tasks import Task
from sizing.engine.design.advice import NO_HARDWARE
from sizing.engine.design.compute import Pool, WorkloadResult
from sizing.engine.design.notes import Input, said
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.handover import acceptance_test, software_stack
from sizing.engine.request.box import Priority
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError


def size_box(brief: Brief, trace: Trace, *, advise: bool) -> Design:
    requirement, tasks, catalog = brief.requirement, brief.tasks, brief.catalog
    if requirement.platform not in (None, *catalog.gpus):
        known = listing([gpu.sku for gpu in box_gpus(catalog)], "or")
        raise RequestError.at("platform", f"The catalog has no GPU '{requirement.platform}'. Choose {known}.")
    priority: Priority = trace.given(
        requirement.box.priority, "throughput", "box.priority", "What comes first"
    )
    needs = storage_needs(requirement, tasks, catalog.sizing, trace)
    search = Search(requirement, tasks, needs, catalog)
    try:
        option = search.best()
    except NoBoxError as error:
        return _no_box(str(error), search, requirement, tasks, catalog, trace)
    machine = option.machine
    box = describe(option, priority, needs, tasks, catalog)
    if not search.outlet:
        trace.assume("box.outlet", "Outlet in the room", f"{machine.power.circuit.name}, for this box alone")
    note_box(option, search, requirement, catalog, trace)
    explain_box(option, box, catalog, trace)
    savings = box_savings(brief, option) if advise and not trace.blockers else ()
    trace.offer("over_budget", within_budget(requirement, (saving.offer for saving in savings)))
    bill = whole_bill(box_purchase(machine, requirement, catalog), trace)
    pools, workloads = (_pool(option),), tuple(workload_results(option.fit, catalog.sizing))
    skus = [*(part.sku for part, _ in machine.parts), box.circuit]
    return Design(
        deployment="workstation",
        buildable=not trace.blockers,
        summary=f"One desk-side {option.name}: {option.description}.",
        platform_reason=_reason(requirement, option, search),
        headline=option.headline(requirement, catalog),
        asked=_asked(requirement, search),
        pools=pools,
        workloads=workloads,
        box=box,
        bom=bill,
        savings=savings,
        stack=software_stack(pools, workloads, catalog),
        acceptance=acceptance_test(pools, workloads, catalog),
        findings=trace.ranked_findings(),
        assumptions=tuple(trace.assumptions),
        working=tuple(trace.steps),
        parts={sku: catalog.by_sku[sku] for sku in skus},
    )


def _reason(requirement: Requirement, option: Option, search: Search) -> str:
    if requirement.platform == option.machine.gpu.sku:
        return f"You chose the {option.machine.gpu.name}."
    if not option.fit.plans:
        asked_for = "for the budget" if requirement.is_budget_alone else "with the cards asked for"
        return f"It is the box that comes closest {asked_for}; no workload was given to size it by."
    where = " from the room's outlet" if requirement.box.outlet == option.machine.power.circuit.sku else ""
    if requirement.box.priority == "latency":
        return f"Latency comes first, so it has the fewest and largest cards that do this work{where}."
    if not search.passed_over:
        return f"It is the cheapest box that does this work{where}."
    other = search.passed_over[0]
    saving = dollars(option.machine.price - other.machine.price)
    return (
        f"A box with {other.machine.cards} × {other.machine.gpu.name} would cost {saving} less, "
        f"but {_drawback(other, option)}."
    )


def _drawback(other: Option, chosen: Option) -> str:
    if other.needed_cards > other.machine.cards or not other.fit.meets_limits:
        return "would be further from doing the work"
    if other.machine.power.circuit.continuous_w > chosen.machine.power.circuit.continuous_w:
        return f"would need a {other.machine.power.circuit.name} circuit"
    return "would leave a model this large little room"


def _asked(requirement: Requirement, search: Search) -> tuple[Input, ...]:
    box, storage = requirement.box, requirement.storage
    return said(
        {
            "Deployment": "one desk-side box",
            "GPUs": maybe(None if (requirement.nodes or 1) > 1 else requirement.stated_gpus(1)),
            "Budget": dollars(requirement.budget_usd) if requirement.budget_usd else None,
            "What comes first": box.priority,
            "Models kept": maybe(box.models_kept),
            "Versions of each": maybe(storage.model_versions),
            "Dataset": maybe(storage.dataset_tb, "TB"),
            "Data produced": maybe(box.output_tb, "TB"),
            "Archive": maybe(storage.archive_tb, "TB"),
            "Outlet": search.outlet.name if search.outlet else None,
        }
    )


def _pool(option: Option) -> Pool:
    machine = option.machine
    return Pool(
        platform=machine.gpu.sku,
        name=machine.gpu.name,
        server=None,
        hgx=False,
        nodes=1,
        gpus=machine.cards,
        needed_gpus=option.needed_cards,
        spare_gpus=max(0, machine.cards - option.needed_cards),
        ram_gb=machine.ram_gb,
        nvme_tb=machine.hot.tb,
        node_loss="There is one box, so all work stops while it is down.",
    )


def _no_box(
    reason: str,
    search: Search,
    requirement: Requirement,
    tasks: Sequence[Task],
    catalog: Catalog,
    trace: Trace,
) -> Design:
    pinned = len(search.gpus) < len(box_gpus(catalog))
    summary = f"No {f'box of {search.gpus[0].name} cards' if pinned else 'desk-side box'} does this work."
    remedy = "Size it as a cluster: the comparison prices each platform."
    if pinned or (tasks and ((requirement.gpus or 0) > MOST_CARDS or (requirement.nodes or 1) > 1)):
        remedy += " To stay with a box, leave the card and the count open."
    elif tasks:
        lighter = "QLoRA" if any(task.trains for task in tasks) else "looser limits"
        remedy += f" To stay with a box, try a smaller model, a lower precision, {lighter} or less load."
    trace.block("platform_unsuitable", f"{summary} {reason}", remedy)
    if search.gpus:
        largest = max(search.gpus, key=lambda gpu: (gpu.memory_gb, gpu.memory_bandwidth_gb_s))
        for plan in (plan_task(task, largest, with_box_margin(catalog)) for task in tasks):
            if plan.missed_limits:
                block_latency(plan, trace)
    return Design(
        deployment="workstation",
        buildable=False,
        summary=summary,
        platform_reason=reason,
        headline=NO_HARDWARE,
        asked=_asked(requirement, search),
        pools=(),
        workloads=tuple(
            WorkloadResult(platform="", gpus=0, **task.figures(catalog.sizing)) for task in tasks
        ),
        bom=BillBuilder(catalog).priced(),
        findings=trace.ranked_findings(),
        assumptions=tuple(trace.assumptions),
    )
