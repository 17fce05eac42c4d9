"""What each further week on the deadlines would save."""

from sizing.engine.choice.levers import Lever
from sizing.engine.choice.ranking import Recommendation, recommend
from sizing.engine.common.words import count, listing
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.design.advice import Saving
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import MAX_DAYS

_WEEKS = (1, 2, 3, 4)


def further_weeks(recommendation: Recommendation) -> tuple[Saving, ...]:
    """Every deadline moves together. Empty where deadlines don't set the price."""
    brief, chosen = recommendation.brief, recommendation.chosen
    jobs = {i: p for i, p in enumerate(chosen.compute.plans) if isinstance(p, TimedPlan) and p.task.days}
    may_shrink = len(jobs) > 1 or any(job.sized_by == "deadline" for job in jobs.values())
    if chosen.compute.stated_gpus or not may_shrink:
        return ()

    def patch(weeks: int) -> Patch:
        later = {index: (job.task.days or 0) + 7 * weeks for index, job in jobs.items()}
        return {f"workloads.{index}.days": min(MAX_DAYS, days) for index, days in later.items()}

    now, last = chosen.day_one.total, recommend(brief.changed(patch(_WEEKS[-1]))).chosen
    if last.day_one.total >= now or last.day_one.trace.blockers:
        return ()
    found, later = [], chosen
    for weeks in _WEEKS:
        # Once the price has come down to the last week's, there is nothing more to size.
        is_lowest = weeks == _WEEKS[-1] or later.day_one.total == last.day_one.total
        later = last if is_lowest else recommend(brief.changed(patch(weeks))).chosen
        lever = Lever(
            "further_weeks", f"Allow {count(weeks, 'more week')}", "Results come later.", patch(weeks)
        )
        moves = later.placement != chosen.placement
        move = listing([pool.gpu.name for pool in later.compute.pools]) if moves else ""
        found.append(lever.saving(later.day_one.total, now, chosen.compute.gpus - later.compute.gpus, move))
    return tuple(found)
