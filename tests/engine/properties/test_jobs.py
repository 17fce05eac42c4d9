"""Deadlines hold, more time never takes more GPUs, and taking turns never costs more."""

from itertools import pairwise

from hypothesis import assume, example, given
from hypothesis import strategies as st

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from tests.engine.cluster.designs import train, tune
from tests.engine.properties.proving import searching
from tests.engine.properties.strategies import CATALOG, counts, job, merged, one_of, platforms, some, spread

in_hours = some({"kind": st.just("training"), "gpu_hours": spread(10, 100_000), "measured_on": platforms})
small = some({"kind": st.just("fine_tuning"), "model": one_of("llama-3.1-8b"), "tokens_b": spread(0.1, 30)})
timed_jobs = merged(
    st.one_of(merged(job(), some({"tokens_b": spread(0.01, 300)})), in_hours, small),
    some({"days": spread(2, 180)}, runs=counts(1, 6)),
)
job_lists = st.lists(timed_jobs, min_size=1, max_size=4)
surroundings = some(
    options=some(build=one_of("standard", "lean", "resilient")),
    storage=some(checkpoint_interval_min=spread(1, 1440)),
)


def sized(jobs, **rest):
    return size(parse(Requirement, {"workloads": jobs, **rest}), CATALOG, explain=False)


@searching
@given(job_lists, surroundings)
@example([train(tokens_b=2000, days=90)], {})
def test_every_job_ends_by_its_deadline_at_the_slow_end(jobs, rest):
    design = sized(jobs, **rest)
    assume(design.buildable)
    for asked, work in zip(jobs, design.workloads, strict=True):
        rounds = -(-work.runs // work.runs_at_once)
        assert work.days <= work.days_range.high <= 1.6 * work.days
        assert work.start_day + rounds * work.days_range.high <= 1.002 * work.done_by_day  # four figures each
        assert work.done_by_day <= asked["days"]
    for pool in design.pools:
        queue = sorted(
            (w.start_day, w.done_by_day) for w in design.workloads if w.queued and w.platform == pool.platform
        )
        assert all(ahead[1] <= 1.001 * behind[0] for ahead, behind in pairwise(queue))
        assert pool.gpus >= pool.needed_gpus


@searching
@given(job_lists, one_of("h200", "b300"), spread(1.01, 5), st.booleans())
def test_a_later_deadline_or_less_work_never_needs_more_gpus(jobs, platform, factor, is_later):
    first, amount = jobs[0], "tokens_b" if "tokens_b" in jobs[0] else "gpu_hours"
    eased = first | ({"days": first["days"] * factor} if is_later else {amount: first[amount] / factor})
    before, after = sized(jobs, platform=platform), sized([eased, *jobs[1:]], platform=platform)
    assume(before.buildable)
    assert after.pools[0].needed_gpus <= before.pools[0].needed_gpus


@searching
@given(st.lists(timed_jobs, min_size=2, max_size=5), surroundings)
@example([tune(tokens_b=1, days=10)] * 3, {})
@example([tune("llama-3.1-70b", tokens_b=5.5, days=21)] * 3, {"options": {"build": "lean"}})
def test_a_queue_never_costs_more_than_running_at_once(jobs, rest):
    at_once = sized([each | {"at_once": True} for each in jobs], **rest)
    assume(at_once.buildable)
    queued = sized(jobs, **rest)
    assert queued.buildable
    assert queued.bom.total <= at_once.bom.total
