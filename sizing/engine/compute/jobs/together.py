"""What a job takes from the rest of the request: a deadline where nothing else sizes it, and its losses."""

from collections.abc import Sequence
from dataclasses import replace

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact
from sizing.engine.compute.jobs.checkpoints import extra_losses
from sizing.engine.compute.jobs.timed import TimedTask
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def usual_days(kind: str, c: Conventions) -> float:
    return c.fine_tuning_days if kind == "fine_tuning" else c.training_days


def with_assumed_deadlines(
    requirement: Requirement, tasks: Sequence[Task], c: Conventions, trace: Trace
) -> list[Task]:
    """A stated count sizes a job, and so does a share beside work that is sized outright."""
    timed = list(tasks)
    if requirement.stated_gpus(1):
        return timed
    open_jobs = {i: t for i, t in enumerate(tasks) if isinstance(t, TimedTask) and t.amount and not t.days}
    unshared = {index: job for index, job in open_jobs.items() if not job.share}
    chosen = unshared if unshared or not all(task.is_flexible for task in tasks) else open_jobs
    # Shares that take the whole cluster leave no room for a job that is sized outright.
    if exact(sum(t.share or 0 for i, t in enumerate(tasks) if t.is_flexible and i not in chosen)) >= 1:
        return timed
    for index, job in chosen.items():
        days = usual_days(job.kind, c)
        trace.assume(f"workloads.{index}.days", f"{job.label}: deadline", days, "days")
        timed[index] = replace(job, days=days, days_assumed=True)
    return timed


def with_losses(task: Task, requirement: Requirement, catalog: Catalog) -> Task:
    if not isinstance(task, TimedTask):
        return task
    c = catalog.sizing
    losses = extra_losses(task.checkpoint_gb(c), task.read_fraction(c), requirement.storage, catalog)
    return replace(task, losses=losses) if losses else task
