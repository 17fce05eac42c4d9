"""How busy the work keeps the GPUs, and how often a job must run before owning them pays."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import rough
from sizing.engine.compute.jobs.timed import MONTH_DAYS
from sizing.engine.design.compute import WorkloadResult
from sizing.engine.design.ownership import CostBasis, OpenRuns, Period
from sizing.engine.report.ownership.costs import HOURS_A_MONTH, hourly_rent_usd

SIZED_BY_PEAK = ("inference", "other")


class Use(NamedTuple):
    utilization: float
    open_runs: OpenRuns | None


def use_of(works: Sequence[WorkloadResult], gpus: int, c: Conventions) -> Use:
    """The mean over the `gpus` that the work needs. Work sized by its peak idles between peaks."""
    if not works:
        return Use(c.job_utilization, None)
    in_queue = Counter(work.platform for work in works if work.queued)
    weights = [max(1, work.gpus) / (in_queue[work.platform] if work.queued else 1) for work in works]
    known = assumed = 0.0
    unsaid = []
    for work, weight in zip(works, weights, strict=True):
        usual = work.utilization or (c.utilization if work.kind in SIZED_BY_PEAK else c.job_utilization)
        if not work.gpu_hours:
            known += usual * weight / sum(weights)
        elif work.runs_per_month:
            known += work.runs_per_month * work.gpu_hours / HOURS_A_MONTH / gpus
        else:
            assumed += usual * weight / sum(weights)
            unsaid.append(work)
    if not unsaid:
        return Use(min(1, known), None)
    queue_days = sum(work.days or 0 for work in unsaid if work.queued)
    longest_days = max(queue_days, *((work.days or 0) / (work.runs_at_once or 1) for work in unsaid))
    open_runs = OpenRuns(
        jobs=len(unsaid),
        utilization_without=min(1, known),
        utilization_a_run=sum(work.gpu_hours or 0 for work in unsaid) / HOURS_A_MONTH / gpus,
        most_a_month=MONTH_DAYS / longest_days,
    )
    return Use(min(1, known + assumed), open_runs)


def break_even_runs(runs: OpenRuns, period: Period) -> float | None:
    """The runs a month from which owning beats renting on demand: 0 if the other work pays for it."""
    if period.rent_wins_below is None or period.rent_wins_below >= 1:
        return None
    return max(0, period.rent_wins_below - runs.utilization_without) / runs.utilization_a_run


def a_month(runs: float) -> str:
    """
    >>> a_month(1), a_month(2.54), a_month(0.14)
    ('1 run a month', '2.5 runs a month', '0.14 runs a month (one every 7.1 months)')
    """
    seldom = f" (one every {rough(1 / runs)} months)" if runs < 0.9 else ""
    return f"{rough(runs)} run{'s' * (rough(runs) != '1')} a month{seldom}"


def open_verdict(basis: CostBasis, runs: OpenRuns, period: Period) -> str:
    """For a customer who has not said how often the jobs run."""
    job, each = ("the job runs", "") if runs.jobs == 1 else ("the jobs run", " of each job")
    rent_usd = runs.utilization_a_run * HOURS_A_MONTH * (hourly_rent_usd(basis, "on_demand") or 0)
    most = f"These GPUs finish about {a_month(runs.most_a_month)} at most"
    break_even = break_even_runs(runs, period)
    if break_even is None:
        when = f"{most}, and even then renting costs less."
    elif period.long_term is not None and period.long_term < period.total:
        when = (
            f"Owning beats renting on demand from about {a_month(break_even)}, "
            "but a long-term contract costs less again."
        )
    else:
        when = f"Over three years, owning wins from about {a_month(break_even)}."
        when += f" {most}." * (break_even > runs.most_a_month)
    return f"You haven’t said how often {job}. {when} One run{each} rents for about ${rough(rent_usd)}."
