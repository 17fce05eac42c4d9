"""From a request's workloads to tasks, recording every default that is taken."""

from collections.abc import Sequence

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.together import with_assumed_deadlines, with_losses
from sizing.engine.compute.kinds import kind_of
from sizing.engine.compute.model_choice import resolve_model
from sizing.engine.compute.split import check_shares
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import ModelWork, Workload


def resolve_tasks(requirement: Requirement, catalog: Catalog, trace: Trace) -> tuple[Task, ...]:
    tasks = [
        kind_of(work).resolve(work, catalog, trace, f"workloads.{index}.", requirement.platform)
        for index, work in enumerate(_named_apart(requirement.workloads, catalog))
    ]
    check_shares(requirement, tasks)
    tasks = with_assumed_deadlines(requirement, tasks, catalog.sizing, trace)
    return tuple(with_losses(task, requirement, catalog) for task in tasks)


def _named_apart(workloads: Sequence[Workload], catalog: Catalog) -> list[Workload]:
    """Unnamed workloads on one model are told apart by their kind, or else by their place."""
    named = list(workloads)
    unnamed = {i: work for i, work in enumerate(workloads) if isinstance(work, ModelWork) and not work.name}
    for index, work in unnamed.items():
        twins = [other.kind for other in unnamed.values() if other.model == work.model]
        if len(twins) > 1:
            name = resolve_model(work.model, catalog, f"workloads.{index}.model").name
            place = f" {index + 1}" if twins.count(work.kind) > 1 else ""
            named[index] = work.model_copy(update={"name": f"{name} ({work.kind.replace('_', '-')}{place})"})
    return named
