"""A training or fine-tuning job: its speed, and the memory it takes on each GPU."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.constants import PredictionConstants, TrainingConstants, TrainingMemoryConstants
from sizing.engine.prediction.coverage import training_gaps
from sizing.engine.prediction.hardware import arithmetic, capacity_gb, reached_share
from sizing.engine.prediction.reinforcement import Rollouts, Step, reinforcement_step
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.prediction.whole_runs import ANY_GPUS, JOB_FIT, Allowance, JobFit, Pace, hours_a_billion
from sizing.engine.values import Method, Objective, Precision, Software

# Mixed precision with Adam: 16-bit weight and gradient, 32-bit master weight and two moments.
TRAINED_BYTES = 16
# A token and hidden value, in the one layer that is being recomputed: 34 bytes of activations
# (Korthikanti et al., 2022) and as much again for their gradients.
_LIVE_LAYER_BYTES = 68
# With the optimizer in host RAM, gradients go there as they are computed, and only 16-bit weights stay.
_OFFLOADED_GPU_BYTES, _OFFLOADED_HOST_BYTES = 2, 24
OFFLOAD_SLOWDOWN = 2.2  # measured at 7B on 8 cards
# Forward passes beside the training one: a frozen copy's, and for reinforcement also the policy's own.
_SCORING_PASSES: dict[Objective, int] = {"supervised": 0, "preference": 1, "reinforcement": 2}

# No training run on ROCm is in the fit. The best measured BF16 multiply reaches 51 to 62% of an Instinct's
# peak, against 78 to 80% on an H100, H200 or B200.
ROCM_SHARE = 0.7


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
        objective: Objective = "supervised",
        rollouts: Rollouts | None = None,
        offload: bool = False,
        measured_tokens_per_s: float | None = None,
        job_fit: JobFit = JOB_FIT,
    ) -> None:
        """`rollouts` go with reinforcement. A measured speed, of one GPU, replaces the predicted one."""
        self._gpu, self._constants, self._sequence_tokens = gpu, constants, sequence_tokens
        self._objective, self._offload = objective, offload
        self.capacity_gb = capacity_gb(gpu, constants.memory)
        self.host_ram_gb = _OFFLOADED_HOST_BYTES * model.params_b if offload else 0

        fit = constants.training_memory
        state_gb = _state_gb(model, method, precision, adapter_fraction)
        if offload:
            state_gb = _OFFLOADED_GPU_BYTES * model.params_b
        if objective != "supervised" and method == "full":
            state_gb += weigh(model, "bf16").total_gb  # the frozen copy; an adapter is just switched off
        self._state_gb = state_gb * (fit.state_factor if software == "default" else 1)
        tokens = sequence_tokens * sequences_per_gpu * (2 if objective == "preference" else 1)
        self._activations_gb = tokens * _activation_bytes(model, fit, method, software) / 1e9

        def token_ms(software: Software) -> float:
            length = rollouts.sequence_tokens if rollouts else sequence_tokens
            plain_ms = _token_ms(model, gpu, constants.training, method, precision, software, length)
            passes = 3 if method == "full" else 2  # the backward one counts twice, or once for an adapter
            return plain_ms * (1 + _SCORING_PASSES[objective] / passes) * (OFFLOAD_SLOWDOWN if offload else 1)

        self.step: Step | None = None
        self.pace = Pace(hours_a_billion(1e3 / token_ms(software)))
        self.speed_range = constants.spread(software).training_range
        self.allowance = job_fit.allowance(software)
        self.fewest_gpus, self.most_gpus = 1, ANY_GPUS
        if rollouts:
            generated: Precision = (
                "int4" if method == "qlora" else "bf16" if precision == "fp32" else precision
            )
            step = reinforcement_step(
                model,
                gpu,
                constants,
                job_fit.reinforcement,
                rollouts,
                generated,
                software,
                token_ms(software),
            )
            self.fewest_gpus = step.fewest_gpus
            if not measured_tokens_per_s:
                self.step, self.pace, self.most_gpus = step, step.pace, step.most_gpus
            self.speed_range, self.allowance = job_fit.reinforcement.speed_range, job_fit.default
        elif software == "tuned":
            # Tuning gains some models little, and a tuned run is never promised later than a stock one.
            factor = min(
                self.allowance.factor, job_fit.default.factor * token_ms("default") / token_ms("tuned")
            )
            self.allowance = self.allowance.model_copy(update={"factor": factor})
        if measured_tokens_per_s:
            self.pace, self.allowance = Pace(hours_a_billion(measured_tokens_per_s)), measured_allowance()

    def tokens_per_s_per_gpu(self, gpus: int = 1) -> float:
        return hours_a_billion(self.pace.hours(min(gpus, self.most_gpus))) / gpus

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
        return gpus >= self.fewest_gpus and self.planned_memory_gb(gpus, sequence_shards) <= self.capacity_gb

    def unmeasured(self, gpus: int = 1) -> list[str]:
        gaps = training_gaps(self._gpu, self._constants.measured, self._sequence_tokens, gpus)
        if self._objective == "preference":
            gaps.append("Preference tuning is worked out from its arithmetic: no run of it was measured.")
        if self.step:
            gaps.append(
                "Reinforcement rests on few published runs, all synchronous GRPO. Time spent in tools, "
                "judges or a reward model is not counted."
            )
        if self._offload:
            gaps.append("Offloading was measured on few runs, and depends on the host's CPUs and RAM.")
        return gaps


def measured_allowance() -> Allowance:
    """With the speed known, the margin loses the part that covers a wrong prediction of it."""
    usual = JOB_FIT.default
    margin = max(1, usual.margin * FITTED.default.training_range[0])
    return Allowance(factor=usual.factor, margin=round(margin, 2), fast_end=1 / usual.factor)


def stated_hours_allowance(*, is_carried: bool) -> Allowance:
    """GPU-hours are those of a whole run already. Carried to another card, they are a prediction again."""
    if is_carried:
        return Allowance(factor=1, margin=JOB_FIT.default.margin, fast_end=FITTED.default.training_range[0])
    return Allowance(factor=1, margin=measured_allowance().margin, fast_end=1)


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
    return gflop * slowdown / training_tflops(gpu, fit, "fp32" if precision == "fp32" else "bf16")


def training_tflops(gpu: Gpu, fit: TrainingConstants, precision: Precision = "bf16") -> float:
    """What tuned training of a dense model reaches."""
    share = reached_share(gpu, fit.peak_share, fit.peak_exponent)
    return arithmetic(gpu, precision)[1] * share * (ROCM_SHARE if gpu.software_stack == "rocm" else 1)


def _weighted_params_b(model: AiModel, fit: TrainingConstants) -> float:
    """The parameters that a token multiplies by, weighted for how poorly narrow matrices run."""
    shares_matrix = model.tied_embeddings and not model.is_encoder
    looked_up_b = 0 if shares_matrix else model.embedding_params_b / (1 if model.is_encoder else 2)
    params_b = (model.active_params_b - looked_up_b) * (1 + fit.hidden_size_penalty / model.hidden_size)
    if not model.experts:
        return params_b
    routed_b = model.expert_params_b * model.experts_per_token / model.experts
    return params_b * fit.mixture_slowdown + routed_b * fit.expert_width_penalty / model.expert_width
