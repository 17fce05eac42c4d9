import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.catalog.parts import Gpu
from sizing.engine.prediction.deployment import Deployment
from sizing.starter import starter_catalog

CATALOG = starter_catalog()
GENERATIVE = [model.slug for model in CATALOG.ai_models if not model.is_encoder]
SETUPS = st.fixed_dictionaries(
    {
        "slug": st.sampled_from(GENERATIVE),
        "gpu": st.sampled_from(sorted(CATALOG.gpus)),
        "width": st.sampled_from([1, 2, 4, 8]),
        "pipeline_stages": st.integers(1, 4),
        "precision": st.sampled_from(["fp32", "bf16", "fp8", "int8", "fp4", "int4"]),
        "input_tokens": st.integers(1, 200_000),
        "output_tokens": st.integers(1, 10_000),
    }
)


def timed(replica, batch):
    return Deployment(replica).benchmark(batch)


@given(SETUPS, st.integers(1, 3000), st.integers(1, 3000))
def test_more_load_is_never_quicker(replica, setup, batch, more):
    copy = replica(**setup)
    light, heavy = timed(copy, batch), timed(copy, batch + more)
    assert all(0 < figure < math.inf for figure in light)
    assert heavy.ttft_ms >= light.ttft_ms
    assert heavy.itl_ms >= light.itl_ms


@given(SETUPS, st.integers(1, 3000))
def test_stock_software_is_never_quicker_than_tuned(replica, setup, batch):
    stock, tuned = timed(replica(**setup, software="default"), batch), timed(replica(**setup), batch)
    assert stock.ttft_ms >= tuned.ttft_ms
    assert stock.output_tokens_per_s <= tuned.output_tokens_per_s


@given(st.sampled_from(sorted(CATALOG.gpus)), st.integers(1, 5000), st.integers(1, 4000), st.integers(1, 500))
def test_nothing_beats_the_data_sheet(replica, sku, batch, input_tokens, output_tokens):
    """Llama 3.1 8B reads 15 GB for each step, and computes 14 GFLOP for each token."""
    gpu = CATALOG.gpus[sku]
    point = timed(replica("llama-3.1-8b", sku, input_tokens=input_tokens, output_tokens=output_tokens), batch)
    assert point.itl_ms > 15 / gpu.memory_bandwidth_gb_s * 1e3
    all_tokens_per_s = point.output_tokens_per_s * (input_tokens + output_tokens) / output_tokens
    assert all_tokens_per_s * 14 < gpu.bf16_tflops * 1e3


def test_requests_beyond_memory_queue(replica):
    copy = replica("llama-3.3-70b", "h100", 2, precision="fp8", input_tokens=5000, output_tokens=500)
    full, over, far_over = (timed(copy, times * copy.max_requests) for times in (1, 2, 4))
    assert over.ttft_ms > 5 * full.ttft_ms
    assert far_over.itl_ms == over.itl_ms
    assert far_over.output_tokens_per_s == over.output_tokens_per_s


@pytest.mark.parametrize(
    ("batch", "itl_ms", "tokens_per_s"), [(1, 18.6, 52), (25, 38.8, 623), (50, 59.7, 814)]
)
def test_is_near_nvidias_nim_benchmark(replica, batch, itl_ms, tokens_per_s):
    options = {"precision": "fp8", "kv_precision": "fp8", "input_tokens": 5000, "output_tokens": 500}
    point = timed(replica("llama-3.3-70b", "h100", 2, **options), batch)
    assert point.itl_ms == pytest.approx(itl_ms, rel=0.2)
    assert point.output_tokens_per_s == pytest.approx(tokens_per_s, rel=0.2)


def test_a_precision_without_hardware_saves_reading_and_no_arithmetic(replica):
    def at(precision, input_tokens):
        return timed(replica("llama-3.1-70b", width=2, precision=precision, input_tokens=input_tokens), 1)

    assert at("fp4", 100).itl_ms < at("fp8", 100).itl_ms
    assert at("fp4", 30_000).ttft_ms == pytest.approx(at("bf16", 30_000).ttft_ms, rel=0.02)


def test_pcie_is_slower_than_nvlink_and_is_marked(replica):
    h200 = CATALOG.gpus["h200"]
    over_pcie = replica("llama-3.1-70b", h200.model_copy(update={"interconnect": "pcie", "link_gb_s": 64}), 4)
    assert timed(over_pcie, 32).itl_ms > 1.3 * timed(replica("llama-3.1-70b", h200, 4), 32).itl_ms
    assert any("PCIe" in gap for gap in over_pcie.unmeasured(32))


def test_pipeline_stages_add_room_and_throughput_but_no_speed(replica):
    one, two = (replica("llama-3.1-405b", width=8, pipeline_stages=stages) for stages in (1, 2))
    assert two.max_requests > 2 * one.max_requests
    assert timed(two, 1).itl_ms >= timed(one, 1).itl_ms
    assert (
        timed(one, 128).output_tokens_per_s
        < timed(two, 256).output_tokens_per_s
        < 2 * timed(one, 128).output_tokens_per_s
    )
    assert any("pipeline" in gap for gap in two.unmeasured(1))


def test_a_new_gpu_is_predicted_from_its_data_sheet_and_marked(replica):
    h200 = CATALOG.gpus["h200"]
    new = Gpu(**h200.model_dump() | {"sku": "new", "name": "New card", "visible_memory_gib": None})
    known, guessed = replica("qwen3-32b", h200), replica("qwen3-32b", new)
    assert timed(guessed, 16) == timed(known, 16)
    assert 0.8 * known.max_requests < guessed.max_requests <= known.max_requests
    assert known.unmeasured(16) == []
    assert "New card" in guessed.unmeasured(16)[0]


def test_thin_spots_are_named(replica):
    assert "dense model" in replica("llama-3.1-70b", "b300").unmeasured(8)[0]
    assert "inputs up to" in replica("llama-3.1-8b", input_tokens=30_000).unmeasured(8)[0]
    assert "Mamba" in replica("nemotron-3-nano-30b-a3b").unmeasured(8)[0]
