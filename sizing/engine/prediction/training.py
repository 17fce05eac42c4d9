"""A training or fine-tuning job: its speed, and the memory it takes on each GPU."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.coverage import training_gaps
from sizing.engine.prediction.hardware import arithmetic, capacity_gb
from sizing.engine.values import Method, Precision, Software

# Mixed precision with Adam: 16-bit weight and gradient, 32-bit master weight and two moments.
TRAINED_BYTES = 16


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
        fit = constants.training
        kind, tflops = arithmetic(gpu, precision)
        rate = tflops if kind == "bf16" else float(gpu.bf16_tflops) * fit.fp8_speedup
        rate *= fit.pcie_peak_share if gpu.interconnect == "pcie" else fit.peak_share
        rate *= fit.mixture_factor if model.experts else 1
        if software == "default":
            rate *= fit.default_factor * (1 if method == "full" else fit.default_adapter_factor)
        attention = sequence_tokens * model.full_layers * model.attention_heads * model.head_dim
        gflop = (6 if method == "full" else 4) * model.active_params_b + 6 * attention / 1e9
        self.tokens_per_s_per_gpu = 1e3 * rate / gflop
        self.speed_range = constants.spread(software).training_range
        self.whole_run_factor = fit.whole_run_factor
        self.capacity_gb = capacity_gb(gpu, constants.memory)
        if method == "full":
            self._state_gb = TRAINED_BYTES * model.params_b
        else:
            frozen_gb = weigh(model, "int4" if method == "qlora" else "bf16").total_gb
            self._state_gb = frozen_gb + TRAINED_BYTES * float(adapter_fraction) * model.params_b
        token_bytes = fit.layer_bytes * model.hidden_size * model.layers + fit.loss_bytes * model.vocab
        self._activations_gb = sequence_tokens * sequences_per_gpu * token_bytes / 1e9

    def memory_gb(self, gpus: int, sequence_shards: int = 1) -> float:
        """The best estimate for one GPU, with the state sharded over all `gpus`."""
        fit = self._constants.training
        state_gb = fit.state_factor * self._state_gb / gpus
        return state_gb + fit.base_gb + self._activations_gb / sequence_shards

    def planned_memory_gb(self, gpus: int, sequence_shards: int = 1) -> float:
        """With the margin that covered every measured run."""
        fit = self._constants.training
        return fit.memory_margin * self.memory_gb(gpus, sequence_shards) + fit.memory_margin_gb

    def fits(self, gpus: int, sequence_shards: int = 1) -> bool:
        return self.planned_memory_gb(gpus, sequence_shards) <= self.capacity_gb

    def unmeasured(self, gpus: int = 1) -> list[str]:
        return training_gaps(self._gpu, self._constants.measured, self._sequence_tokens, gpus)
