"""The kinds of work. A new one brings a `Task`, a `Plan`, and a row here."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.hpc import HpcTask, resolve_hpc, size_hpc
from sizing.engine.compute.jobs.hours import HoursTask, explain_hours, resolve_hours, size_hours
from sizing.engine.compute.jobs.sizing import size_job
from sizing.engine.compute.jobs.task import JobTask, resolve_job
from sizing.engine.compute.jobs.working import explain_job
from sizing.engine.compute.other import OtherTask, resolve_other, size_other
from sizing.engine.compute.plans import Cards, Plan
from sizing.engine.compute.serving.sizing import size_serving
from sizing.engine.compute.serving.task import ServingTask, resolve_serving
from sizing.engine.compute.serving.working import explain_serving
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import GpuHours, Hpc, Inference, Other, Training, Work


class Kind(NamedTuple):
    asked_as: type[Work]
    task: type[Task]
    resolve: Callable[[Any, Catalog, Trace, str, str | None], Task]  # records each default that it takes
    size: Callable[[Any, Cards, Catalog], Plan]
    explain: Callable[[Any, str, Conventions, Trace], None] = Plan.explain_gpus


KINDS = (
    Kind(Inference, ServingTask, resolve_serving, size_serving, explain_serving),
    Kind(Training, JobTask, resolve_job, size_job, explain_job),
    Kind(GpuHours, HoursTask, resolve_hours, size_hours, explain_hours),
    Kind(Hpc, HpcTask, resolve_hpc, size_hpc),
    Kind(Other, OtherTask, resolve_other, size_other),
)


def kind_of(work: Work | Task) -> Kind:
    return _kind_of_type(type(work))


@cache
def _kind_of_type(work: type[Work | Task]) -> Kind:
    return next(kind for kind in KINDS if issubclass(work, (kind.asked_as, kind.task)))


def size_task(task: Task, cards: Cards, catalog: Catalog) -> Plan:
    return kind_of(task).size(task, cards, catalog)


def explain_plan(plan: Plan, index: int, c: Conventions, trace: Trace) -> None:
    kind_of(plan.task).explain(plan, f"workloads.{index}.", c, trace)
