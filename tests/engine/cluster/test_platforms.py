import pytest

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import running_estimate, size
from sizing.engine.values import parse
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import PCIE, catalog_with, design, findings, h200s, hpc, serve, train, tune


def test_a_small_chat_model_gets_one_pcie_node_and_nothing_else():
    result = design(serve(precision="fp8", concurrent_requests=50))
    assert [(pool.platform, pool.nodes) for pool in result.pools] == [(PCIE, 1)]
    assert (result.networks.gpu_fabric, result.networks.frontend, result.storage) == (None, None, None)
    assert "single_point_of_failure" in findings(result)


@pytest.mark.parametrize(
    "work", [serve("llama-3.1-70b", concurrent_requests=500), train(), hpc(2), tune(tokens_b=50, days=1)]
)
def test_gpus_that_act_as_one_go_on_hgx(work):
    assert design(work).pools[0].hgx
    assert "platform_unsuitable" in findings(design(work, platform=PCIE))


@pytest.mark.parametrize("work", [tune(), hpc(16, coupled=False)])
def test_cards_that_work_alone_go_on_pcie(work):
    assert design(work).pools[0].platform == PCIE
    assert design(work, platform="b300").buildable


def test_a_latency_that_only_hgx_meets_rules_out_pcie():
    work = serve("llama-3.1-70b", precision="fp8", max_itl_ms=30)
    assert design(work).pools[0].hgx
    assert {"latency_unreachable", "platform_unsuitable"} <= findings(design(work, platform=PCIE)).keys()


def test_double_precision_goes_on_h200():
    result = design(hpc(8, coupled=False, fp64=True), every_platform=True)
    assert result.pools[0].platform == "h200"
    priced = {other.platform for other in result.alternatives if other.total}
    assert priced == {"b200", "gb200", "mi300x", "mi325x", "mi355x"}


def test_a_mix_gets_two_pools_only_when_that_is_cheaper():
    two = design(hpc(16), hpc(64, coupled=False))
    assert [(pool.platform, pool.nodes) for pool in two.pools] == [("h200", 2), (PCIE, 8)]
    assert two.bom.total < min(other.total for other in two.alternatives if other.total)
    one = design(hpc(12), hpc(4, coupled=False))
    assert [(pool.platform, pool.nodes) for pool in one.pools] == [("h200", 2)]


def test_the_rtx_5090_is_an_alternative_until_it_is_pinned():
    result = design(serve(precision="fp8"), every_platform=True)
    assert {other.platform for other in result.alternatives} >= {"rtx-5090", "h200", "b300"}
    assert "RTX 5090" in findings(result)["cheaper_alternative"].message
    assert "consumer_gpu" in findings(design(serve(precision="fp8"), platform="rtx-5090"))


def test_hardware_on_request_never_crowds_out_a_cheaper_design_that_could_be_recommended():
    result = design(hpc(8), platform="b300")
    named = [
        each.changes[0].set["platform"] for each in result.findings if each.code == "cheaper_alternative"
    ]
    assert len(named) == 2
    assert "h200" in named


def test_a_running_estimate_lacks_only_the_word_on_cheaper_platforms():
    asked = parse(Requirement, {"workloads": [hpc(8)], "platform": "b300"})
    quick = size(asked, starter_catalog(), explain=False)
    others = tuple(each for each in quick.findings if each.code != "cheaper_alternative")
    assert others != quick.findings
    assert running_estimate(asked, starter_catalog()) == quick.model_copy(update={"findings": others})


def test_an_alternative_costs_what_pinning_it_gives():
    for other in design(serve("qwen3-32b", concurrent_requests=300), every_platform=True).alternatives:
        pinned = design(serve("qwen3-32b", concurrent_requests=300), pins={"server": other.server})
        assert (pinned.bom.total if pinned.buildable else None) == other.total


def test_a_bare_count_is_training_unless_its_gpus_work_alone():
    assert design(gpus=64).pools[0].hgx
    assert "count_without_workload" in findings(design(gpus=64))
    for request in ({"platform": PCIE}, {"coupled": False}):
        result = design(gpus=64, **request)
        assert (result.buildable, result.pools[0].platform) == (True, PCIE)
        assert (result.networks.gpu_fabric, result.storage) == (None, None)


@pytest.mark.parametrize("budget", [250_000, 400_000, 5_000_000, 15_000_000])
def test_a_budget_alone_gives_the_largest_design_under_it(budget):
    result = design(budget_usd=budget)
    pool = result.pools[0]
    assert result.bom.total <= budget < design(nodes=pool.nodes + 1, platform=pool.platform).bom.total


