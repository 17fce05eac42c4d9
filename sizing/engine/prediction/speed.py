"""How long a replica's decode steps and prefills take."""

from math import hypot, log2

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.cache import Cache
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import Weights
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.hardware import arithmetic
from sizing.engine.values import Precision, Software


class Speed:
    def __init__(
        self,
        model: AiModel,
        gpu: Gpu,
        fit: ServingConstants,
        weights: Weights,
        cache: Cache,
        precision: Precision,
        software: Software,
        width: int,
        input_tokens: float,
        output_tokens: float,
    ) -> None:
        mixture = bool(model.experts)
        ms_per_gb = 1e3 / (float(gpu.memory_bandwidth_gb_s) * fit.bandwidth_share)
        kind, tflops = arithmetic(gpu, precision)
        share = {"fp4": fit.fp4_share, "fp8": fit.fp8_share}.get(kind, fit.bf16_share)
        used = model.experts_per_token / model.experts if mixture else 0.0
        extra_b = model.expert_params_b * used * fit.expert_width_penalty / (model.expert_width or 1)
        self._token_ms = 2 * (model.active_params_b + extra_b) / (tflops * share * width)
        self._dense_ms = (weights.dense_gb + weights.embeddings_gb / 2) * ms_per_gb / width
        self._experts_ms = weights.experts_gb * ms_per_gb / width
        self._idle = 1 - used
        link_gb = 8 * model.layers * model.hidden_size * (width - 1) / width / 1e9
        link_ms = link_gb * 1e3 / (float(gpu.link_gb_s) * fit.link_share)
        context = input_tokens + output_tokens / 2
        self._request_ms = cache.request_bytes(context) / 1e9 * ms_per_gb + link_ms + fit.request_us / 1e3
        doubling_us = fit.doubling_layer_us + fit.pcie_layer_us * (gpu.interconnect == "pcie")
        layer_us = fit.layer_us + fit.expert_layer_us * mixture + doubling_us * log2(width)
        self._fixed_ms = model.layers * (layer_us + fit.mla_layer_us * bool(model.mla_latent_dim)) / 1e3
        attention = 2 * input_tokens * model.full_layers * model.attention_heads * model.head_dim
        attention_ms = attention / 1e9 / (float(gpu.bf16_tflops) * fit.bf16_share * width)
        self._prefill_ms = input_tokens * (self._token_ms + link_ms + attention_ms)
        self._first_ms = fit.first_token_floor_ms + max(
            self._prefill_ms, model.layers * fit.prefill_layer_ms * (1 + mixture)
        )
        self._ahead = fit.prefills_ahead_share
        self._output_tokens = output_tokens
        stock = fit.default_mixture_slowdown if mixture else fit.default_dense_slowdown
        self._slowdown = stock if software == "default" else 1.0

    def latencies_ms(self, batch: float) -> tuple[float, float]:
        read_ms = self._dense_ms + self._experts_ms * (1 - self._idle**batch)
        step_ms = hypot(read_ms, batch * self._token_ms) + batch * self._request_ms + self._fixed_ms
        others_ms = (batch - 1) * self._prefill_ms
        return (
            (self._first_ms + self._ahead * others_ms) * self._slowdown,
            (step_ms + others_ms / self._output_tokens) * self._slowdown,
        )
