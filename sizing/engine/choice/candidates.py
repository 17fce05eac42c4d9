"""One way to meet a requirement: its platforms, built for day one and for the horizon."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial

from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.stages import Cluster, build_cluster, least_cluster_usd
from sizing.engine.common.exact import round_up
from sizing.engine.common.search import Rank, ranked
from sizing.engine.compute.findings import block_unfit
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.pools import Compute, Placement, size_compute
from sizing.engine.compute.tasks import Task
from sizing.engine.design.notes import Finding
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement

_NEVER = Decimal("Infinity")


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
        stated = self.compute.stated_gpus
        extra_gpus = round_up(stated * growth.load_factor) - stated if stated else 0
        tasks = [task.grown(growth.load_factor) for task in self.tasks]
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
            horizon = build_cluster(Assembly(self.requirement, catalog, later), self.horizon_compute)
        trace.findings += self.unfit
        return build_cluster(Assembly(self.requirement, catalog, trace), self.compute, horizon), horizon

    @cached_property
    def unexplained(self) -> tuple[Cluster, Cluster | None]:
        return self.clusters(Trace(explains=False))

    @property
    def day_one(self) -> Cluster:
        return self.unexplained[0]

    @property
    def final(self) -> Cluster:
        """The horizon, or day one where nothing grows."""
        return self.unexplained[1] or self.unexplained[0]

    @property
    def one_server_each_usd(self) -> Decimal:
        """The least that it can cost, known before any work is planned on it."""
        main, side = self.placement.main, self.placement.side
        return main.server.price + (side.server.price if side else 0)

    def least_usd(self, compute: Compute) -> Decimal:
        """The least that it can cost on day one or at the horizon, known before it is built."""
        return least_cluster_usd(compute, self.requirement, self.planner.catalog)

    @property
    def shortfall_gpus(self) -> int:
        """How far a stated count falls short of the work."""
        return sum(max(0, pool.needed_gpus - pool.working_gpus) for pool in self.compute.pools)

    def with_nodes(self, nodes: int) -> "Candidate":
        return replace(self, requirement=self.requirement.model_copy(update={"gpus": None, "nodes": nodes}))


def cheapest_first(candidates: Sequence[Candidate], under: Decimal = _NEVER) -> Iterator[Candidate]:
    """Those that can be built on day one for less than `under`. Each is built only when it may be next."""
    prices = _unplanned_usd, _unbuilt_usd, _built_usd
    # None stands for the limit: whatever is still behind it costs at least as much.
    for candidate in ranked([None, *candidates], *(partial(_guess, price, under) for price in prices)):
        if candidate is None:
            return
        yield candidate


def _guess(price: Callable[[Candidate], Decimal], limit: Decimal, candidate: Candidate | None) -> Rank:
    return (price(candidate) if candidate else limit,)


def _unplanned_usd(candidate: Candidate) -> Decimal:
    return candidate.one_server_each_usd


def _unbuilt_usd(candidate: Candidate) -> Decimal:
    return candidate.least_usd(candidate.compute)


def _built_usd(candidate: Candidate) -> Decimal:
    return _NEVER if candidate.unfit or candidate.day_one.trace.blockers else candidate.day_one.total
