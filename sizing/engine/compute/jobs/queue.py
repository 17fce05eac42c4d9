"""Jobs with deadlines take turns on the same GPUs, earliest first, where that takes fewer."""

from collections.abc import Sequence
from math import inf

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import divide_up, exact, round_up
from sizing.engine.compute.jobs.deadline import fewest_that
from sizing.engine.compute.jobs.timed import MONTH_DAYS, TimedPlan
from sizing.engine.compute.plans import Plan, held_gpus
from sizing.engine.request.requirement import Options


def take_turns(plans: Sequence[Plan], options: Options, c: Conventions, widest: int) -> list[Plan]:
    """The plans of one pool, in order. A queue has `widest` GPUs at most, unless a job in it needs more."""
    waiting = [(i, p) for i, p in enumerate(plans) if isinstance(p, TimedPlan) and _may_wait(p)]
    # Jobs that each need several cards can't run where cards work alone, in turn or not.
    if len(waiting) < 2 or (widest == 1 and any(job.together > 1 for _, job in waiting)):
        return list(plans)
    waiting.sort(key=lambda each: each[1].task.days or 0)
    jobs = [job for _, job in waiting]
    queue = _queue(jobs, max(widest, *(job.together for job in jobs)))
    if not queue or _bought_gpus(queue, options, c) >= _bought_gpus(jobs, options, c):
        return list(plans)
    queued = dict(zip((index for index, _ in waiting), queue, strict=True))
    return [queued.get(index, plan) for index, plan in enumerate(plans)]


def _may_wait(job: TimedPlan) -> bool:
    return bool(job.task.days) and not job.task.at_once and job.fits and not job.is_late


def _queue(jobs: Sequence[TimedPlan], widest: int) -> list[TimedPlan] | None:
    side_by_side, least = sum(job.gpus for job in jobs), max(job.together for job in jobs)
    gpus = fewest_that(lambda gpus: _is_in_time(jobs, gpus), least, side_by_side, jobs[0].server_gpus)
    if not gpus or gpus > widest:
        return None
    lengths = [job.task.runs * job.promised_days(gpus) for job in jobs]
    return [
        job.on(gpus, sized_by="queue", start_day=sum(lengths[:place]), turn=lengths[place] / sum(lengths))
        for place, job in enumerate(jobs)
    ]


def _is_in_time(jobs: Sequence[TimedPlan], gpus: int) -> bool:
    day = days_a_month = 0.0
    for job in jobs:
        days = job.promised_days(gpus)
        day += job.task.runs * days
        days_a_month += (job.task.runs_per_month or 0) * days
        if exact(day) > (job.task.days or inf):
            return False
    return exact(days_a_month) <= MONTH_DAYS


def _bought_gpus(jobs: Sequence[TimedPlan], options: Options, c: Conventions) -> int:
    spares = usual_spares(jobs, c) if options.spare_nodes is None else 0
    return held_gpus(jobs) + spares * jobs[0].server_gpus


def usual_spares(plans: Sequence[Plan], c: Conventions) -> int:
    """A share of the servers of each long job on many of them. A queue counts once.

    A failed server takes days to mend, and a job that is sized by its deadline has none to lose.
    """
    long = [
        plan
        for plan in plans
        if isinstance(plan, TimedPlan) and (plan.task.days or 0) > c.spares_after_days and _is_tight(plan, c)
    ]
    if not long:
        return 0
    queued = [job for job in long if job.turn < 1]
    nodes = (divide_up(job.gpus, job.server_gpus) for job in [*(j for j in long if j.turn == 1), *queued[:1]])
    return round_up(c.spare_fraction * sum(each for each in nodes if each >= c.spares_from_nodes))


def _is_tight(job: TimedPlan, c: Conventions) -> bool:
    """One that has its GPUs for another reason needs spares only if it too runs for long."""
    return job.sized_by == "deadline" or job.done_by_day > c.spares_after_days
