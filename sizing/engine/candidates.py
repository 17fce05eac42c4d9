"""One way to meet a requirement: its platforms, built for day one and for the horizon."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sizing.engine.build import Build
from sizing.engine.cluster import Cluster, build_cluster
from sizing.engine.compute.findings import block_unfit
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.pools import Compute, Placement, size_compute
from sizing.engine.design.notes import Finding
from sizing.engine.exact import round_up
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.resolve import JobTask, ServingTask, Task
from sizing.engine.request.workloads import Hpc
from sizing.engine.trace import Trace


@dataclass(frozen=True)
class Candidate:
    """Each part is worked out when it is first asked for, so a platform that can't serve costs little."""

    requirement: Requirement
    tasks: Sequence[Task]
    placement: Placement
    planner: Planner

    @cached_property
    def compute(self) -> Compute:
        return size_compute(self.requirement, self.tasks, self.placement, self.planner)

    @cached_property
    def horizon_compute(self) -> Compute | None:
        growth, requirement = self.requirement.growth, self.requirement
        if growth.extra_gpus:
            return size_compute(requirement, self.tasks, self.placement, self.planner, growth.extra_gpus)
        if not growth.load_factor:
            return None
        stated = requirement.stated_gpus
        extra_gpus = round_up(stated * growth.load_factor) - stated if stated else 0
        tasks = [_grown(task, growth.load_factor) for task in self.tasks]
        return size_compute(requirement, tasks, self.placement, self.planner, extra_gpus, scaled=True)

    @cached_property
    def unfit(self) -> list[Finding]:
        """Why these platforms can't do the work on day one, if they can't."""
        return self._unfit(self.compute)

    @cached_property
    def unfit_later(self) -> list[Finding]:
        return self._unfit(self.horizon_compute) if self.horizon_compute else []

    def _unfit(self, compute: Compute) -> list[Finding]:
        trace = Trace(explains=False)
        block_unfit(compute, self.requirement, self.planner.catalog.sizing, trace)
        return trace.findings

    def clusters(self, trace: Trace) -> tuple[Cluster, Cluster | None]:
        """Day one and the horizon, which is sized first and keeps a trace of its own."""
        catalog, horizon = self.planner.catalog, None
        if self.horizon_compute:
            later = Trace(explains=trace.explains)
            later.findings += self.unfit_later
            horizon = build_cluster(Build(self.requirement, catalog, later), self.horizon_compute)
        trace.findings += self.unfit
        return build_cluster(Build(self.requirement, catalog, trace), self.compute, horizon), horizon

    @cached_property
    def _quietly(self) -> tuple[Cluster, Cluster | None]:
        return self.clusters(Trace(explains=False))

    @property
    def day_one(self) -> Cluster:
        return self._quietly[0]

    @property
    def final(self) -> Cluster:
        """The horizon, or day one where nothing grows."""
        return self._quietly[1] or self._quietly[0]

    @property
    def shortfall_gpus(self) -> int:
        """How far a stated count falls short of the work."""
        return sum(max(0, pool.needed_gpus - pool.working_gpus) for pool in self.compute.pools)

    def with_nodes(self, nodes: int) -> "Candidate":
        return replace(self, requirement=self.requirement.model_copy(update={"gpus": None, "nodes": nodes}))


def _grown(task: Task, factor: float) -> Task:
    if isinstance(task, ServingTask):
        return replace(
            task,
            concurrent_requests=task.concurrent_requests and round_up(task.concurrent_requests * factor),
            requests_per_s=task.requests_per_s and task.requests_per_s * factor,
        )
    if isinstance(task, JobTask):
        return replace(task, tokens_b=task.tokens_b and task.tokens_b * factor)
    if isinstance(task, Hpc):
        return task.model_copy(update={"gpus": task.gpus and round_up(task.gpus * factor)})
    return task.model_copy(update={"demand": task.demand * factor})
