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
    found, now = [], chosen.day_one.total
    for weeks in _WEEKS:
        patch: Patch = {
            f"workloads.{index}.days": min(MAX_DAYS, (job.task.days or 0) + 7 * weeks)
            for index, job in jobs.items()
        }
        later = recommend(brief.changed(patch)).chosen
        if later.day_one.trace.blockers:
            break
        lever = Lever("further_weeks", f"Allow {count(weeks, 'more week')}", "Results come later.", patch)
        moves = later.placement != chosen.placement
        move = listing([pool.gpu.name for pool in later.compute.pools]) if moves else ""
        freed = chosen.compute.needed_gpus - later.compute.needed_gpus
        found.append(lever.saving(later.day_one.total, now, freed, move))
    return tuple(found) if any(each.saves > 0 for each in found) else ()
