"""A training or fine-tuning job: its speed, and the memory it takes on each GPU."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.constants import PredictionConstants, TrainingConstants, TrainingMemoryConstants
from sizing.engine.prediction.coverage import training_gaps
from sizing.engine.prediction.hardware import arithmetic, capacity_gb, reached_share
from sizing.engine.values import Method, Precision, Software

# Mixed precision with Adam: 16-bit weight and gradient, 32-bit master weight and two moments.
TRAINED_BYTES = 16
# A token and hidden value, in the one layer that is being recomputed: 34 bytes of activations
# (Korthikanti et al., 2022) and as much again for their gradients.
_LIVE_LAYER_BYTES = 68


class Job:
    def __init__(
        self,
        model: AiModel,
        gpu: Gpu,
        constants: PredictionConstants,
        *,
        method: Method,
        precision: Precision,
        software: Software,
        sequence_tokens: int,
        sequences_per_gpu: int = 1,
        adapter_fraction: float,
    ) -> None:
        self._gpu, self._constants, self._sequence_tokens = gpu, constants, sequence_tokens
        token_ms = _token_ms(model, gpu, constants.training, method, precision, software, sequence_tokens)
        self.tokens_per_s_per_gpu = 1e3 / token_ms
        self.speed_range = constants.spread(software).training_range
        self.whole_run_factor = constants.assumed.whole_run_factor
        self.capacity_gb = capacity_gb(gpu, constants.memory)

        fit = constants.training_memory
        state_factor = fit.state_factor if software == "default" else 1
        self._state_gb = state_factor * _state_gb(model, method, precision, adapter_fraction)
        token_bytes = _activation_bytes(model, fit, method, software)
        self._activations_gb = sequence_tokens * sequences_per_gpu * token_bytes / 1e9

    def memory_gb(self, gpus: int, sequence_shards: int = 1) -> float:
        """The best estimate for one GPU, with the state sharded over all `gpus`."""
        base_gb = self._constants.training_memory.base_gb
        return self._state_gb / gpus + base_gb + self._activations_gb / sequence_shards

    def planned_memory_gb(self, gpus: int, sequence_shards: int = 1) -> float:
        """With a margin, since running out of memory stops a job outright."""
        assumed = self._constants.assumed
        return (
            assumed.job_memory_margin * self.memory_gb(gpus, sequence_shards) + assumed.job_memory_margin_gb
        )

    def fits(self, gpus: int, sequence_shards: int = 1) -> bool:
        return self.planned_memory_gb(gpus, sequence_shards) <= self.capacity_gb

    def unmeasured(self, gpus: int = 1) -> list[str]:
        return training_gaps(self._gpu, self._constants.measured, self._sequence_tokens, gpus)


def _state_gb(model: AiModel, method: Method, precision: Precision, adapter_fraction: float) -> float:
    if method == "full":
        return TRAINED_BYTES * model.params_b
    # FP8 and FP4 speed up the arithmetic, but frameworks keep the frozen weights at 16 bits.
    frozen: Precision = "int4" if method == "qlora" else "bf16" if precision in ("fp8", "fp4") else precision
    return weigh(model, frozen).total_gb + TRAINED_BYTES * adapter_fraction * model.params_b


def _activation_bytes(
    model: AiModel, fit: TrainingMemoryConstants, method: Method, software: Software
) -> float:
    """A token. Activations are recomputed, so a layer keeps only its input.

    Stock frameworks peak at the loss, holding the logits of every token. Tuned ones compute it in
    chunks, and so peak inside a layer; under QLoRA they also move the layers' inputs to the host.
    """
    inputs_bytes = fit.layer_bytes * model.hidden_size * model.layers
    if software == "default":
        return inputs_bytes + (0 if model.is_encoder else fit.loss_bytes * model.vocab)
    return _LIVE_LAYER_BYTES * model.hidden_size + (0 if method == "qlora" else inputs_bytes)


def _token_ms(
    model: AiModel,
    gpu: Gpu,
    fit: TrainingConstants,
    method: Method,
    precision: Precision,
    software: Software,
    sequence_tokens: int,
) -> float:
    """Six operations a parameter, or four where frozen weights need no gradient, and attention."""
    stock = software == "default"
    matrix_gflop = (6 if method == "full" else 4) * _weighted_params_b(model, fit)
    if precision in ("fp8", "fp4") and gpu.fp8_tflops:
        matrix_gflop /= fit.fp8_speedup  # FP4 has measured no faster than FP8
    windowed = min(sequence_tokens, 2 * model.sliding_window)
    attended = model.full_layers * sequence_tokens + model.sliding_layers * windowed
    attention_gflop = (
        (12 if model.is_encoder else 6) * attended * model.attention_heads * model.head_dim / 1e9
    )
    gflop = matrix_gflop + attention_gflop * (fit.default_attention_slowdown if stock else 1)

    slowdown = fit.qlora_slowdown if method == "qlora" else 1.0
    # Mixtures have measured no slower on stock software than on tuned.
    if stock and not model.experts:
        slowdown *= fit.default_dense_slowdown
    if stock and method != "full":
        slowdown *= fit.default_adapter_slowdown
    peak_tflops = arithmetic(gpu, "fp32" if precision == "fp32" else "bf16")[1]
    return gflop * slowdown / (peak_tflops * reached_share(gpu, fit.peak_share, fit.peak_exponent))


def _weighted_params_b(model: AiModel, fit: TrainingConstants) -> float:
    """The parameters that a token multiplies by, weighted for how poorly narrow matrices run."""
    shares_matrix = model.tied_embeddings and not model.is_encoder
    looked_up_b = 0 if shares_matrix else model.embedding_params_b / (1 if model.is_encoder else 2)
    params_b = (model.active_params_b - looked_up_b) * (1 + fit.hidden_size_penalty / model.hidden_size)
    if not model.experts:
        return params_b
    routed_b = model.expert_params_b * model.experts_per_token / model.experts
    return params_b * fit.mixture_slowdown + routed_b * fit.expert_width_penalty / model.expert_width
