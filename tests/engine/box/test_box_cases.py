from decimal import Decimal

import pytest

from sizing.engine.box.parts import NoBoxError, assemble
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.design.box import StorageNeed
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from tests.engine.properties.proving import blockers, sized
from tests.engine.properties.strategies import CATALOG

BERT = {"kind": "fine_tuning", "model": "bert-base-uncased", "method": "full"}
QLORA_70B = {"kind": "fine_tuning", "model": "llama-3.1-70b", "method": "qlora"}
MIXTRAL = {"model": "mixtral-8x7b", "precision": "bf16"}
TWO_SMALL_CARDS = {"model": "qwen3-32b", "precision": "fp8"}  # 39 GB by the planning rule
SCRATCH = [StorageNeed(label="Scratch", tb=1, hot=True)]


def box_for(*workloads, **answers):
    return sized({"deployment": "workstation", "workloads": workloads, **answers})


def codes(design):
    return {finding.code for finding in design.findings}


def test_bert_fine_tuning_gets_the_smallest_box():
    design = box_for(BERT)
    assert design.buildable
    assert {line.sku: line.quantity for line in design.bom.lines} == {
        "rtx-5090": 1,
        "am5": 1,
        "cpu-cooler": 1,
        "udimm-32": 2,
        "tower-1": 1,
        "psu-1200": 1,
        "m2-4": 1,
    }
    # 6,460 + 1,051.82 + 150 + 2 x 640 + 194.97 + 229.99 + 630
    assert design.bom.total == Decimal("9996.78")
    assert design.box.circuit == "120v-15a"


def test_a_box_is_one_pool_of_one_node_and_nothing_of_a_cluster():
    design = box_for(MIXTRAL, storage={"dataset_tb": 2}, options={"spare_nodes": 2})
    assert [pool.nodes for pool in design.pools] == [1]
    networks = design.networks
    assert not any([networks.gpu_fabric, networks.frontend, networks.storage, networks.oob])
    assert not any([design.racks, design.storage, design.archive, design.management_nodes, design.box_offer])
    assert design.stack
    assert any("Serve" in step.test for step in design.acceptance)


def test_qlora_of_70b_fits_one_96_gb_card():
    box = box_for(QLORA_70B).box
    assert (box.cards, box.vram_gb) == (1, 96)


def test_mixtral_at_bf16_needs_more_than_one_card_and_shows_both_ways():
    design = box_for(MIXTRAL)
    split, offload = design.box.oversized[0].ways
    assert design.box.cards == split.cards == 2
    assert (split.chosen, split.meets_limits) == (True, True)
    assert (offload.chosen, offload.cards) == (False, 1)
    # 93.4 GB of weights, on a card that may be filled to 102.6 / 1.25 GB.
    assert 93.4 - 82.1 < offload.offloaded_gb < 25
    assert offload.itl_ms > 5 * split.itl_ms
    assert offload.tokens_per_s < split.tokens_per_s


def test_mixtral_runs_on_one_card_when_offloading_is_chosen_and_nobody_waits():
    design = box_for({**MIXTRAL, "preset": "batch"}, box={"oversize": "offload"})
    offload = design.box.oversized[0].ways[1]
    assert design.buildable
    assert (design.box.cards, offload.chosen) == (1, True)
    assert design.box.ram_gb > offload.offloaded_gb
    assert design.workloads[0].itl_ms == offload.itl_ms
    assert design.workloads[0].unmeasured


def test_offloading_that_breaks_the_limits_is_a_blocker():
    assert blockers(box_for(MIXTRAL, box={"oversize": "offload"})) == {"latency_unreachable"}


def test_an_adapter_job_too_large_for_a_card_shows_both_ways():
    split, offload = box_for({**QLORA_70B, "method": "lora"}).box.oversized[0].ways
    assert split.cards > offload.cards == 1
    assert split.tokens_per_s > offload.tokens_per_s > 0


def test_two_rtx_5090s_are_never_put_on_a_120_v_15_a_outlet():
    design = box_for(gpus=2, platform="rtx-5090", box={"outlet": "120v-15a"})
    assert design.box.wall_w > 1440
    assert design.box.circuit == "240v-20a"
    assert "outlet_too_small" in codes(design)


def test_the_outlet_in_the_room_steers_the_choice_of_card():
    work = {"model": "llama-3.1-8b", "concurrent_requests": 80}
    strong, weak = (box_for(work, box={"outlet": outlet}) for outlet in ("240v-20a", "120v-15a"))
    assert (strong.box.gpu, weak.box.circuit) == ("rtx-5090", "120v-15a")
    assert "outlet_too_small" not in codes(weak)


def test_a_large_model_gets_the_preferred_card_for_a_few_percent_more():
    design = box_for(TWO_SMALL_CARDS, box={"outlet": "240v-20a"})
    assert (design.box.cards, design.box.vram_gb) == (1, 96)
    assert "2 × RTX 5090 would cost $307 less" in design.platform_reason  # 20,000.78 - 19,693.98
    assert "box_small_cards" in codes(box_for(TWO_SMALL_CARDS, platform="rtx-5090"))


def test_a_box_that_needs_more_than_an_ordinary_outlet_says_so():
    assert "outlet_unconfirmed" in codes(box_for(gpus=4))


@pytest.mark.parametrize("card", ["rtx-pro-6000-ws", "rtx-5090"])
def test_four_600_w_cards_are_never_put_on_a_3000_w_supply(card):
    with pytest.raises(NoBoxError, match="No power supply"):
        assemble(CATALOG.gpus[card], 4, SCRATCH, None, CATALOG)
    assert blockers(box_for(gpus=4, platform=card)) == {"platform_unsuitable"}


