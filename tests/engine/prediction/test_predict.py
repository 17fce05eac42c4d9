import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.values import RequestError


def test_with_no_load_the_replica_runs_full(ask):
    answer = ask("llama-3.1-70b", tensor_parallel=2)
    assert answer.fits
    assert answer.concurrent_requests == answer.max_requests
    assert answer.itl_range_ms[0] < answer.itl_ms < answer.itl_range_ms[1]
    assert "concurrent_requests" not in [taken.field for taken in answer.assumptions]


def test_too_many_requests_do_not_fit_but_are_answered(ask):
    answer = ask("llama-3.1-70b", tensor_parallel=2, concurrent_requests=5000)
    assert not answer.fits
    assert answer.ttft_ms > 10_000
    assert "queue" in answer.warnings[0]


def test_weights_that_do_not_load_have_sizes_and_no_speeds(ask):
    answer = ask("llama-3.1-405b")
    assert (answer.fits, answer.max_requests, answer.itl_ms) == (False, 0, None)
    assert answer.weights_gb == pytest.approx(811.7, abs=0.1)


def test_the_longest_request_must_fit_however_short_the_usual_one(ask):
    request = {"gpu": "h100", "concurrent_requests": 1}
    assert ask("qwen3-32b", **request).fits
    assert not ask("qwen3-32b", max_context_tokens=40_960 * 2, **request).fits


def test_a_rate_becomes_the_fewest_requests_at_once_that_carry_it(ask):
    answer = ask("llama-3.1-8b", requests_per_s=5)
    assert answer.requests_per_s >= 5
    assert ask("llama-3.1-8b", concurrent_requests=answer.concurrent_requests - 1).requests_per_s < 5
    assert not ask("llama-3.1-8b", requests_per_s=5000).fits


def test_a_measured_throughput_replaces_ours_only_on_its_own_gpu(ask):
    measured = {"tensor_parallel": 2, "measured_tokens_per_s_per_gpu": 123}
    assert ask("llama-3.1-70b", **measured).output_tokens_per_s == 246
    assert ask("llama-3.1-70b", measured_on="b300", **measured).output_tokens_per_s != 246


def test_an_encoder_has_a_rate_and_no_cache_and_is_marked(ask):
    answer = ask("bge-large-en", precision="fp16", input_tokens=512)
    assert (answer.fits, answer.kv_gb_per_request, answer.itl_ms) == (True, 0, None)
    peak_requests_per_s = 989e12 / (2 * 0.3e9 * 512)
    assert 0.1 * peak_requests_per_s < answer.requests_per_s < 0.5 * peak_requests_per_s
    assert answer.unmeasured


@pytest.mark.parametrize("slug", ["deepseek-v4-flash", "kimi-k3"])
def test_an_unverified_model_says_so(ask, slug):
    assert "unverified" in ask(slug, gpu="b300", tensor_parallel=8).warnings[-1]


@pytest.mark.parametrize(("precision", "published"), [("bf16", 10_682), ("fp8", 14_049)])
def test_training_is_near_nvidias_nemo_benchmark(ask, precision, published):
    job = {"kind": "training", "gpu": "h100", "gpus": 8, "sequence_tokens": 8192, "software": "tuned"}
    speed = ask("llama-3.1-8b", precision=precision, **job).tokens_per_s_per_gpu
    assert speed == pytest.approx(published, rel=0.15)


def test_full_training_shards_sixteen_bytes_a_parameter(ask):
    few, many = (ask("llama-3.1-70b", kind="training", gpus=gpus) for gpus in (8, 64))
    assert (few.fits, many.fits) == (False, True)
    assert few.memory_gb_per_gpu > 16 * 70.5 / 8


def test_a_job_that_fits_only_with_split_sequences_says_so(ask):
    answer = ask("llama-3.1-8b", kind="training", gpus=8, sequence_tokens=131_072)
    assert not answer.fits
    assert "each sequence split across" in answer.warnings[0]


