"""The recommendation in one sentence."""

from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.words import count, listing


def summary(cluster: Cluster) -> str:
    compute = cluster.compute
    servers = [
        f"{count(pool.nodes, f'{pool.gpu.name} server')} ({pool.gpus:,} GPUs)" for pool in compute.pools
    ]
    pools, purpose = listing(servers), _purposes(cluster)
    if cluster.trace.blockers or not cluster.rack_plan:
        return f"This can't be built as asked: {pools}, {purpose}."
    built = f"{pools} in {count(cluster.rack_plan.racks.count, 'rack')}"
    if compute.needed_gpus > compute.gpus:
        return f"{built}, as asked: too few {purpose}, which takes {compute.needed_gpus:,} GPUs."
    return f"{built}, {purpose}."


def _purposes(cluster: Cluster) -> str:
    plans = cluster.compute.plans
    if not plans:
        return "for training" if cluster.requirement.coupled else "for independent work"
    return (
        f"to run {len(plans)} workloads"
        if len(plans) > 2
        else f"to {listing([plan.task.purpose for plan in plans])}"
    )