def test_four_cards_are_max_q():
    assert box_for(gpus=4).box.gpu == "rtx-pro-6000-maxq"


def test_an_embedder_a_reranker_and_a_small_chat_model_share_one_card():
    embedder = {"model": "bge-large-en", "requests_per_s": 20, "input_tokens": 256}
    design = box_for(embedder, {"model": "bert-base-uncased"}, {"model": "llama-3.1-8b"})
    assert design.box.cards == 1
    assert all(work.shares_card for work in design.workloads)


def test_full_training_of_70b_is_no_box_and_offers_the_cluster():
    for oversize in ("split", "offload"):
        design = box_for({"kind": "training", "model": "llama-3.1-70b"}, box={"oversize": oversize})
        assert (design.buildable, design.box, design.pools) == (False, None, ())
        assert blockers(design) == {"platform_unsuitable"}
        assert design.findings[0].changes[0].set["deployment"] == "cluster"
        assert any(other.total for other in design.alternatives)
        assert len(design.workloads) == 1


@pytest.mark.parametrize(
    ("answers", "why"),
    [
        ({"gpus": 8}, "a box holds 4"),
        ({"workloads": [{"kind": "hpc", "gpus": 1, "fp64": True}]}, "double precision"),
        ({"workloads": [{"model": "deepseek-r1"}]}, "does not fit 4 cards"),
        ({"workloads": [{"model": "llama-3.1-8b", "concurrent_requests": 5000}]}, "at its peak"),
        ({"workloads": [{"model": "llama-3.1-8b", "max_itl_ms": 1}]}, "latency"),
        ({"workloads": [{**QLORA_70B, "tokens_b": 50, "days": 1}]}, "deadline"),
        ({"workloads": [BERT], "storage": {"dataset_tb": 5000}}, "TB of data"),
        ({"workloads": [BERT] * 5}, "Together"),
    ],
)
def test_work_that_fits_no_box_says_why(answers, why):
    design = sized({"deployment": "workstation", **answers})
    also = {"latency_unreachable"} if why == "latency" else set()
    assert blockers(design) == {"platform_unsuitable", *also}
    assert why in design.findings[0].message


def test_latency_first_takes_fewer_and_larger_cards():
    work = {"model": "llama-3.1-8b", "concurrent_requests": 80}
    throughput, latency = (
        box_for(work, box={"priority": first, "outlet": "240v-20a"}).box
        for first in ("throughput", "latency")
    )
    assert (throughput.cards, throughput.gpu) == (2, "rtx-5090")
    assert (latency.cards, latency.vram_gb) == (1, 96)


def test_70b_at_16_bits_takes_140_gb_for_each_model_and_version_kept():
    work = {"model": {"params_b": 70}, "precision": "fp16", "preset": "batch"}
    one = box_for(work, box={"models_kept": 3}, storage={"model_versions": 2})
    assert {need.label: need.tb for need in one.box.stored} == {
        "Models in use": 0.14,
        "Other models and versions": 0.7,
        "System and scratch": 1,
    }


def test_a_model_that_two_jobs_use_is_stored_once():
    work = {"model": {"params_b": 7}, "precision": "fp16"}
    box = box_for(work, work | {"name": "Second team"}).box
    assert box.stored[0].tb == 0.014
    assert any("one copy" in advice for advice in box.advice)


def test_bulk_data_goes_on_hard_drives():
    box = box_for(BERT, storage={"dataset_tb": 40}).box
    # 4 TB stay hot; the other 36 fill 85% of 42.4 TB.
    assert (box.cold_drive, box.cold_drives, box.hot_tb) == ("hdd-30", 2, 8)


def test_a_stated_count_is_kept_with_a_warning():
    design = box_for(MIXTRAL, gpus=1)
    assert (design.box.cards, "undersized" in codes(design)) == (1, True)


def test_a_budget_alone_gives_the_largest_box_under_it():
    design = box_for(budget_usd=25_000)
    assert (design.box.vram_gb, design.bom.total <= 25_000) == (96, True)
    assert "over_budget" in codes(box_for(budget_usd=100))


def test_a_measured_speed_replaces_the_prediction():
    design = box_for({**QLORA_70B, "measured_tokens_per_s_per_gpu": 321}, platform="rtx-pro-6000-maxq")
    assert design.workloads[0].tokens_per_s_per_gpu == 321


def test_a_server_gpu_is_set_aside_with_a_note():
    design = box_for(BERT, platform="h200")
    assert (design.buildable, "platform_not_in_box" in codes(design)) == (True, True)


@pytest.mark.parametrize(
    ("answers", "field"), [({"box": {"outlet": "am5"}}, "box.outlet"), ({"platform": "abacus"}, "platform")]
)
def test_an_unknown_outlet_or_card_is_refused_by_name(answers, field):
    with pytest.raises(RequestError) as raised:
        box_for(BERT, **answers)
    assert raised.value.errors[0]["field"] == field


@pytest.mark.parametrize(
    "kind", ["board", "chassis", "cooler", "power_supply", "wall_circuit", "dimm", "drive"]
)
def test_a_catalog_without_one_kind_of_part_has_no_box_and_names_the_gap(kind):
    data = CATALOG.model_dump()
    data["parts"] = [part | {"retired": part["kind"] == kind} for part in data["parts"]]
    design = size(
        parse(Requirement, {"deployment": "workstation", "workloads": [BERT]}), parse(Catalog, data)
    )
    assert blockers(design) == {"platform_unsuitable"}
    assert "catalog" in design.findings[0].message
