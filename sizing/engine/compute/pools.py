"""Put each workload on its platform, apply the split, and fill whole nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.engine.catalog.builds import Build, builds_of
from sizing.engine.catalog.parts import Gpu, GpuServer
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.compute import split
from sizing.engine.compute.cards import share_cards
from sizing.engine.compute.jobs.queue import take_turns, usual_spares
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.plans import Plan, held_gpus
from sizing.engine.compute.tasks import Task
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import MAX_GPUS


@dataclass(frozen=True, slots=True)
class Placement:
    """One platform for everything, or with PCIe or owned servers beside it for some of the workloads."""

    main: Platform
    side: Platform | None = None
    on_side: frozenset[int] = frozenset()

    def platform_for(self, index: int) -> Platform:
        return self.side if self.side and index in self.on_side else self.main


@dataclass(frozen=True, slots=True)
class PoolPlan:
    platform: Platform
    build: Build
    plans: tuple[Plan, ...]
    cards_saved: int
    needed_gpus: int
    wanted_gpus: int  # stated, or needed with any growth
    working_nodes: int
    spare_nodes: int
    load_scale: float = 1  # at the horizon: added GPUs are taken to do the same mix of work
    owned_nodes: int = 0
    is_idle: bool = False  # owned servers that no workload is placed on

    @property
    def bought_nodes(self) -> int:
        return self.nodes - self.owned_nodes

    @property
    def server(self) -> GpuServer:
        return self.platform.server

    @property
    def gpu(self) -> Gpu:
        return self.platform.gpu

    @property
    def nodes(self) -> int:
        return self.working_nodes + self.spare_nodes

    @property
    def working_gpus(self) -> int:
        return self.working_nodes * self.platform.server_gpus

    @property
    def gpus(self) -> int:
        return self.nodes * self.platform.server_gpus

    @property
    def jobs_spread(self) -> bool:
        """At the horizon: whether jobs are taken to grow across the GPUs that are added."""
        return self.load_scale > 1 and any(not plan.task.serves and plan.together > 1 for plan in self.plans)

    @property
    def host_ram_gb(self) -> float:
        """What jobs keep in each server's RAM. Those that take turns don't add up."""
        holding = [plan for plan in self.plans if plan.host_ram_gb]
        if not holding:
            return 0
        each = max(plan.host_ram_gb / divide_up(plan.gpus, self.platform.server_gpus) for plan in holding)
        queued = max((plan.host_ram_gb for plan in holding if plan.turn < 1), default=0)
        at_once = queued + sum(plan.host_ram_gb for plan in holding if plan.turn == 1)
        return max(
            each, at_once / max(self.working_nodes, divide_up(self.needed_gpus, self.platform.server_gpus))
        )

    def job_spans_nodes(self, requirement: Requirement) -> bool:
        """`spans_nodes`, for training alone."""
        if not self.plans:
            return self.spans_nodes(requirement)
        return any(plan.task.trains and plan.together > self.platform.unit_gpus for plan in self.plans)

    def spans_nodes(self, requirement: Requirement) -> bool:
        """Whether any work needs GPUs in different servers to act as one."""
        if not self.plans:
            return (
                bool(requirement.coupled) and self.working_nodes > self.platform.sold_in and not self.is_idle
            )
        return any(plan.joined_gpus > self.platform.unit_gpus for plan in self.plans)


@dataclass(frozen=True, slots=True)
class Compute:
    plans: tuple[Plan, ...]  # in request order
    pools: tuple[PoolPlan, ...]  # the HGX pool first
    outright_gpus: int  # of the work that its own load or deadline sizes
    stated_gpus: int | None

    @property
    def nodes(self) -> int:
        return sum(pool.nodes for pool in self.pools)

    @property
    def gpus(self) -> int:
        return sum(pool.gpus for pool in self.pools)

    @property
    def needed_gpus(self) -> int:
        return sum(pool.needed_gpus for pool in self.pools)

    @property
    def build(self) -> Build:
        return self.pools[0].build

    @property
    def working_pools(self) -> list[PoolPlan]:
        return [pool for pool in self.pools if not pool.is_idle]

    @property
    def largest(self) -> PoolPlan:
        return max(self.pools, key=lambda pool: pool.nodes)


def size_compute(
    requirement: Requirement,
    tasks: Sequence[Task],
    placement: Placement,
    planner: Planner,
    extra_gpus: int = 0,
    *,
    scaled: bool = False,
    wide_queues: bool = True,
) -> Compute:
    """`extra_gpus`, for the horizon, go to the main pool. `scaled` tasks have already grown to use them.

    Without `wide_queues`, no queue spans servers unless a job in it does.
    """
    platforms = [placement.main, *([placement.side] if placement.side else [])]
    members = [[i for i in range(len(tasks)) if placement.platform_for(i) is each] for each in platforms]
    plans = [
        planner.plan(task, placement.platform_for(index), requirement.options)
        for index, task in enumerate(tasks)
    ]
    saved = []
    for platform, indexes in zip(platforms, members, strict=True):
        shared, cards_saved = share_cards([plans[index] for index in indexes])
        saved.append(cards_saved)
        may_span = wide_queues and platform.fabric_gbps and requirement.options.has_fabric
        widest = 1 if not platform.is_hgx else MAX_GPUS if may_span else platform.server_gpus
        queued = take_turns(shared, requirement.options, planner.catalog.sizing, widest)
        for index, plan in zip(indexes, queued, strict=True):
            plans[index] = plan

    fixed = [plan for plan in plans if not plan.task.is_flexible]
    outright = held_gpus(fixed) - sum(saved)
    stated = requirement.stated_gpus(placement.main.server_gpus)
    owned, build = (
        owned_nodes(requirement, planner.catalog),
        builds_of(planner.catalog)[requirement.options.build],
    )
    idle = [
        PoolPlan(each, build, (), 0, 0, 0, nodes, 0, owned_nodes=nodes, is_idle=True)
        for each, nodes in owned.items()
        if each not in platforms
    ]
    stated = stated and max(1, stated - sum(pool.gpus for pool in idle)) + extra_gpus
    time_shared = requirement.sharing == "time_shared"
    if stated:
        plans = split.from_count(plans, stated - (round_up(mean_gpus(fixed)) if time_shared else outright))
    else:
        plans = split.by_share(plans, outright)

    pools = []
    for platform, indexes, cards_saved in zip(platforms, members, saved, strict=True):
        own = tuple(plans[index] for index in indexes)
        owned_gpus = owned.get(platform, 0) * platform.server_gpus
        needed = (
            needed_gpus(own, cards_saved, time_shared=time_shared) if tasks else stated or owned_gpus or 1
        )
        extra = extra_gpus if platform is placement.main else 0
        gpus = stated or max(_in_whole_servers(needed, own, platform), owned_gpus if extra else 0) + extra
        # Whether the plans already count the added GPUs. If not, storage must scale their load up.
        takes_extra = scaled or (bool(stated) and len(fixed) < max(1, len(plans)))
        # A stated count may already have a whole server to spare.
        is_tight = bool(extra) or divide_up(gpus, platform.server_gpus) <= divide_up(
            needed, platform.server_gpus
        )
        spares = requirement.options.spare_nodes
        if spares is None:
            for_jobs = 0 if stated else usual_spares(own, planner.catalog.sizing)
            spares = max(for_jobs, int(build.survives_a_server and is_tight))
        working = divide_up(min(gpus, MAX_GPUS), platform.server_gpus)
        nodes = max(owned.get(platform, 0), divide_up(working + spares, platform.sold_in) * platform.sold_in)
        pools.append(
            PoolPlan(
                platform=platform,
                build=build,
                plans=own,
                cards_saved=cards_saved,
                needed_gpus=needed,
                wanted_gpus=gpus,
                working_nodes=nodes - spares,
                spare_nodes=spares,
                load_scale=1 if takes_extra else gpus / (gpus - extra),
                owned_nodes=owned.get(platform, 0),
            )
        )
    return Compute(tuple(plans), (*pools, *idle), outright, stated)


def owned_nodes(requirement: Requirement, catalog: Catalog) -> dict[Platform, int]:
    nodes: dict[Platform, int] = {}
    for owned in requirement.owned:
        platform = catalog.every_server[owned.server]
        nodes[platform] = nodes.get(platform, 0) + owned.count * platform.sold_in
    return nodes


def _in_whole_servers(gpus: int, plans: Sequence[Plan], platform: Platform) -> int:
    """A replica that a rack's link can hold never straddles two racks, so each may leave some GPUs over."""
    whole = divide_up(gpus, platform.server_gpus) * platform.server_gpus
    if not platform.rack:
        return whole
    held = [plan for plan in plans if plan.task.serves and plan.together <= platform.unit_gpus]
    racks = round_up(sum(plan.replicas / (platform.unit_gpus // plan.together) for plan in held))
    return max(whole, (racks - 1) * platform.unit_gpus + platform.server_gpus)


def mean_gpus(plans: Sequence[Plan]) -> float:
    """Serving at its average load, and all other work in full."""
    return sum(plan.held_gpus * _card_share(plan) * plan.task.average_load for plan in plans)


def _card_share(plan: Plan) -> float:
    return plan.card_load / (plan.card_load + plan.neighbours_load) if plan.neighbours_load else 1


def peak_serving_gpus(plans: Sequence[Plan]) -> int:
    return round_up(sum(p.gpus * _card_share(p) for p in plans if p.task.serves))


def needed_gpus(plans: Sequence[Plan], cards_saved: int, *, time_shared: bool) -> int:
    """Workloads add up, or jobs use what serving leaves idle: max(peak, peak x utilisation + jobs)."""
    if time_shared:
        return max(peak_serving_gpus(plans), round_up(mean_gpus(plans)))
    return held_gpus(plans) - cards_saved
