"""Each is a fault reported against a public calculator, or a start-up that really failed."""

import pytest

from sizing.engine.values import RequestError

GIB = 2**30 / 1e9


def tokens(count):
    return {"input_tokens": count - 1, "output_tokens": 1}


def test_counts_kv_heads_and_not_query_heads(ask):
    assert ask("llama-3.1-70b", **tokens(8192)).kv_gb_per_request == pytest.approx(2.5 * GIB)


def test_takes_the_stated_head_width(ask):
    assert ask("qwen3-32b", **tokens(1000)).kv_gb_per_request == pytest.approx(262_144 * 1000 / 1e9)


def test_every_expert_loads_but_only_active_ones_set_the_speed(ask):
    hardware = {"tensor_parallel": 8, "precision": "fp8", "concurrent_requests": 1}
    mixture = ask("deepseek-r1", **hardware)
    assert mixture.weights_gb == pytest.approx(671, rel=0.01)
    assert mixture.active_params_b == pytest.approx(37, rel=0.02)
    assert mixture.itl_ms < ask("llama-3.1-405b", **hardware).itl_ms
    assert not ask("deepseek-r1", tensor_parallel=4).fits


def test_an_mla_cache_is_whole_on_every_gpu(replica):
    one_request = replica("deepseek-r1", width=8, **tokens(131_072)).memory(1)
    assert one_request.kv_gb == pytest.approx(8.58 * GIB, rel=0.001)


def test_kv_heads_are_not_split_below_one_a_gpu(replica):
    assert replica("qwen3-235b-a22b", width=8, **tokens(1000)).memory(1).kv_gb == pytest.approx(48_128e-6)


def test_sliding_layers_keep_only_their_window(ask):
    assert ask("gemma-3-27b", **tokens(8192)).kv_gb_per_request == pytest.approx(1.03 * GIB, rel=0.002)


def test_an_engine_reserves_the_window_and_a_batch_of_prefill(replica):
    layer_tokens = 10 * 65_536 + 52 * (1024 + 8192)
    assert replica("gemma-3-27b", **tokens(65_536)).memory(1).kv_gb == pytest.approx(
        layer_tokens * 8192 / 1e9
    )


def test_linear_layers_keep_a_state_and_no_cache(ask):
    answer = ask("qwen3.8-27b", **tokens(262_144))
    assert answer.kv_gb_per_request == pytest.approx(16 * GIB)
    assert answer.state_gb_per_request == pytest.approx(150 / 1024 * GIB, rel=0.01)


@pytest.mark.parametrize("precision", ["fp8", "int4"])
def test_the_cache_stays_at_16_bits_unless_asked(ask, precision):
    request = {"precision": precision, **tokens(8192)}
    assert ask("llama-3.1-70b", **request).kv_gb_per_request == pytest.approx(2.5 * GIB)
    assert ask("llama-3.1-70b", kv_precision="fp8", **request).kv_gb_per_request == pytest.approx(1.25 * GIB)


def test_the_engine_takes_its_overhead_on_each_gpu(ask):
    answer = ask("qwen2.5-72b", gpu="h100", tensor_parallel=2, memory_utilization=0.95, **tokens(100))
    assert answer.max_requests * 100 == pytest.approx(19_920, rel=0.05)


def test_four_bit_weights_take_more_than_half_a_byte(ask):
    assert ask("qwen3-32b-awq").weights_gb == pytest.approx(18.0 * GIB, rel=0.003)


@pytest.mark.parametrize(
    ("slug", "width", "usable"), [("qwen2.5-7b", 8, "1, 2 or 4"), ("phi-4", 4, "1 or 2")]
)
def test_a_width_that_the_heads_do_not_divide_is_refused(ask, slug, width, usable):
    with pytest.raises(RequestError, match=f"tensor_parallel: .*Use {usable}\\."):
        ask(slug, tensor_parallel=width)
