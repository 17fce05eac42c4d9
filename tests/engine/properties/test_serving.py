"""Asking more of a served model never needs fewer GPUs on one platform."""

from math import inf

from hypothesis import given, settings
from hypothesis import strategies as st

from sizing.engine.compute.planner import Planner
from sizing.engine.compute.serving.task import resolve_serving
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Options
from sizing.engine.request.workloads import Inference
from sizing.engine.values import parse
from tests.engine.properties import strategies as any_
from tests.engine.properties.proving import searching
from tests.engine.properties.strategies import CATALOG

# One workload is planned far sooner than a design is sized, so these can try more.
searching_more = settings(searching, max_examples=4 * searching.max_examples)
MODELS = ("llama-3.1-8b", "llama-3.3-70b", "gemma-3-27b", "gpt-oss-120b", "deepseek-r1", "glm-5.2")
platforms = st.sampled_from([each for servers in CATALOG.platforms.values() for each in servers])
factors = any_.spread(1.001, 4)
loads = st.one_of(
    st.fixed_dictionaries({"concurrent_requests": any_.counts(1, 20_000)}),
    st.fixed_dictionaries({"requests_per_s": any_.spread(0.01, 2000)}),
    st.fixed_dictionaries({"users": any_.counts(1, 200_000)}),
)
works = any_.merged(
    any_.some(
        {
            "model": any_.one_of(*MODELS),
            "software": any_.one_of("tuned", "default"),
            "max_ttft_ms": any_.spread(300, 20_000),
            "max_itl_ms": any_.spread(12, 200),
        },
        precision=any_.one_of("fp8", "fp4"),
        preset=any_.one_of("chat", "reasoning", "rag", "coding"),
        input_tokens=any_.counts(50, 100_000),
        output_tokens=any_.counts(1, 4000),
        cached_share=st.floats(0, 0.99),
        latency_at=any_.one_of("p90", "p99"),
        speculative=st.booleans(),
    ),
    loads,
)


def gpus(work, platform):
    """Infinite where the limits are out of reach."""
    task = resolve_serving(parse(Inference, work), CATALOG, Trace(explains=False))
    (plan,) = Planner(CATALOG).plans([task], platform, Options())
    return plan.gpus if plan.fits and not plan.best else inf


@searching_more
@given(works, factors, platforms)
def test_more_load(work, factor, platform):
    counts = {name: int(work[name] * factor) + 1 for name in ("concurrent_requests", "users") if name in work}
    more = counts or {"requests_per_s": work["requests_per_s"] * factor}
    assert gpus(work | more, platform) >= gpus(work, platform)


@searching_more
@given(works, any_.one_of("max_ttft_ms", "max_itl_ms"), factors, platforms)
def test_a_tighter_limit(work, limit, factor, platform):
    assert gpus(work | {limit: work[limit] / factor}, platform) >= gpus(work, platform)


@searching_more
@given(works, platforms)
def test_a_limit_for_more_of_the_requests(work, platform):
    counts = [gpus(work | {"latency_at": at}, platform) for at in ("mean", "p90", "p99")]
    assert counts == sorted(counts)


@searching_more
@given(works, st.floats(0, 0.99), st.floats(0, 1), platforms)
def test_a_smaller_cached_share(work, share, kept, platform):
    smaller, larger = (gpus(work | {"cached_share": each}, platform) for each in (share * kept, share))
    assert smaller >= larger
