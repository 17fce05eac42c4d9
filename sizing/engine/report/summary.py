"""The recommendation in one sentence."""

import re

from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.words import count, listing, number
from sizing.engine.compute.plans import EncoderPlan, HpcPlan, JobPlan, Plan, ServingPlan


def summary(cluster: Cluster) -> str:
    compute = cluster.compute
    servers = [
        f"{count(pool.nodes, f'{pool.gpu.name} server')} ({pool.gpus:,} GPUs)" for pool in compute.pools
    ]
    pools, purpose = listing(servers), _purposes(cluster)
    if cluster.build.trace.blockers or not cluster.layout:
        return f"This can't be built as asked: {pools}, {purpose}."
    built = f"{pools} in {count(cluster.layout.racks.count, 'rack')}"
    if compute.needed_gpus > compute.gpus:
        return f"{built}, as asked: too few {purpose}, which takes {compute.needed_gpus:,} GPUs."
    return f"{built}, {purpose}."


def _purposes(cluster: Cluster) -> str:
    plans = cluster.compute.plans
    if not plans:
        return "for training" if cluster.build.requirement.coupled else "for independent work"
    return (
        f"to run {len(plans)} workloads"
        if len(plans) > 2
        else f"to {listing([_purpose(plan) for plan in plans])}"
    )


def _purpose(plan: Plan) -> str:
    if not isinstance(plan, ServingPlan | EncoderPlan | JobPlan):
        return f"run {plan.task.name or ('HPC' if isinstance(plan, HpcPlan) else 'other work')}"
    model = re.sub(r"^(A typical|Your) ", lambda start: start[0].lower(), plan.task.model.name)
    if isinstance(plan, JobPlan):
        days = plan.task.days
        deadline = f" in {number(days)} day{'' if days == 1 else 's'}" if days else ""
        return f"{'fine-tune' if plan.task.is_fine_tuning else 'train'} {model}{deadline}"
    if plan.task.concurrent_requests:
        return f"serve {model} to {count(plan.task.concurrent_requests, 'request')} at once"
    return f"serve {model} at {number(plan.task.requests_per_s or 0)} requests a second"
