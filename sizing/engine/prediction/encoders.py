"""Encoders (embeddings, rerankers, classifiers): one pass a request, bound by compute.

Nothing at hand measures them, so these figures rest on the data sheet and an assumed share of it.
"""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.hardware import arithmetic, capacity_gb
from sizing.engine.values import Precision, Software

UNMEASURED = "No encoder was measured: the speed rests on the GPU's data sheet."
# Live at once for each token: the residual, Q, K, V and a feed-forward four times as wide, twice.
_ACTIVATION_WIDTHS = 16


class Encoder:
    """One GPU running full batches."""

    def __init__(
        self,
        model: AiModel,
        gpu: Gpu,
        constants: PredictionConstants,
        *,
        precision: Precision,
        software: Software,
        input_tokens: float,
    ) -> None:
        assumed, serving = constants.assumed, constants.serving
        tokens = max(1, input_tokens)
        self.batch = max(1, int(assumed.encoder_batch_tokens / tokens))
        request_ms = _request_ms(model, gpu, precision, tokens) / assumed.encoder_peak_share
        self.latency_ms = (
            self.batch * (request_ms + serving.request_us / 1e3) + model.layers * serving.layer_us / 1e3
        )
        if software == "default":
            self.latency_ms *= serving.default_slowdown
        self.requests_per_s = 1e3 * self.batch / self.latency_ms

        value_bytes = 4 if precision == "fp32" else 2
        activation_bytes = self.batch * tokens * _ACTIVATION_WIDTHS * model.hidden_size * value_bytes
        self.weights_gb = weigh(model, precision).total_gb
        self.memory_gb = self.weights_gb + activation_bytes / 1e9 + constants.memory.base_gb
        self.capacity_gb = capacity_gb(gpu, constants.memory)


def _request_ms(model: AiModel, gpu: Gpu, precision: Precision, tokens: float) -> float:
    """At the peak rate. Matrices this small gain little below 8 bits, so FP4 counts as FP8."""
    _, tflops = arithmetic(gpu, "fp8" if precision == "fp4" else precision)
    matrix_gflop = 2 * (model.active_params_b - model.embedding_params_b)
    attention_gflop = 4 * tokens * model.layers * model.attention_heads * model.head_dim / 1e9
    attention_tflops = min(tflops, gpu.bf16_tflops)
    return tokens * (matrix_gflop / tflops + attention_gflop / attention_tflops)
