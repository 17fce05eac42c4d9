"""Price against load on the design's own servers: the room that is left, and each step up."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from sizing.engine.choice.candidates import Candidate
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.stages import Cluster, build_cluster
from sizing.engine.design.inventory import BillGroup
from sizing.engine.design.trace import Trace
from sizing.engine.values import MAX_GPUS

_MOST_SAMPLES = 10
_LOAD_RANGE = 0.01, 1000.0  # as multiples of today's
_LOAD_PRECISION = 1.01


class Step(NamedTuple):
    """A number of servers, their price, and the most that they carry."""

    nodes: int
    carries: float  # a multiple of today's load, or working GPUs
    total: Decimal
    subtotals: dict[BillGroup, Decimal]
    blocker: str


class PriceSteps(NamedTuple):
    by_load: bool  # False where a count, and not a load, sizes the cluster
    today: float
    now: Step
    steps: list[Step]  # in rising order; a large cluster's skip some numbers of servers


def price_steps(chosen: Candidate) -> PriceSteps:
    @cache
    def at_load(factor: float) -> Candidate:
        return replace(chosen, tasks=[task.grown(factor) for task in chosen.tasks])

    compute = chosen.compute
    by_load = not compute.stated_gpus and at_load(_LOAD_RANGE[1]).compute.nodes > compute.nodes
    steps: dict[int, Step] = {}
    for nodes in _counts(chosen):
        if by_load:
            low = 1 if nodes >= compute.nodes else _LOAD_RANGE[0]
            carries = _most_load(lambda factor: at_load(factor).compute.nodes, nodes, low)
            other = at_load(carries)
        else:
            other = chosen.with_nodes(max(1, nodes - compute.pools[0].spare_nodes))
            carries = other.compute.pools[0].working_gpus
        if other.compute.nodes <= nodes and not other.unfit:
            cluster = chosen.day_one if other.compute.nodes == compute.nodes else _built(other, chosen)
            steps[other.compute.nodes] = _step(cluster, carries)
    today = 1 if by_load else min(compute.pools[0].wanted_gpus, compute.pools[0].working_gpus)
    now = steps.setdefault(compute.nodes, _step(chosen.day_one, today))
    return PriceSteps(by_load, today, now, [steps[nodes] for nodes in sorted(steps)])


def _counts(chosen: Candidate) -> list[int]:
    """Up to twice the servers, or the horizon's, with both sides of the step at which the leaves are full."""
    nodes, pool = chosen.compute.nodes, chosen.compute.pools[0]
    most = min(max(2 * nodes, nodes + 3), MAX_GPUS // pool.platform.server_gpus)
    if chosen.horizon_compute:
        most = chosen.horizon_compute.nodes
    counts = {
        max(1, nodes - 1),
        nodes,
        nodes + 1,
        *(max(1, most * n // _MOST_SAMPLES) for n in range(1, _MOST_SAMPLES + 1)),
    }
    if fabric := chosen.day_one.networks.gpu_fabric:
        ports = fabric.ports_available if not fabric.spines else fabric.uplinks
        full = nodes - pool.nodes + ports * pool.nodes // fabric.host_links
        counts |= {full, full + 1}
    return sorted(each for each in counts if each <= max(most, nodes))


def _most_load(nodes_for: Callable[[float], int], nodes: int, low: float) -> float:
    high = _LOAD_RANGE[1]
    while high / low > _LOAD_PRECISION:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if nodes_for(middle) <= nodes else (low, middle)
    return low


def _built(other: Candidate, chosen: Candidate) -> Cluster:
    """A growing platform stays on its way to the horizon that was planned."""
    assembly = Assembly(other.requirement, other.planner.catalog, Trace(explains=False))
    return build_cluster(assembly, other.compute, chosen.final if chosen.horizon_compute else None)


def _step(cluster: Cluster, carries: float) -> Step:
    blocker = next((finding.message for finding in cluster.trace.blockers), "")
    return Step(cluster.compute.nodes, carries, cluster.total, cluster.bill.priced().subtotals, blocker)
