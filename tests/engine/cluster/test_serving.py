"""Serving as it is really run: arrivals, the prefix cache, layouts, and the customer's own measurement."""

import shlex
from statistics import median

import pytest

from sizing.engine.prediction.shipped import FITTED
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import catalog_with, design, findings, serve
from upstation.explore.deployments import replays

R1 = serve("deepseek-r1", requests_per_s=300, input_tokens=2000, output_tokens=500, software="tuned")
AGENTS = serve("llama-3.3-70b", precision="fp8", preset="coding", users=500)


def quick(work, platform="h200", catalog=None, **request):
    asked = parse(Requirement, {"workloads": [work], "platform": platform, **request})
    return size(asked, catalog or starter_catalog(), explain=False)


def served(work, platform="h200", **request):
    return quick(work, platform, **request).workloads[0]


def test_published_deployments_are_sized_near_what_really_ran():
    assert all(replay.buildable for replay in replays())
    assert 1 <= median(replay.ratio for replay in replays()) <= 1.5
    for replay in (each for each in replays() if each.published.confidence != "low"):
        assert replay.ratio <= 3
        assert replay.ratio >= 0.7 or replay.published.gpu != replay.gpu


@pytest.mark.parametrize(
    ("preset", "users", "requests_per_s"),
    [("reasoning", 10_000, 7.5), ("rag", 10_000, 3.75), ("coding", 100, 1.5), ("coding", 500, 3)],
)
def test_people_become_their_presets_rate(preset, users, requests_per_s):
    assert served(serve(preset=preset, users=users)).requests_per_s == pytest.approx(requests_per_s)


def test_a_presets_prompt_is_cut_to_three_quarters_of_a_shorter_context():
    asked = served(serve(preset="coding", max_context_tokens=32_000)).asked
    assert {each.name: each.value for each in asked}["Usual request"] == "24,000 tokens in, 450 out"


def test_a_short_prompt_does_not_wait_for_a_benchmarks_opening_burst():
    work = serve("llama-3.3-70b", precision="fp8", concurrent_requests=500, input_tokens=1000)
    assert served(work, "b300").ttft_ms < 400


@pytest.mark.parametrize(
    ("fields", "share"),
    [
        ({}, 0.5),
        ({"input_tokens": 900}, 0),
        ({"input_tokens": 900, "preset": "rag"}, 0.3),
        ({"cached_share": 0.8}, 0.8),
    ],
)
def test_the_cached_share_is_stated_or_a_presets_or_none(fields, share):
    assert served(serve(**fields)).cached_share == share


def test_too_little_memory_for_a_presets_cache_says_what_more_would_save():
    no_ram = catalog_with(host_cache_share=0)
    short, measured = (quick(work, catalog=no_ram) for work in (AGENTS, AGENTS | {"cached_share": 0.95}))
    saved = short.workloads[0].gpus - measured.workloads[0].gpus
    assert f"would save {saved:,} GPUs" in findings(short)["cache_too_small"].message
    assert "cache_too_small" not in findings(measured)


def test_a_presets_share_falls_where_memory_cannot_keep_the_conversations():
    chat = serve("llama-3.3-70b", precision="fp8", users=100_000)
    assert served(chat, catalog=catalog_with(host_cache_share=0)).cached_share < 0.5


def test_the_cache_is_said_to_save_what_sizing_without_it_adds():
    cached, plain = (served(R1 | {"cached_share": share}) for share in (0.6, 0))
    assert f"saves {plain.gpus - cached.gpus} GPUs" in cached.cache_saves


@pytest.mark.parametrize("at", ["p90", "p99"])
def test_a_limit_on_a_percentile_bounds_the_tail_with_the_margin(at):
    work = served(serve("llama-3.3-70b", requests_per_s=40, latency_at=at))
    assert work.itl_ms < work.itl_tail_ms <= 50 / FITTED.default.itl_margin
    assert work.ttft_ms < work.ttft_tail_ms <= 2000


def test_only_tuned_software_on_a_fabric_splits_the_phases():
    split = served(R1)
    assert split.gpus == split.prefill_gpus + split.replicas * split.gpus_per_replica > split.prefill_gpus > 0
    assert "read prompts" in split.how_it_runs
    for plain in (served(R1 | {"software": "default"}), served(R1, options={"gpu_fabric": False})):
        assert (plain.prefill_gpus, plain.gpus > split.gpus) == (0, True)


def test_a_lean_build_keeps_the_fabric_that_split_phases_need():
    assert quick(R1, options={"build": "lean"}).networks.gpu_fabric


def test_tuning_that_saves_over_a_quarter_comes_first_with_its_change():
    stock = design(R1 | {"software": "default"}, platform="h200")
    assert stock.findings[0].code == "tuning_would_save"
    (change,) = stock.findings[0].changes
    assert (change.set, change.total) == ({"workloads.0.software": "tuned"}, quick(R1).bom.total)
    assert "tuning_would_save" not in findings(quick(serve()))


def test_speculation_is_offered_and_never_assumed():
    result = design(R1 | {"max_itl_ms": 25}, platform="h200")
    assert not result.workloads[0].speculative
    assert "speculation" in {saving.code for saving in result.savings}


def test_a_measured_throughput_decides_the_count_whatever_the_first_token():
    # 20 requests a second x 400 tokens, at 1,000 a GPU. We predict far over 50 ms for such a prompt.
    work = serve(requests_per_s=20, input_tokens=30_000, max_ttft_ms=50, measured_tokens_per_s_per_gpu=1000)
    result = quick(work)
    assert (result.buildable, result.workloads[0].gpus) == (True, 8)


def test_an_undersized_design_has_the_speeds_of_the_gpus_that_are_quoted():
    work = serve("llama-3.3-70b", concurrent_requests=2000)
    enough, short = served(work), served(work, gpus=8)
    assert (short.gpus, short.quoted_gpus, short.replicas * short.gpus_per_replica) == (enough.gpus, 8, 8)
    assert short.itl_ms > short.max_itl_ms > enough.itl_ms
    assert short.output_tokens_per_s < enough.output_tokens_per_s


def test_the_launch_commands_give_the_layout_that_was_sized():
    work = served(R1 | {"kv_precision": "fp8", "speculative": True, "cached_share": 0.5})
    reading, writing = (" ".join(shlex.split(each.command.replace("\\\n", ""))) for each in work.launch)
    assert f"-parallel-size {work.gpus_per_replica} " in writing
    assert all(flag in writing for flag in ("kv_consumer", "--kv-cache-dtype fp8", "--speculative-config"))
    assert all(flag in reading for flag in ("kv_producer", "--enable-prefix-caching"))
