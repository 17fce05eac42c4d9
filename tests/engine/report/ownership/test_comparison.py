from copy import deepcopy

import pytest

from sizing.engine.common.words import dollars
from sizing.engine.report.ownership.buying import at_price
from sizing.engine.values import RequestError
from tests.engine.properties.proving import sized

CHAT = {"workloads": [{"model": "llama-3.1-8b"}]}
TRAINING = {"workloads": [{"kind": "training", "model": "llama-3.1-70b", "tokens_b": 100, "days": 30}]}
PLATFORMS = {"b300", "h200", "rtx-pro-6000-server", "rtx-5090"}
REQUESTS = [
    CHAT,
    TRAINING,
    {**CHAT, "gpus": 8, "platform": "h200", "ownership": {"cloud_on_demand_usd_h": 9}},
    {**CHAT, "site": {"racks_from": "colo", "colo_years": 1}},
    {**CHAT, "deployment": "workstation"},
    {**CHAT, "deployment": "workstation", "site": {"racks_from": "colo"}, "platform": "rtx-5090"},
    {**TRAINING, "deployment": "workstation"},
    {**TRAINING, "platform": "rtx-5090"},
    {**CHAT, "deployment": "workstation", "gpus": 8},
    {"workloads": [{"model": "mixtral-8x7b"}], "deployment": "workstation", "box": {"oversize": "offload"}},
    {"gpus": 2},
    {"budget_usd": 30_000},
    {"budget_usd": 2_000_000},
]


def columns_of(answers):
    return {column.key: column for column in sized(answers).comparison.columns}


def adopted(answers, changes):
    answers = deepcopy(answers)
    for path, value in changes.items():
        *parents, name = path.split(".")
        place = answers.setdefault(parents[0], {}) if parents else answers
        place[name] = value
    return sized(answers, explain=False, advise=True, shortlist=True)


@pytest.mark.parametrize("answers", REQUESTS)
def test_every_platform_the_box_and_renting_are_there_with_a_reason(answers):
    columns = columns_of(answers)
    assert set(columns) >= {*PLATFORMS, "gb300", "mi300x", "hgx-b200", "hgx-b300-liquid", "box", "rent"}
    assert all(column.reason for column in columns.values())
    assert all(column.price is None for column in columns.values() if column.status == "ruled_out")


@pytest.mark.parametrize("answers", REQUESTS)
def test_adopting_a_column_gives_the_design_that_it_showed(answers):
    offered = [column for column in columns_of(answers).values() if column.adopt]
    assert offered
    for column in offered:
        design = adopted(answers, column.adopt)
        own = design.comparison.columns[0]
        assert column.key in (own.key, design.pools[0].server)
        assert (own.status, own.price, own.gpus) == ("chosen", column.price, column.gpus)
        assert own.three_year_cost == column.three_year_cost


def test_someone_who_asks_for_eight_gpus_is_offered_the_one_that_they_need():
    design = sized({**CHAT, "gpus": 8})
    assert (design.box_offer.fits, design.box_offer.headline.gpus) == (True, 1)
    assert design.box_offer.total < design.bom.total / 10
    assert "desk-side box" in design.comparison.recommendation


def test_a_box_is_not_put_forward_for_a_platform_that_will_grow():
    design = sized({**CHAT, "growth": {"outlook": "platform", "load_factor": 100}})
    assert "growth" in design.box_offer.caveats[0]
    assert "desk-side box" not in design.comparison.recommendation


def test_work_too_large_for_a_box_rules_it_out():
    offer = sized(TRAINING).box_offer
    assert (offer.fits, offer.total, offer.adopt) == (False, None, None)


def test_the_recommendation_says_when_renting_is_cheaper():
    idle, busy = (sized({**TRAINING, "ownership": {"utilization": share}}) for share in (0.1, 0.95))
    assert "at 10% utilisation, renting on demand costs" in idle.comparison.recommendation
    assert idle.comparison.columns[-1].lowest_cost
    assert "renting" not in busy.comparison.recommendation


