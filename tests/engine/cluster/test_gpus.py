import math

import pytest

from sizing.engine.compute.memory import gpus_to_hold, planning_gb
from sizing.engine.prediction.shipped import FITTED
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import PCIE, design, findings, h200s, hpc, serve, train, tune

SEVENTY = {"params_b": 70}
RELAXED = {"concurrent_requests": 1, "max_itl_ms": 1000, "max_ttft_ms": 60_000}


@pytest.mark.parametrize(
    ("precision", "gb", "platform", "gpus"),
    [("fp16", 168, "h200", 2), ("fp16", 168, "b300", 1), ("fp8", 84, "h200", 1), ("fp8", 84, PCIE, 1)],
)
def test_a_70b_model_takes_the_planned_memory_and_cards(precision, gb, platform, gpus):
    catalog = starter_catalog()
    assert (
        gpus_to_hold(planning_gb(70, precision, catalog.sizing), catalog.gpus[platform].memory_gb, 8) == gpus
    )
    work = design(serve(SEVENTY, precision=precision, **RELAXED), platform=platform).workloads[0]
    assert (work.model_memory_gb, work.gpus_per_replica) == (gb, gpus)


def test_a_mixture_counts_all_its_experts():
    work = design(serve("deepseek-r1", **RELAXED), platform="h200").workloads[0]
    assert work.model_memory_gb == pytest.approx(671 * 1.2, rel=0.001)
    assert work.gpus_per_replica == 8


def test_a_replica_larger_than_a_node_takes_whole_nodes():
    work = design(serve("deepseek-r1", precision="bf16", **RELAXED), platform="h200").workloads[0]
    assert work.gpus_per_replica == 16  # 1,610 GB / 141 is 11.4
    assert work.unmeasured


def test_the_longest_request_must_fit_however_short_the_usual_one():
    short = serve("llama-3.1-70b", precision="fp8", **RELAXED)
    assert design(short, platform=PCIE).buildable
    # 131,072 tokens x 327,680 bytes is 43 GB, on top of 72 GB of weights.
    assert "platform_unsuitable" in findings(design(short | {"max_context_tokens": 131_072}, platform=PCIE))


def test_a_width_must_divide_the_heads():
    result = design(serve("qwen2.5-7b", max_itl_ms=0.5), platform="h200")
    assert result.workloads[0].gpus_per_replica in (1, 2, 4)


@pytest.mark.parametrize("load", [{"concurrent_requests": 500}, {"requests_per_s": 40}])
def test_serving_stays_inside_both_limits_with_the_margin(load):
    work = design(serve("llama-3.1-70b", **load)).workloads[0]
    margin = FITTED.spread("default").itl_margin
    assert work.itl_ms * margin <= 50.01
    assert work.ttft_ms <= 2000
    assert work.gpus == work.replicas * work.gpus_per_replica


def test_an_unreachable_latency_is_a_blocker_whose_remedy_works():
    result = design(serve("llama-3.1-405b", max_itl_ms=1))
    assert not result.buildable
    allowed_ms = findings(result)["latency_unreachable"].changes[-1].set["workloads.0.max_itl_ms"]
    assert design(serve("llama-3.1-405b", max_itl_ms=allowed_ms)).buildable


def test_a_batch_becomes_a_rate_with_no_latency_limit():
    work = design(serve(batch_requests=360_000, batch_hours=10)).workloads[0]
    assert (work.requests_per_s, work.max_itl_ms, work.max_ttft_ms) == (10, None, None)


def test_a_head_count_becomes_a_rate():
    result = design(serve(users=10_000))
    assert result.workloads[0].requests_per_s == 7.5
    assert "workloads.0.requests_per_user_hour" in {each.field for each in result.assumptions}


def test_a_measured_serving_throughput_replaces_the_prediction():
    # 20 requests a second x 400 tokens, at 1,000 tokens a second a GPU.
    work = design(serve(requests_per_s=20, measured_tokens_per_s_per_gpu=1000), platform="h200").workloads[0]
    assert (work.gpus, work.basis) == (8, "measured")


def test_a_measurement_applies_only_to_its_own_gpu():
    result = design(serve(measured_tokens_per_s_per_gpu=1000, measured_on="h200"), platform="b300")
    assert result.workloads[0].basis == "predicted"
    assert "measurement_unused" in findings(result)


def test_encoders_keep_no_cache_and_are_marked_unmeasured():
    work = design(serve("bge-large-en", requests_per_s=800, input_tokens=512)).workloads[0]
    assert work.itl_ms is None
    assert work.unmeasured


def test_other_work_is_demand_over_what_one_gpu_delivers():
    result = design({"kind": "other", "memory_gb": 4, "demand": 360, "rate_per_gpu": 36})
    assert (result.workloads[0].gpus, result.pools[0].platform, result.pools[0].nodes) == (10, PCIE, 2)


