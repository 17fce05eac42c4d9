"""GPUs for the jobs that no deadline sizes: by their share, or from what a stated count leaves."""

from collections.abc import Sequence
from dataclasses import replace

from sizing.engine.common.exact import exact, round_down, round_up
from sizing.engine.compute.plans import Plan, SizedBy
from sizing.engine.compute.tasks import Task
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError


def check_shares(requirement: Requirement, tasks: Sequence[Task]) -> None:
    shares = {index: task.share or 0 for index, task in enumerate(tasks) if task.is_flexible}
    beside_other_work = len(shares) < len(tasks)
    if beside_other_work and not requirement.stated_gpus(1) and exact(sum(shares.values())) >= 1:
        last = max(index for index, share in shares.items() if share)
        message = "These shares leave nothing for the other work: they must total less than 100%"
        raise RequestError.at(f"workloads.{last}.share", message)


def gpus_for_share(share: float, all_shares: float, outright_gpus: int) -> int:
    """Share / (1 - all such shares) x the GPUs sized outright.

    >>> gpus_for_share(0.25, 0.25, 24)
    8
    """
    return round_up(share / (1 - all_shares) * outright_gpus)


def by_share(plans: Sequence[Plan], outright_gpus: int) -> list[Plan]:
    if not outright_gpus:
        return list(plans)
    shares = sum(plan.task.share or 0 for plan in plans if plan.task.is_flexible)
    return [
        _given(plan, gpus_for_share(plan.task.share or 0, shares, outright_gpus), "share")
        if plan.task.is_flexible
        else plan
        for plan in plans
    ]


def from_count(plans: Sequence[Plan], left_gpus: int) -> list[Plan]:
    """Divide what is left by share, or evenly. A job whose part is too small to hold it is served first."""
    jobs = {index: plan for index, plan in enumerate(plans) if plan.task.is_flexible}
    unstated = sum(not job.task.share for job in jobs.values())
    rest = 1 - sum(plan.task.share or 0 for plan in plans)
    default = rest / unstated if unstated and exact(rest) > 0 else 1 / max(1, len(jobs))
    weights = {index: job.task.share or default for index, job in jobs.items()}
    while weights:
        total = sum(weights.values())
        parts = {index: round_down(left_gpus * weight / total) for index, weight in weights.items()}
        short = [index for index, part in parts.items() if part < jobs[index].gpus]
        if not short:
            parts[max(weights, key=weights.__getitem__)] += left_gpus - sum(parts.values())
            return [
                _given(jobs[i], parts[i], "count") if i in parts else plan for i, plan in enumerate(plans)
            ]
        for index in short:
            left_gpus -= jobs[index].gpus
            del weights[index]
    return list(plans)


def _given(plan: Plan, gpus: int, sized_by: SizedBy) -> Plan:
    if gpus < plan.gpus or (gpus == plan.gpus and sized_by == "share"):
        return plan
    together = 1 if plan.works_alone else gpus // plan.replicas
    return replace(plan, gpus=gpus, together=together, sized_by=sized_by)