def test_a_site_that_cannot_take_the_racks_can_still_rent():
    columns = columns_of({**TRAINING, "site": {"rack_kw": 5}})
    assert columns["rent"].three_year_cost


def test_work_that_nothing_can_do_has_no_cost_of_ownership():
    design = sized({"workloads": [{"model": "llama-3.1-70b", "max_itl_ms": 0.1}]})
    assert design.ownership is None
    assert {column.status for column in design.comparison.columns} == {"ruled_out"}


LARGE_CHAT = {"workloads": [{"model": "llama-3.3-70b", "concurrent_requests": 4, "max_itl_ms": 70}]}


def test_servers_are_not_called_the_best_buy_beside_a_box_that_only_needs_an_electrician():
    advice = sized({**LARGE_CHAT, "platform": "h200"}).comparison
    own, box = (next(c for c in advice.columns if c.key == key) for key in ("h200", "box"))
    assert "best buy" not in advice.recommendation
    saved = dollars(own.three_year_cost - box.three_year_cost)
    assert f"{saved} less over three years, given a circuit of its own" in advice.recommendation


def test_a_cheaper_platform_is_named_with_the_basis_of_each_figure():
    design = sized({**TRAINING, "platform": "h200"})
    quoted = at_price(design, design.bom.total - 1000).comparison
    own, other = (next(each for each in quoted.columns if each.key == key) for key in ("h200", "hgx-b200"))
    saved = dollars(own.three_year_cost - other.three_year_cost)
    assert f"Over three years, B200 servers would cost {saved} less" in quoted.recommendation
    assert f"lists at {dollars(design.bom.total)} and is quoted at {dollars(own.price)}" in other.reason


def test_a_boxs_savings_are_the_boxes_that_the_changed_answers_give():
    box = {**LARGE_CHAT, "deployment": "workstation"}
    lower = next(saving for saving in sized(box).savings if saving.code == "lower_precision")
    at_fp8 = sized({**box, "workloads": [{**LARGE_CHAT["workloads"][0], "precision": "fp8"}]})
    assert (lower.total, lower.saves) == (at_fp8.bom.total, sized(box).bom.total - at_fp8.bom.total)
    assert at_fp8.parts[at_fp8.box.circuit].name in lower.caveat


def test_an_unknown_card_for_a_box_is_answered_with_those_that_boxes_take():
    with pytest.raises(RequestError) as refused:
        sized({**CHAT, "deployment": "workstation", "platform": "h2000"})
    assert "rtx-5090" in str(refused.value)
    assert "b300" not in str(refused.value)


def test_a_stated_count_is_compared_on_the_work_that_it_does():
    design = sized({"gpus": 64, "platform": "b300"})
    h200 = next(column for column in design.comparison.columns if column.key == "h200")
    # An H200 has under half of a B300's dense BF16 arithmetic.
    assert (h200.gpus, h200.price < design.bom.total, h200.work < 0.7) == (64, True, True)
    assert not any("H200" in each.message for each in design.findings if each.code == "cheaper_alternative")


def test_fewer_faster_gpus_are_offered_for_the_same_work():
    (saving,) = (each for each in sized({"gpus": 1024}).savings if each.code == "fewer_faster_gpus")
    assert (saving.offer.set["platform"], saving.offer.set["nodes"] < 128) == ("b300", True)


@pytest.mark.parametrize(("load", "limits_ms"), [(200, (35, 50)), (800, (50, 80))])
def test_a_looser_limit_never_costs_more_without_a_word(load, limits_ms):
    work = {"model": "qwen3-32b", "precision": "fp8", "concurrent_requests": load}
    tighter, looser = (sized({"workloads": [work | {"max_itl_ms": ms}]}) for ms in limits_ms)
    offered = [c.total for f in looser.findings if f.code == "cheaper_alternative" for c in f.changes]
    assert min([looser.bom.total, *offered]) <= tighter.bom.total
