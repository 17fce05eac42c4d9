"""More work never needs less, and growing throws nothing away."""

from collections import Counter

from hypothesis import assume, example, given
from hypothesis import strategies as st

from tests.engine.properties import strategies as any_
from tests.engine.properties.proving import blockers, searching, sized

UNSERVED = {"latency_unreachable", "platform_unsuitable"}
neighbours = st.lists(any_.workloads(), max_size=1)
factors = any_.spread(1.01, 10)
sharing = any_.one_of("dedicated", "time_shared")


def assert_never_fewer_gpus(lighter, heavier, others, **request):
    less, more = (sized({"workloads": [work, *others], **request}) for work in (lighter, heavier))
    assume(not UNSERVED & blockers(more))
    assert not UNSERVED & blockers(less)
    assert more.workloads[0].gpus >= less.workloads[0].gpus
    assert more.headline.gpus >= less.headline.gpus


@searching
@given(any_.serving(), any_.counts(1, 20_000), factors, neighbours, any_.platforms, sharing)
def test_more_requests_at_once_never_need_fewer_gpus(work, load, factor, others, platform, sharing):
    lighter, heavier = ({**work, "concurrent_requests": n} for n in (load, int(load * factor) + 1))
    assert_never_fewer_gpus(lighter, heavier, others, platform=platform, sharing=sharing)


@searching
@given(any_.job(), any_.spread(0.01, 500), factors, neighbours, any_.platforms, sharing)
def test_more_training_tokens_never_need_fewer_gpus(work, tokens_b, factor, others, platform, sharing):
    lighter, heavier = ({**work, "tokens_b": n, "days": 30} for n in (tokens_b, tokens_b * factor))
    assert_never_fewer_gpus(lighter, heavier, others, platform=platform, sharing=sharing)


def equipment(design):
    """Servers and switches with their drives, and a PDU for each circuit, whoever supplies it."""
    owned = Counter()
    for devices in design.inventory.devices:
        owned[devices.sku] += devices.count
        owned.update({fitting.sku: fitting.quantity * devices.count for fitting in devices.fittings})
    for kind in design.racks.types if design.racks else ():
        owned[kind.circuit] += 2 * kind.circuit_pairs * kind.count
    return owned


@searching
@given(any_.requests(growing=True))
@example({"gpus": 8, "growth": {"outlook": "platform", "extra_gpus": 65_528}})
@example({"gpus": 256, "platform": "h200", "growth": {"outlook": "platform", "extra_gpus": 256}})
def test_nothing_of_day_one_is_missing_at_the_horizon(answers):
    design = sized(answers)
    assume(design.horizon or design.buildable)
    assert equipment(design) - equipment(design.horizon) == Counter()