def test_a_budget_too_small_for_any_server_says_so():
    assert "over_budget" in findings(design(budget_usd=50_000))


def test_over_budget_names_the_changes_that_fit():
    remedy = findings(design(gpus=64, platform="b300", budget_usd=4_000_000))["over_budget"].remedy
    assert "move to H200" in remedy
    nodes = int(remedy.split("buy ")[1].split()[0])
    fits, over = (design(nodes=count, platform="b300").bom.total for count in (nodes, nodes + 1))
    assert fits <= 4_000_000 < over


def test_a_saving_costs_what_changing_the_answer_gives():
    work = serve("llama-3.1-70b", concurrent_requests=2000)
    saved = {saving.code: saving.total for saving in design(work, platform="h200").savings}
    for code, change in {
        "lower_precision": {"precision": "fp8"},
        "fp8_cache": {"kv_precision": "fp8"},
    }.items():
        assert saved[code] == design(work | change, platform="h200").bom.total
    assert saved["no_gpu_fabric"] == design(work, platform="h200", options={"gpu_fabric": False}).bom.total
    assert saved["no_fast_tier"] == design(work, platform="h200", storage={"fast_tier": False}).bom.total


@pytest.mark.parametrize(
    "missing",
    [
        ("sw-48x1",),
        ("mgmt-1u",),
        ("nvme-small", "nvme-large"),
        ("rack-42u", "rack-48u"),
        ("cord-c19-c20-2m", "cord-c19-c20-3m"),
    ],
)
def test_a_gap_in_the_catalog_is_a_finding(missing):
    result = h200s(8, catalog=catalog_with(without=missing))
    assert (result.buildable, result.findings[0].code, result.pools[0].nodes) == (False, "catalog_gap", 8)


def test_a_design_with_a_gap_says_nothing_of_the_parts_that_it_lacks():
    result = h200s(8, catalog=catalog_with(without=["400g-sr4", "400g-dr4-flat"]))
    assert (result.storage, result.networks.gpu_fabric) == (None, None)
    assert not [step.key for step in result.working if step.key.startswith(("storage", "networks"))]
    assert "storage_provisional" not in findings(result)


def test_a_catalog_with_no_server_is_a_finding():
    result = design(gpus=8, catalog=catalog_with(without=starter_catalog().servers))
    assert (result.buildable, result.findings[0].code) == (False, "catalog_gap")


def test_a_retired_server_is_not_offered():
    result = design(gpus=8, catalog=catalog_with(changed={"hgx-h200": {"retired": True}}))
    assert result.pools[0].platform == "b300"


def test_a_saving_counts_a_move_to_a_cheaper_platform():
    lighter = design(serve("qwen3-32b", precision="fp8"))
    result = design(serve("qwen3-32b"), budget_usd=float(lighter.bom.total))
    saving = next(each for each in result.savings if each.code == "lower_precision")
    assert (saving.total, lighter.pools[0].name in saving.change) == (lighter.bom.total, True)
    assert "lower the precision to FP8" in findings(result)["over_budget"].remedy


def test_pcie_is_not_recommended_at_a_multiple_of_the_hgx_price():
    work = serve("mixtral-8x7b", precision="fp8", concurrent_requests=500)
    on_pcie = design(work, catalog=catalog_with(pcie_premium_multiple=100))
    assert on_pcie.pools[0].platform == PCIE
    assert findings(on_pcie)["cheaper_alternative"]
    assert 2 * design(work).bom.total < on_pcie.bom.total


def test_one_fine_tune_on_many_gpus_is_distributed():
    assert design(tune(tokens_b=10), gpus=16).pools[0].hgx
    assert "jobs_side_by_side" in findings(design(tune(), gpus=16))


def test_pinning_hgx_is_allowed_even_for_double_precision():
    result = design(hpc(8, fp64=True), platform="b300")
    assert (result.buildable, result.findings[0].code) == (True, "fp64_slow")


def test_a_box_is_one_node_and_says_the_best_latency_that_it_can_give():
    assert design(serve(), deployment="workstation", nodes=1).buildable
    assert "latency_unreachable" in findings(design(serve(max_itl_ms=1), deployment="workstation"))


def test_a_longest_request_shorter_than_the_usual_one_is_pointed_out():
    assert "context_too_short" in findings(design(serve(input_tokens=5000, max_context_tokens=1000)))
