"""What a pool's jobs will meet: failed servers, and a queue."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.common.words import count, number
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.compute.pools import PoolPlan
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def expected_failures(node_days: float, c: Conventions) -> float:
    """
    >>> round(expected_failures(186 * 90, Conventions()))
    74
    """
    return node_days * c.failures_per_1000_node_days / 1000


def block_without_fabric(pool: PoolPlan, requirement: Requirement, trace: Trace) -> None:
    if (
        pool.plans
        and pool.nodes > 1
        and not requirement.options.has_fabric
        and pool.job_spans_nodes(requirement)
    ):
        trace.block(
            "fabric_needed",
            "A job spans servers, and there is no GPU fabric. Over the front-end network it would run many "
            "times slower, so none of the days shown can be promised.",
            "Put the fabric back, or say that you supply your own.",
        )


def note_jobs(pool: PoolPlan, c: Conventions, trace: Trace) -> None:
    jobs = [plan for plan in pool.plans if isinstance(plan, TimedPlan) and plan.task.amount]
    if queue := [job for job in jobs if job.turn < 1]:
        trace.note(
            "jobs_queued",
            f"{len(queue)} jobs take turns on the same {count(queue[0].gpus, 'GPU')}, the earliest deadline "
            "first. All are taken to be ready on the first day.",
            "Mark any job that can't wait as running at once.",
        )
    for job in jobs:
        if job.extra_loss >= 0.02:
            redoes = job.task.losses and job.task.losses.redone_per_node
            cause = (
                "a failure loses all the work since the last" if redoes else "it waits for each to be written"
            )
            trace.warn(
                "checkpoints_slow",
                f"{job.task.title} is allowed {job.extra_loss:.0%} longer than with the usual checkpoints, "
                f"since {cause}.",
                f"Take one every {number(c.checkpoint_interval_min)} minutes, written in the background.",
            )
    _note_failures(
        [job for job in jobs if not job.is_late and job.together > job.server_gpus], pool, c, trace
    )


def _note_failures(jobs: list[TimedPlan], pool: PoolPlan, c: Conventions, trace: Trace) -> None:
    node_days = sum(divide_up(job.gpus, job.server_gpus) * (job.done_by_day - job.start_day) for job in jobs)
    if (failures := expected_failures(node_days, c)) < 1:
        return
    message = (
        f"Expect about {count(round(failures), 'server failure')} by day "
        f"{round_up(max(job.done_by_day for job in jobs)):,}. Each restarts a job from its last checkpoint"
    )
    if pool.spare_nodes:
        message += f", with {count(pool.spare_nodes, 'spare server')} to stand in."
        trace.note("failures_expected", message)
    else:
        message += ", and no server is set aside to stand in."
        trace.note("failures_expected", message, "Add a spare server, or agree how soon one is repaired.")
