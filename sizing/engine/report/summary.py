"""The recommendation in one sentence."""

from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.words import count, listing
from sizing.engine.compute.pools import PoolPlan


def summary(cluster: Cluster) -> str:
    compute = cluster.compute
    servers = [_hardware(pool) for pool in compute.pools]
    pools, purpose = listing(servers), _purposes(cluster)
    if cluster.trace.blockers or not cluster.rack_plan:
        return f"This can't be built as asked: {pools}, {purpose}."
    racks = cluster.rack_plan.racks
    systems = sum(kind.count for kind in racks.types if kind.system)
    others = (
        f"and {count(racks.count - systems, 'other rack')}" if systems else f"in {count(racks.count, 'rack')}"
    )
    built = f"{pools} {others}"
    if compute.needed_gpus > compute.gpus:
        return f"{built}, as asked: too few {purpose}, which takes {compute.needed_gpus:,} GPUs."
    return f"{built}, {purpose}."


def _hardware(pool: PoolPlan) -> str:
    platform = pool.platform
    units, owned = pool.nodes // platform.sold_in, pool.owned_nodes // platform.sold_in
    yours = (
        ""
        if not owned
        else ", yours already"
        if owned == units
        else f"; you own {owned:,} of the {platform.noun if not platform.rack else 'rack'}s"
    )
    what = platform.rack.name if platform.rack else f"{pool.gpu.name} server"
    return f"{count(units, what)} ({pool.gpus:,} GPUs{yours})"


def _purposes(cluster: Cluster) -> str:
    plans = cluster.compute.plans
    if not plans:
        return "for training" if cluster.requirement.coupled else "for independent work"
    return (
        f"to run {len(plans)} workloads"
        if len(plans) > 2
        else f"to {listing([plan.task.purpose for plan in plans])}"
    )
