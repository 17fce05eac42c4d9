"""The kinds of work. A new one brings a `Task`, a `Plan`, and a row here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.hpc import resolve_hpc, size_hpc
from sizing.engine.compute.jobs.sizing import size_job
from sizing.engine.compute.jobs.task import resolve_job
from sizing.engine.compute.jobs.working import explain_job
from sizing.engine.compute.other import resolve_other, size_other
from sizing.engine.compute.plans import Cards, Plan
from sizing.engine.compute.serving.sizing import size_serving
from sizing.engine.compute.serving.task import resolve_serving
from sizing.engine.compute.serving.working import explain_serving
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import WorkKind


class Kind(NamedTuple):
    resolve: Callable[[Any, Catalog, Trace, str, str | None], Task]  # records each default that it takes
    size: Callable[[Any, Cards, Catalog], Plan]
    explain: Callable[[Any, str, Conventions, Trace], None] = Plan.explain_gpus


KINDS: dict[WorkKind, Kind] = {
    "inference": Kind(resolve_serving, size_serving, explain_serving),
    "training": Kind(resolve_job, size_job, explain_job),
    "fine_tuning": Kind(resolve_job, size_job, explain_job),
    "hpc": Kind(resolve_hpc, size_hpc),
    "other": Kind(resolve_other, size_other),
}


def size_task(task: Task, cards: Cards, catalog: Catalog) -> Plan:
    return KINDS[task.kind].size(task, cards, catalog)


def explain_plan(plan: Plan, index: int, c: Conventions, trace: Trace) -> None:
    KINDS[plan.task.kind].explain(plan, f"workloads.{index}.", c, trace)
