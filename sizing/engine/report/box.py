"""A requirement, sized as one desk-side box."""

from collections.abc import Sequence

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.box.describe import describe, workload_results
from sizing.engine.box.explain import explain_box
from sizing.engine.box.findings import note_box
from sizing.engine.box.fit import MOST_CARDS, plan_task, with_box_margin
from sizing.engine.box.parts import Build, NoBoxError, box_gpus
from sizing.engine.box.search import Choice, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.box_savings import box_savings
from sizing.engine.common.words import dollars, listing
from sizing.engine.compute.asked import asked, maybe, said
from sizing.engine.compute.findings import block_latency
from sizing.engine.compute.memory import model_memory_gb
from sizing.engine.compute.plans import misses_latency
from sizing.engine.compute.resolve import JobTask, ModelTask, Task
from sizing.engine.design.bill import Bill
from sizing.engine.design.choices import NO_HARDWARE
from sizing.engine.design.compute import Pool, WorkloadResult
from sizing.engine.design.notes import Input
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.handover import acceptance_test, software_stack
from sizing.engine.request.box import Priority
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError


def size_box(requirement: Requirement, tasks: Sequence[Task], catalog: Catalog, trace: Trace) -> Design:
    if requirement.platform not in (None, *catalog.gpus):
        known = listing([gpu.sku for gpu in box_gpus(catalog)], "or")
        raise RequestError.at("platform", f"The catalog has no GPU '{requirement.platform}'. Choose {known}.")
    priority: Priority = trace.given(
        requirement.box.priority, "throughput", "box.priority", "What comes first"
    )
    needs = storage_needs(requirement, tasks, catalog.sizing, trace)
    search = Search(requirement, tasks, needs, catalog)
    try:
        choice = search.best()
    except NoBoxError as error:
        return _no_box(str(error), search, requirement, tasks, catalog, trace)
    build = choice.build
    box = describe(choice, priority, needs, tasks, catalog)
    if not search.outlet:
        trace.assume("box.outlet", "Outlet in the room", f"{build.power.circuit.name}, for this box alone")
    note_box(choice, search, requirement, catalog, trace)
    explain_box(choice, box, catalog, trace)
    pools, workloads = (_pool(choice),), tuple(workload_results(choice.fit, catalog.sizing))
    skus = [*(part.sku for part, _ in build.parts), box.circuit]
    return Design(
        deployment="workstation",
        buildable=not trace.blockers,
        summary=f"One desk-side {choice.name}: {choice.description}.",
        platform_reason=_reason(requirement, choice, search),
        headline=choice.headline(catalog),
        asked=_asked(requirement, search),
        pools=pools,
        workloads=workloads,
        box=box,
        bom=_bill(build, catalog),
        savings=box_savings(choice, requirement, tasks, catalog)
        if trace.explains and not trace.blockers
        else (),
        stack=software_stack(pools, workloads),
        acceptance=acceptance_test(pools, workloads),
        findings=trace.ranked_findings(),
        assumptions=tuple(trace.assumptions),
        working=tuple(trace.steps),
        parts={sku: catalog.by_sku[sku] for sku in skus},
    )


def _reason(requirement: Requirement, choice: Choice, search: Search) -> str:
    if requirement.platform == choice.build.gpu.sku:
        return f"You chose the {choice.build.gpu.name}."
    if not choice.fit.plans:
        asked_for = "with the cards asked for" if requirement.stated_gpus else "for the budget"
        return f"It is the box that comes closest {asked_for}; no workload was given to size it by."
    where = " from the room's outlet" if requirement.box.outlet == choice.build.power.circuit.sku else ""
    if requirement.box.priority == "latency":
        return f"Latency comes first, so it has the fewest and largest cards that do this work{where}."
    if not search.passed_over:
        return f"It is the cheapest box that does this work{where}."
    other = search.passed_over[0]
    saving = dollars(choice.build.price - other.build.price)
    return (
        f"A box with {other.build.cards} × {other.build.gpu.name} would cost {saving} less, "
        f"but {_drawback(other, choice)}."
    )


def _drawback(other: Choice, chosen: Choice) -> str:
    if other.needed_cards > other.build.cards or not other.fit.meets_limits:
        return "would be further from doing the work"
    if other.build.power.circuit.continuous_w > chosen.build.power.circuit.continuous_w:
        return f"would need a {other.build.power.circuit.name} circuit"
    return "would leave a model this large little room"


def _asked(requirement: Requirement, search: Search) -> tuple[Input, ...]:
    box, storage = requirement.box, requirement.storage
    return said(
        {
            "Deployment": "one desk-side box",
            "GPUs": maybe(requirement.stated_gpus),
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


def _pool(choice: Choice) -> Pool:
    build = choice.build
    return Pool(
        platform=build.gpu.sku,
        name=build.gpu.name,
        server=None,
        hgx=False,
        nodes=1,
        gpus=build.cards,
        needed_gpus=choice.needed_cards,
        spare_gpus=max(0, build.cards - choice.needed_cards),
        ram_gb=build.ram_gb,
        nvme_tb=build.hot.tb,
        node_loss="There is one box, so all work stops while it is down.",
    )


def _bill(build: Build, catalog: Catalog) -> Bill:
    bill, drives = BillBuilder(catalog), {each.drive.sku for each in (build.hot, build.cold) if each}
    for part, quantity in build.parts:
        bill.add("storage" if part.sku in drives else "compute", part.sku, quantity)
    return bill.build()


def _unplaced(task: Task, kind: str, catalog: Catalog) -> WorkloadResult:
    """What was asked, with no cards to run on."""
    fields: dict[str, object] = {"kind": kind, "asked": asked(task), "platform": "", "gpus": 0}
    if isinstance(task, ModelTask):
        memory_gb = model_memory_gb(task, catalog.sizing)
        fields |= {"params_b": task.model.params_b, "precision": task.precision, "model_memory_gb": memory_gb}
    label = (
        task.label if isinstance(task, ModelTask) else task.name or ("HPC" if kind == "hpc" else "Other work")
    )
    return WorkloadResult.model_validate(fields | {"label": label})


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
    if pinned or (tasks and (requirement.stated_gpus or 0) > MOST_CARDS):
        remedy += " To stay with a box, leave the card and the count open."
    elif tasks:
        lighter = "QLoRA" if any(isinstance(task, JobTask) for task in tasks) else "looser limits"
        remedy += f" To stay with a box, try a smaller model, a lower precision, {lighter} or less load."
    trace.block("platform_unsuitable", f"{summary} {reason}", remedy)
    if search.gpus:
        largest = max(search.gpus, key=lambda gpu: (gpu.memory_gb, gpu.memory_bandwidth_gb_s))
        for plan in (plan_task(task, largest, with_box_margin(catalog)) for task in tasks):
            if misses_latency(plan):
                block_latency(plan, trace)
    kinds = [work.kind for work in requirement.workloads]
    return Design(
        deployment="workstation",
        buildable=False,
        summary=summary,
        platform_reason=reason,
        headline=NO_HARDWARE,
        asked=_asked(requirement, search),
        pools=(),
        workloads=tuple(_unplaced(task, kind, catalog) for task, kind in zip(tasks, kinds, strict=True)),
        bom=BillBuilder(catalog).build(),
        findings=trace.ranked_findings(),
        assumptions=tuple(trace.assumptions),
    )
