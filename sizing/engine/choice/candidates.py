"""One way to meet a requirement: its platforms, built for day one and for the horizon."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field, replace
from decimal import ROUND_DOWN, Decimal
from functools import partial

from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.notes import note_hardware
from sizing.engine.cluster.stages import Cluster, build_cluster, least_cluster_usd
from sizing.engine.common.exact import round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.search import Rank, ranked
from sizing.engine.compute.findings import block_unfit
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.pools import Compute, Placement, size_compute
from sizing.engine.compute.tasks import Task
from sizing.engine.design.notes import Finding
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.prediction.training import training_tflops
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import CENT

_NEVER = Decimal("Infinity")


@record
class Candidate:
    """Each part is worked out when it is first asked for, so a platform that can't serve costs little."""

    requirement: Requirement
    tasks: Sequence[Task]
    placement: Placement
    planner: Planner
    spends_budget: bool = False  # its nodes are the most that the budget buys
    _built: list[Cluster] = field(default_factory=list, init=False, compare=False)  # see `_clusters`

    @lazy
    def compute(self) -> Compute:
        compute = size_compute(self.requirement, self.tasks, self.placement, self.planner)
        main, queue = self.placement.main, [plan for plan in compute.plans if plan.turn < 1]
        if not (queue and queue[0].together > main.server_gpus >= max(plan.fewest_gpus for plan in queue)):
            return compute
        # A queue that spans servers saves GPUs, but may cost more in the fabric and storage that it needs.
        narrow = size_compute(self.requirement, self.tasks, self.placement, self.planner, wide_queues=False)
        if narrow.pools[0].spans_nodes(self.requirement):
            return compute
        return min(compute, narrow, key=self._usd_with)

    def _usd_with(self, compute: Compute) -> Decimal:
        return build_cluster(
            Assembly(self.requirement, self.planner.catalog, Trace(explains=False)), compute
        ).total

    @lazy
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

    @lazy
    def unfit(self) -> list[Finding]:
        """Why these platforms can't do the work on day one, if they can't."""
        return self._unfit(self.compute)

    @lazy
    def unfit_later(self) -> list[Finding]:
        return self._unfit(self.horizon_compute) if self.horizon_compute else []

    def _unfit(self, compute: Compute) -> list[Finding]:
        trace = Trace(explains=False)
        block_unfit(compute, self.requirement, self.planner.catalog.sizing, trace)
        return trace.findings

    def _clusters(self, *, explains: bool) -> list[Cluster]:
        """Day one and then any horizon, which is sized first. Each has a trace of its own."""
        built: list[Cluster] = []
        for compute, unfit in (self.horizon_compute, self.unfit_later), (self.compute, self.unfit):
            if compute:
                trace = Trace(explains=explains)
                trace.findings += unfit
                assembly = Assembly(self.requirement, self.planner.catalog, trace)
                built.insert(0, build_cluster(assembly, compute, *built))
        return built

    def recorded_in(self, trace: Trace) -> tuple[Cluster, Cluster | None]:
        """Day one and the horizon, with day one's findings and working added to `trace`."""
        if trace.explains:
            self._built[:] = self._clusters(explains=True)
        # With no working to record, those that the search has built will do.
        day_one = _moved_to(trace, self.day_one)
        horizon = _moved_to(Trace(explains=trace.explains), self.final) if self.horizon_compute else None
        for cluster in filter(None, (day_one, horizon)):
            note_hardware(cluster)
        return day_one, horizon

    @property
    def is_built(self) -> bool:
        return bool(self._built)

    @property
    def day_one(self) -> Cluster:
        if not self._built:
            self._built[:] = self._clusters(explains=False)
        return self._built[0]

    @property
    def final(self) -> Cluster:
        """The horizon, or day one where nothing grows."""
        day_one = self.day_one
        return self._built[1] if self.horizon_compute else day_one

    @lazy
    def fewest_servers_usd(self) -> Decimal:
        """The least that it can cost, known before any work is planned on it."""
        main, side, asked = self.placement.main, self.placement.side, self.requirement
        if asked.owned:
            return Decimal(0)
        if (spares := asked.options.spare_nodes) is None:
            spares = self.planner.builds[asked.options.build].survives_a_server and not asked.stated_gpus(1)
        usd = max(main.sold_in, 1 + spares) * main.server.price.quantize(CENT, ROUND_DOWN)
        return usd + (1 + spares) * side.server.price if side else usd

    @lazy
    def jobs_need_links(self) -> bool:
        """Whether a job rules out its PCIe cards. That shows before serving, which is slower, is planned."""
        main, c = self.placement.main, self.planner.catalog.sizing
        if main.is_hgx or self.placement.side:
            return False
        jobs = [task for task in self.tasks if not task.serves]
        return any(plan.pcie_fault(c) for plan in self.planner.plans(jobs, main, self.requirement.options))

    @lazy
    def least_usd(self) -> Decimal:
        """The least that day one can cost, known before it is built."""
        return least_cluster_usd(self.compute, self.requirement, self.planner.catalog)

    @lazy
    def least_final_usd(self) -> Decimal:
        later = self.horizon_compute
        return least_cluster_usd(later, self.requirement, self.planner.catalog) if later else self.least_usd

    @lazy
    def shortfall_gpus(self) -> int:
        """How far a stated count falls short of the work."""
        return sum(max(0, pool.needed_gpus - pool.working_gpus) for pool in self.compute.pools)

    @lazy
    def training_tflops(self) -> float:
        """What its GPUs reach together: the measure of what a budget buys."""
        return sum(
            pool.working_gpus * training_tflops(pool.gpu, FITTED.training) for pool in self.compute.pools
        )

    @lazy
    def open_tflops(self) -> float:
        """What is left for work that only the count sizes. Elsewhere, every platform does the same work."""
        if not self.compute.stated_gpus:
            return 0
        if not self.tasks:
            return self.training_tflops
        pool = self.compute.pools[0]
        gpus = sum(plan.held_gpus for plan in pool.plans if plan.task.is_flexible)
        return min(gpus, pool.working_gpus) * training_tflops(pool.gpu, FITTED.training)

    def work_against(self, other: "Candidate") -> float:
        return self.open_tflops / other.open_tflops if other.open_tflops else 1

    def with_nodes(self, nodes: int, *, spends_budget: bool = False) -> "Candidate":
        if (nodes, spends_budget) not in self._resized:
            requirement = self.requirement.model_copy(update={"gpus": None, "nodes": nodes})
            self._resized[nodes, spends_budget] = Candidate(
                requirement, self.tasks, self.placement, self.planner, spends_budget
            )
        return self._resized[nodes, spends_budget]

    @lazy
    def _resized(self) -> dict[tuple[int, bool], "Candidate"]:
        return {}


