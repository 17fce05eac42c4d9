"""Published runs, predicted afresh. Each is from the middle of one publisher's sweep of loads.

The figures are SemiAnalysis InferenceX's, but for those marked as NVIDIA's, CloudRift's or ROCm/ATOM's.
"""

from statistics import median

import pytest

FIELDS = ("gpu", "precision", "kv_precision", "tensor_parallel", "input_tokens", "output_tokens")
SPECULATIVE = {"speculative": True}
STOCK = {"software": "default"}


def split(width, gpus, prefill_gpus):
    return {"expert_parallel": width, "dp_attention": True, "gpus": gpus, "prefill_gpus": prefill_gpus}


# The model, FIELDS, requests at once, any other fields, and the measured ms between tokens.
RUNS = [
    ("llama-3.1-8b", ("h100", "bf16", "bf16", 8, 4096, 256), 32, {}, 7.173),  # NVIDIA
    ("llama-3.3-70b", ("b200", "fp8", "fp8", 4, 7373, 922), 32, {}, 17.226),
    ("llama-3.3-70b", ("h200", "fp8", "fp8", 2, 7373, 922), 32, {}, 46.066),
    ("gpt-oss-120b", ("h200", "fp4", "bf16", 1, 7373, 922), 32, {}, 24.802),
    ("minimax-m2.7", ("b300", "fp4", "fp8", 2, 7373, 922), 64, {}, 23.646),
    ("minimax-m2.7", ("h100", "fp8", "bf16", 4, 7373, 922), 32, {}, 29.343),
    ("kimi-k2", ("b200", "int4", "bf16", 8, 7373, 922), 32, {}, 29.679),
    ("deepseek-r1", ("b200", "fp4", "fp8", 8, 922, 7373), 64, {}, 16.938),
    ("deepseek-r1", ("h200", "fp8", "fp8", 8, 7373, 922), 32, {}, 35.796),
    ("deepseek-r1", ("h200", "fp8", "fp8", 8, 7373, 922), 32, SPECULATIVE, 27.971),
    ("deepseek-r1", ("mi355x", "fp8", "fp8", 8, 922, 922), 64, {}, 21.6),  # ROCm/ATOM
    ("deepseek-r1", ("mi355x", "fp8", "fp8", 8, 922, 922), 64, SPECULATIVE, 17.16),  # ROCm/ATOM
    ("glm-5.2", ("mi355x", "fp8", "fp8", 4, 922, 922), 64, {}, 38.4),  # ROCm/ATOM
    ("deepseek-r1", ("gb200", "fp4", "fp8", 16, 922, 922), 2048, split(16, 24, 8), 25.009),
    ("deepseek-r1", ("b200", "fp4", "fp8", 8, 7373, 922), 1606, split(8, 24, 16), 38.179),
    ("glm-4.5", ("h200", "fp8", "fp8", 8, 8000, 8000), 256, STOCK, 77.46),  # CloudRift
    ("minimax-m2.7", ("h200", "fp8", "bf16", 8, 1024, 128), 48, STOCK | {"expert_parallel": 8}, 24.286),
]


def predicted(ask, model, setup, at_once, more):
    fields = dict(zip(FIELDS, setup, strict=True)) | {"software": "tuned"} | more
    return ask(model, concurrent_requests=at_once, **fields)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run[0]}-{run[1][0]}")
def test_each_is_predicted_to_a_fifth_and_kept_the_promise(ask, run):
    answer = predicted(ask, *run[:-1])
    assert answer.itl_ms == pytest.approx(run[-1], rel=0.2)
    assert run[-1] <= answer.itl_promised_ms


def test_together_they_are_predicted_without_bias(ask):
    assert median(predicted(ask, *run[:-1]).itl_ms / run[-1] for run in RUNS) == pytest.approx(1, abs=0.08)