def test_small_workloads_share_a_card_while_memory_and_load_fit():
    def small(memory_gb, demand):
        return {"kind": "other", "memory_gb": memory_gb, "demand": demand, "rate_per_gpu": 10}

    assert design(small(40, 3), small(40, 3)).pools[0].needed_gpus == 1
    assert design(small(60, 3), small(40, 3)).pools[0].needed_gpus == 2
    assert design(small(40, 8), small(40, 3)).pools[0].needed_gpus == 2


def test_full_training_holds_sixteen_bytes_a_parameter():
    result = design(train(), platform="h200")
    assert result.workloads[0].gpus == 16  # 1,129 GB is just over eight cards
    assert "billion tokens" in findings(result)["memory_floor_only"].message


def test_a_deadline_sizes_a_job_and_allows_for_whole_runs():
    job = train(tokens_b=100, days=10, measured_tokens_per_s_per_gpu=1000)
    work = design(job, platform="h200").workloads[0]
    assert work.gpu_hours == pytest.approx(100e9 / 1000 / 3600 * 1.34, rel=1e-3)
    assert work.gpus == math.ceil(work.gpu_hours_promised / 240 / 8) * 8
    assert work.days < work.days_range.high <= 10


def test_a_long_sequence_is_split_across_gpus():
    result = design(train(sequence_tokens=131_072), platform="h200")
    assert result.buildable
    assert result.workloads[0].gpus > 16


def test_a_share_is_taken_of_the_work_sized_outright():
    result = design(hpc(240), train(share=0.25), platform="h200")
    assert [(work.gpus, work.share) for work in result.workloads] == [(240, 0.75), (80, 0.25)]


def test_a_share_that_multiplies_the_cluster_is_warned_of():
    assert "share_dominates" in findings(design(hpc(16), train(share=0.9)))


def test_with_a_stated_count_jobs_divide_what_is_left():
    result = h200s(16, hpc(32), train(share=0.5), tune(share=0.25))
    assert [work.gpus for work in result.workloads] == [32, 64, 32]


def test_a_job_with_a_tiny_share_still_gets_its_floor():
    result = h200s(8, train(share=0.01), tune(share=0.99))
    assert [work.gpus for work in result.workloads] == [16, 48]
    assert "undersized" not in findings(result)


@pytest.mark.parametrize(("job_gpus", "needed"), [(8, 20), (16, 24)])
def test_time_sharing_lets_jobs_use_what_serving_leaves_idle(job_gpus, needed):
    serving = serve(requests_per_s=50, measured_tokens_per_s_per_gpu=1000, utilization=0.4)  # 20 GPUs
    assert (
        design(serving, hpc(job_gpus), platform="h200", sharing="time_shared").pools[0].needed_gpus == needed
    )


def test_servers_ship_full_and_spares_are_added():
    pool = design(hpc(17), options={"spare_nodes": 1}).pools[0]
    assert (pool.nodes, pool.gpus, pool.spare_gpus) == (4, 32, 15)
    assert "carry all the work" in pool.node_loss


def test_a_stated_count_below_the_need_is_kept():
    result = h200s(1, train())
    assert result.pools[0].gpus == 8
    assert result.findings[0].code == "undersized"


@pytest.mark.parametrize(
    ("nodes", "extra", "expected"),
    [
        (3, {}, 0),
        (4, {}, 3),
        (4, {"options": {"management_nodes": 2}}, 2),
        (4, {"growth": {"outlook": "proof_of_concept"}}, 1),
    ],
)
def test_management_nodes_come_with_the_fourth_gpu_node(nodes, extra, expected):
    result = h200s(nodes, **extra)
    assert result.management_nodes == expected
    assert (result.networks.oob is not None) == (nodes >= 4)


def test_host_ram_is_priced_as_the_difference_from_the_listed_ram():
    assert h200s(2, options={"host_ram_ratio": 1.5}).bom.total == h200s(2).bom.total  # 1,692 GB of 2,048
    result = h200s(2, options={"host_ram_ratio": 2})
    assert result.pools[0].ram_gb == 32 * 96
    assert result.bom.total - h200s(2).bom.total == 2 * 32 * (4063 - 2064)


def test_local_nvme_takes_the_cheapest_drives_that_reach_it():
    result = h200s(1, options={"local_nvme_tb": 38})
    assert result.pools[0].nvme_tb == 38.4
    assert result.bom.total - h200s(1).bom.total == 16_516


def test_work_beyond_the_largest_cluster_is_a_blocker():
    result = design(train("llama-3.1-405b", tokens_b=15_000, days=1))
    assert not result.buildable
    assert result.pools[0].gpus == 65_536


def test_an_undersized_design_never_promises_the_work():
    result = h200s(2, train("llama-3.1-405b"))
    assert "too few to train" in result.summary
    assert "does not fit the memory of 16" in result.findings[0].message


def test_workloads_on_one_model_are_told_apart():
    labels = [work.label for work in design(serve(), serve(preset="rag"), tune()).workloads]
    assert len(set(labels)) == 3
