"""Start-up logs and bug reports: what did and did not run, and the memory that it took."""

import pytest

from sizing.engine.compute.predict import PredictRequest, predict
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from sizing.starter import starter_catalog
from tests.engine.models.configs import (
    AWQ,
    BLOCK_FP8,
    DEEPSEEK,
    KIMI,
    KIMI_IGNORES,
    LLAMA,
    MINIMAX,
    QWEN2_72B,
    QWEN3,
    QWEN3_5,
    group,
    grouped,
    quantized,
)

INT8 = {"num_bits": 8, "type": "int"}
W8A8 = quantized(LLAMA, config_groups={"g": group(8, "int", activations=INT8)})
W8A16 = quantized(LLAMA, config_groups={"g": group(8, "int")})


def model(keys):
    return keys if isinstance(keys, str) else {"config": keys}


def predicted(keys, gpu, **others):
    return predict(parse(PredictRequest, {"model": model(keys), "gpu": gpu, **others}), starter_catalog())


def sized(keys, load=50, **others):
    work = {"model": model(keys), "concurrent_requests": load}
    return size(parse(Requirement, {"workloads": [work], **others}), starter_catalog())


@pytest.mark.parametrize(("width", "gpus", "fits"), [(29568, 1, True), (29568, 4, False), (29696, 4, True)])
def test_a_width_must_be_whole_groups_on_each_gpu(width, gpus, fits):
    keys = quantized(QWEN2_72B | {"intermediate_size": width}, AWQ)
    answer = predicted(keys, "h200", tensor_parallel=gpus, concurrent_requests=1)
    assert answer.fits is fits
    assert any("do not divide among 4" in warning for warning in answer.warnings) is not fits


def test_broken_fp8_blocks_are_only_a_warning():
    answer = predicted("qwen3-235b-a22b", "h200", tensor_parallel=8)
    assert answer.fits
    assert "Some serving engines pad" in answer.warnings[0]


def test_sizing_never_splits_a_group():
    design = sized(quantized(QWEN2_72B, AWQ), 2000, platform="h200")
    assert design.workloads[0].gpus_per_replica == 1


@pytest.mark.parametrize(
    ("keys", "gpu", "fits"),
    [(W8A8, "b200", False), (W8A8, "rtx-5090", False), (W8A8, "h200", True), (W8A16, "b200", True)],
)
def test_int8_activations_do_not_run_on_blackwell(keys, gpu, fits):
    assert predicted(keys, gpu, concurrent_requests=1).fits is fits


def test_sizing_keeps_int8_activations_off_blackwell():
    assert sized(W8A8).workloads[0].platform == "h200"
    for stated in ({"platform": "b300"}, {"platform": "rtx-5090", "deployment": "workstation"}):
        design = sized(W8A8, 1, **stated)
        assert any("INT8 activations" in finding.message for finding in design.findings)
        assert not design.buildable or design.workloads[0].platform == "h200"


def test_asking_for_no_output_makes_a_decoder_an_embedder():
    keys = QWEN3 | {"hidden_size": 4096, "num_hidden_layers": 36, "num_attention_heads": 32}
    answer = predicted(keys | {"intermediate_size": 12288, "vocab_size": 151665}, "h200", output_tokens=0)
    assert (answer.fits, answer.itl_ms, answer.kv_gb_per_request) == (True, None, 0)
    assert answer.params_b == pytest.approx(7.567, rel=0.001)  # Qwen3-Embedding-8B


@pytest.mark.parametrize(
    ("keys", "gpus", "options", "tokens"),
    [
        (quantized(MINIMAX, BLOCK_FP8), 4, {"memory_utilization": 0.9}, 399_424),
        (
            quantized(KIMI, config_groups={"g": group(4, "int", group_size=32)}, ignore=KIMI_IGNORES),
            8,
            {"memory_utilization": 0.93, "kv_precision": "fp8"},
            449_600,
        ),
    ],
)
def test_pcie_cards_hold_the_tokens_that_were_logged(keys, gpus, options, tokens):
    lengths = {"input_tokens": 7936, "output_tokens": 256}
    answer = predicted(keys, "rtx-pro-6000-server", tensor_parallel=gpus, **lengths, **options)
    assert answer.max_requests * 8192 == pytest.approx(tokens, rel=0.11)


def test_a_multimodal_hybrid_has_the_pool_that_was_logged():
    answer = predicted(quantized(QWEN3_5, BLOCK_FP8), "h100", memory_utilization=0.95)
    assert answer.gpu_memory.kv_gb == pytest.approx(856 * 49 * 2**20 / 1e9, rel=0.05)


LLAMA_2 = grouped("llama", 4096, 32, 32, 32, 11008, 32000)


@pytest.mark.parametrize(
    ("keys", "method", "gpus", "tokens", "software", "gib"),
    [
        ("qwen2.5-7b", "full", 4, 16384, "tuned", 43),
        ("qwen2.5-7b", "full", 4, 8192, "default", 54),
        (LLAMA_2, "qlora", 1, 32768, "tuned", 16),
        (LLAMA_2, "qlora", 1, 8192, "tuned", 8),
    ],
)
def test_tuned_fine_tuning_does_not_hold_the_whole_logits(keys, method, gpus, tokens, software, gib):
    job = {"kind": "fine_tuning", "method": method, "sequence_tokens": tokens, "software": software}
    answer = predicted(keys, "h100", gpus=gpus, **job)
    assert answer.memory_gb_per_gpu == pytest.approx(gib * 2**30 / 1e9, rel=0.2)


def test_a_request_takes_the_files_beside_a_config():
    def answer(**files):
        request = {"model": {"config": DEEPSEEK, **files}, "gpu": "b300", "tensor_parallel": 8}
        return predict(parse(PredictRequest, request), starter_catalog())

    assert answer(quant_config={"quantization": {"quant_algo": "NVFP4"}}).precision == "fp4"
    assert answer(total_size=413 * 10**9).weights_gb == pytest.approx(413, rel=0.001)
    with pytest.raises(RequestError, match=r"model\.total_size"):
        answer(total_size=413)
