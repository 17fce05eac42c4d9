"""GPUs for the jobs that no deadline sizes: by their share, or from what a stated count leaves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from sizing.engine.common.exact import exact, round_down, round_up
from sizing.engine.compute.plans import HpcPlan, JobPlan, Plan
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import Hpc, Training
from sizing.engine.values import RequestError


def is_flexible(plan: Plan) -> TypeGuard[JobPlan | HpcPlan]:
    if isinstance(plan, HpcPlan):
        return not plan.task.gpus
    return isinstance(plan, JobPlan) and not plan.task.days


def check_shares(requirement: Requirement) -> None:
    flexible = {
        index: work.share or 0
        for index, work in enumerate(requirement.workloads)
        if (isinstance(work, Training) and not work.days) or (isinstance(work, Hpc) and not work.gpus)
    }
    beside_other_work = len(flexible) < len(requirement.workloads)
    if beside_other_work and not requirement.stated_gpus and exact(sum(flexible.values())) >= 1:
        last = max(index for index, share in flexible.items() if share)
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
    shares = sum(plan.task.share or 0 for plan in plans if is_flexible(plan))
    return [
        _given(plan, gpus_for_share(plan.task.share or 0, shares, outright_gpus), "share")
        if is_flexible(plan)
        else plan
        for plan in plans
    ]


def from_count(plans: Sequence[Plan], left_gpus: int) -> list[Plan]:
    """Divide what is left by share, or evenly. A job whose part is under its floor takes that first."""
    jobs = {index: plan for index, plan in enumerate(plans) if is_flexible(plan)}
    unstated = sum(not job.task.share for job in jobs.values())
    rest = 1 - sum(plan.task.share or 0 for plan in plans)
    default = rest / unstated if unstated and exact(rest) > 0 else 1 / max(1, len(jobs))
    weights = {index: job.task.share or default for index, job in jobs.items()}
    while weights:
        total = sum(weights.values())
        parts = {index: round_down(left_gpus * weight / total) for index, weight in weights.items()}
        short = [index for index, part in parts.items() if part < jobs[index].floor]
        if not short:
            parts[max(weights, key=weights.__getitem__)] += left_gpus - sum(parts.values())
            return [
                _given(jobs[i], parts[i], "count") if i in parts else plan for i, plan in enumerate(plans)
            ]
        for index in short:
            left_gpus -= jobs[index].floor
            del weights[index]
    return list(plans)


def _given(plan: JobPlan | HpcPlan, gpus: int, sized_by: str) -> Plan:
    if gpus < plan.floor or (gpus == plan.floor and sized_by == "share"):
        return plan
    if isinstance(plan, HpcPlan):
        alone = plan.task.coupled is False
    else:
        # On PCIe, more GPUs mean more one-card fine-tunes side by side. Stated tokens are a single run.
        many_runs = plan.task.is_fine_tuning and not plan.task.tokens_b
        alone = many_runs and plan.floor == 1 and plan.gpu.interconnect == "pcie"
    return replace(plan, gpus=gpus, together=1 if alone else gpus, sized_by=sized_by)