def test_adapters_need_less_than_full_training_and_qlora_least(ask):
    full, lora, qlora = (ask("llama-3.1-8b", kind="fine_tuning", method=m) for m in ("full", "lora", "qlora"))
    assert full.memory_gb_per_gpu > 128 > lora.memory_gb_per_gpu > 16
    assert qlora.memory_gb_per_gpu < lora.memory_gb_per_gpu - 10


def test_a_jobs_days_allow_for_the_stops_of_a_whole_run(ask):
    job = {"kind": "training", "gpus": 10, "tokens_b": 0.864, "measured_tokens_per_s_per_gpu": 1000}
    assert ask("llama-3.1-8b", **job).days == pytest.approx(1.34)


@pytest.mark.parametrize(
    ("model", "fields", "field"),
    [
        ("llama-3.1-8b", {"gpu": "h9000"}, "gpu"),
        ("llama-9", {}, "model"),
        ({"config": {"peft_type": "LORA"}}, {}, "model.config"),
        ("llama-3.1-8b", {"tensor_parallel": 3}, "tensor_parallel"),
        ("llama-3.1-8b", {"tensor_parallel": True}, "tensor_parallel"),
        ("llama-3.1-8b", {"memory_utilization": 1.5}, "memory_utilization"),
        ("llama-3.1-8b", {"gpus": 2, "tensor_parallel": 4}, "gpus"),
        ("llama-3.1-8b", {"kind": "training", "tensor_parallel": 2}, "tensor_parallel"),
        ("llama-3.1-8b", {"kind": "hpc"}, "kind"),
    ],
)
def test_a_bad_request_names_its_field(ask, model, fields, field):
    with pytest.raises(RequestError) as refusal:
        ask(model, **fields)
    assert [error["field"] for error in refusal.value.errors] == [field]


@given(st.floats(0.001, 100_000), st.floats(0, 1), st.integers(1, 16_000_000), st.booleans())
def test_any_size_is_answered(ask, params_b, active_share, length, is_job):
    model = {"params_b": params_b, "active_params_b": max(0.001, params_b * active_share)}
    fields = {"kind": "training", "sequence_tokens": length} if is_job else {"input_tokens": length}
    answer = ask(model, **fields)
    assert answer.params_b == pytest.approx(params_b)
    assert answer.fits or answer.warnings


def test_stock_vllm_runs_at_most_256_requests_on_a_card_under_70_gib(ask):
    def at_once(gpu, software):
        answer = ask("llama-3.1-8b", gpu=gpu, software=software, input_tokens=50, output_tokens=50)
        assert answer.max_requests > 1024
        return answer.concurrent_requests

    assert (at_once("l40s", "default"), at_once("l40s", "tuned"), at_once("h100", "default")) == (
        256,
        1024,
        1024,
    )


def test_a_rate_describes_arrivals_and_requests_at_once_a_benchmark(ask):
    burst = ask("llama-3.1-8b", concurrent_requests=64, input_tokens=4000)
    arriving = ask("llama-3.1-8b", requests_per_s=0.8 * burst.requests_per_s, input_tokens=4000)
    assert arriving.ttft_ms < burst.ttft_ms / 2
    assert arriving.ttft_p99_ms >= 2.2 * arriving.ttft_ms * 0.999


def test_a_cached_prompt_starts_sooner_but_still_takes_memory_and_is_read_at_each_step(ask):
    new, cached = (
        ask("llama-3.1-8b", concurrent_requests=1, input_tokens=60_000, cached_share=share)
        for share in (0, 0.9)
    )
    assert 0.1 * new.ttft_ms < cached.ttft_ms < 0.3 * new.ttft_ms
    assert (cached.itl_ms, cached.max_requests) == (new.itl_ms, new.max_requests)


def test_data_parallel_attention_keeps_one_copy_of_a_latent_cache(ask):
    spread = {"expert_parallel": 8, "dp_attention": True}
    whole, own = (ask("deepseek-r1", gpu="b300", tensor_parallel=8, **more) for more in ({}, spread))
    assert 6 * whole.max_requests < own.max_requests < 8 * whole.max_requests
