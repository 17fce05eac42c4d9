"""Put each workload on its platform, apply the split, and fill whole nodes."""

from collections.abc import Sequence

from sizing.engine.catalog.builds import Build
from sizing.engine.catalog.parts import Gpu, GpuServer
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.compute import split
from sizing.engine.compute.cards import share_cards
from sizing.engine.compute.jobs.queue import take_turns, usual_spares
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.plans import Plan, held_gpus
from sizing.engine.compute.tasks import Task
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import MAX_GPUS


@record
class Placement:
    """One platform for everything, or with PCIe or owned servers beside it for some of the workloads."""

    main: Platform
    side: Platform | None = None
    on_side: frozenset[int] = frozenset()

    def members(self, workloads: int) -> dict[Platform, Sequence[int]]:
        """Which of so many go on each platform."""
        if not self.side:
            return {self.main: range(workloads)}
        return {
            self.main: [each for each in range(workloads) if each not in self.on_side],
            self.side: sorted(self.on_side),
        }


@record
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

    @lazy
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


@record
class Compute:
    plans: tuple[Plan, ...]  # in request order
    pools: tuple[PoolPlan, ...]  # the HGX pool first
    outright_gpus: int  # of the work that its own load or deadline sizes
    stated_gpus: int | None

    @lazy
    def nodes(self) -> int:
        return sum([pool.nodes for pool in self.pools])

    @property
    def gpus(self) -> int:
        return sum([pool.gpus for pool in self.pools])

    @property
    def needed_gpus(self) -> int:
        return sum([pool.needed_gpus for pool in self.pools])

    @property
    def build(self) -> Build:
        return self.pools[0].build

    @property
    def working_pools(self) -> list[PoolPlan]:
        return [pool for pool in self.pools if not pool.is_idle]

    @property
    def largest(self) -> int:
        """Which pool has the most nodes."""
        nodes = [pool.nodes for pool in self.pools]
        return nodes.index(max(nodes))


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
    options, c, main = requirement.options, planner.catalog.sizing, placement.main
    members = placement.members(len(tasks))
    by_index: dict[int, Plan] = {}
    saved = dict.fromkeys(members, 0)
    for platform, indexes in members.items():
        own = planner.plans([tasks[index] for index in indexes], platform, options)
        if len(own) > 1:
            own, saved[platform] = share_cards(own)
            may_span = wide_queues and platform.fabric_gbps and options.has_fabric
            widest = 1 if not platform.is_hgx else MAX_GPUS if may_span else platform.server_gpus
            own = take_turns(own, options, c, widest)
        by_index.update(zip(indexes, own, strict=True))
    plans = [by_index[index] for index in range(len(tasks))]

    fixed = [plan for plan in plans if not plan.task.is_flexible]
    outright = held_gpus(fixed) - sum(saved.values())
    owned, build = owned_nodes(requirement, planner.catalog), planner.builds[options.build]
    idle = [
        PoolPlan(each, build, (), 0, 0, 0, nodes, 0, owned_nodes=nodes, is_idle=True)
        for each, nodes in owned.items()
        if each not in members
    ]
    if stated := requirement.stated_gpus(main.server_gpus):
        stated = max(1, stated - sum([pool.gpus for pool in idle])) + extra_gpus
    time_shared = requirement.sharing == "time_shared"
    if len(fixed) < len(plans) and stated:
        plans = split.from_count(plans, stated - (round_up(mean_gpus(fixed)) if time_shared else outright))
    elif len(fixed) < len(plans):
        plans = split.by_share(plans, outright)

    pools = []
    for platform, indexes in members.items():
        own, size, have = [plans[index] for index in indexes], platform.server_gpus, owned.get(platform, 0)
        needed = (
            needed_gpus(own, saved[platform], time_shared=time_shared)
            if tasks
            else stated or have * size or 1
        )
        extra = extra_gpus if platform is main else 0
        gpus = stated or max(_in_whole_servers(needed, own, platform), have * size if extra else 0) + extra
        # Whether the plans already count the added GPUs. If not, storage must scale their load up.
        takes_extra = scaled or (bool(stated) and len(fixed) < max(1, len(plans)))
        if (spares := options.spare_nodes) is None:
            spares = 0 if stated else usual_spares(own, c)
            # A stated count may already have a whole server to spare.
            if build.survives_a_server and (extra or divide_up(gpus, size) <= divide_up(needed, size)):
                spares = max(spares, 1)
        working = divide_up(min(gpus, MAX_GPUS), size)
        nodes = max(have, divide_up(working + spares, platform.sold_in) * platform.sold_in)
        pools.append(
            PoolPlan(
                platform=platform,
                build=build,
                plans=tuple(own),
                cards_saved=saved[platform],
                needed_gpus=needed,
                wanted_gpus=gpus,
                working_nodes=nodes - spares,
                spare_nodes=spares,
                load_scale=1 if takes_extra else gpus / (gpus - extra),
                owned_nodes=have,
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