def _moved_to(trace: Trace, cluster: Cluster) -> Cluster:
    trace.add(cluster.trace)
    return replace(cluster, assembly=replace(cluster.assembly, trace=trace))


def cheapest_first(candidates: Sequence[Candidate], under: Decimal = _NEVER) -> Iterator[Candidate]:
    """Those that can be built on day one for less than `under`. Each is built only when it may be next."""
    prices = _unplanned_usd, _unbuilt_usd, _built_usd
    # None is queued at the price limit. Once it comes first, every other candidate is too dear.
    for candidate in ranked(
        [None, *candidates], *(partial(_price_or_limit, price, under) for price in prices)
    ):
        if candidate is None:
            return
        yield candidate


def by_price(candidates: Sequence[Candidate]) -> list[Candidate]:
    """`cheapest_first`, where all are wanted and bounds would save nothing."""
    return sorted((each for each in candidates if _built_usd(each) < _NEVER), key=_built_usd)


def _price_or_limit(
    price: Callable[[Candidate], Decimal], limit: Decimal, candidate: Candidate | None
) -> Rank:
    return (price(candidate) if candidate else limit,)


def _unplanned_usd(candidate: Candidate) -> Decimal:
    return candidate.fewest_servers_usd


def _unbuilt_usd(candidate: Candidate) -> Decimal:
    if candidate.is_built:
        return _built_usd(candidate)
    return _NEVER if candidate.jobs_need_links else candidate.least_usd


def _built_usd(candidate: Candidate) -> Decimal:
    return _NEVER if candidate.unfit or candidate.day_one.trace.blockers else candidate.day_one.total
