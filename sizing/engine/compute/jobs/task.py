"""A training or fine-tuning workload, completed from the catalog's defaults."""

from dataclasses import replace
from functools import partial
from typing import Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact
from sizing.engine.common.records import record
from sizing.engine.common.words import maybe, say
from sizing.engine.compute.jobs.timed import TimedTask, schedule_fields
from sizing.engine.compute.model_choice import model_fields
from sizing.engine.compute.tasks import ModelTask
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.reinforcement import Rollouts
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import Training
from sizing.engine.values import Method, Objective

_OBJECTIVES = {"preference": "preference tuning (DPO)", "reinforcement": "reinforcement learning (GRPO)"}


@record(kw_only=True)
class JobTask(TimedTask, ModelTask):
    method: Method
    objective: Objective
    rollouts: Rollouts | None  # for reinforcement
    offload: bool
    tokens_b: float | None
    sequence_tokens: int
    sequences_per_gpu: int
    adapter_fraction: float
    load_factor: float = 1  # at the horizon, for training that has no tokens to multiply

    @property
    def amount(self) -> float | None:
        return self.tokens_b

    @property
    def subject(self) -> str:
        return self.model_name

    @property
    def longest_tokens(self) -> int:
        return self.sequence_tokens

    @property
    def trained_b(self) -> float:
        """The parameters that change: for LoRA and QLoRA, the adapter alone."""
        return self.model.params_b * (1 if self.method == "full" else self.adapter_fraction)

    @property
    def may_offload(self) -> bool:
        return self.method == "full" and not self.offload

    def grown(self, factor: float) -> Self:
        if self.fills_budget:
            return replace(self, load_factor=self.load_factor * factor)
        return replace(self, tokens_b=self.tokens_b and self.tokens_b * factor)

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        ways = super().lighter(gpu)
        if self.days and self.method == "full" and (lower := self.lower_precision(gpu)) in ("bf16", "fp8"):
            ways["lower_precision"] = {"precision": lower}
        return ways

    def checkpoint_gb(self, c: Conventions) -> float:
        return exact(self.trained_b * c.checkpoint_bytes)

    def dataset_tb(self, c: Conventions) -> float:
        """Reinforcement keeps only its prompts: the model writes the rest."""
        kept = self.rollouts.prompt_tokens / self.rollouts.sequence_tokens if self.rollouts else 1
        return (self.tokens_b or 0) * kept * c.token_bytes / 1000

    def answers(self) -> dict[str, str | None]:
        answers = super().answers() | {
            "Objective": _OBJECTIVES.get(self.objective),
            "Method": "all weights" if self.method == "full" else say(self.method),
            "Optimizer": "in host RAM" if self.offload else None,
            "Tokens": maybe(self.tokens_b, "billion"),
            **self.schedule_answers(),
        }
        if not (rollouts := self.rollouts):
            return answers | {"Sequence": say(self.sequence_tokens, "tokens")}
        return answers | {
            "Steps": maybe(self.tokens_b and round(self.tokens_b * 1e9 / rollouts.step_tokens)),
            "Responses a step": say(rollouts.sequences),
            "Prompt": say(rollouts.prompt_tokens, "tokens"),
            "Response": say(rollouts.response_tokens, "tokens"),
        }


def resolve_job(
    work: Training, catalog: Catalog, trace: Trace, path: str = "", platform: str | None = None
) -> JobTask:
    c, fields = catalog.sizing, model_fields(work, catalog, path, platform)
    label, model = fields["label"], fields["model"]
    given = partial(trace.field_of, work, path, label)
    method: Method = given("method", "lora" if work.kind == "fine_tuning" else "full", "training method")
    if method != "full":
        trace.assume("", f"{label}: adapter size", f"{c.adapter_fraction * 100:g}% of the parameters")
    rollouts, tokens_b, usual_tokens = None, work.tokens_b, min(c.sequence_tokens, model.max_context)
    if work.objective == "reinforcement":
        rollouts = Rollouts(
            given("prompt_tokens", c.rollout_prompt_tokens, "prompt length", "tokens"),
            given("response_tokens", c.rollout_response_tokens, "response length", "tokens"),
            given("sequences_per_step", c.rollouts_per_step, "responses a step"),
        )
        tokens_b = work.steps * rollouts.step_tokens / 1e9 if work.steps else tokens_b
        usual_tokens = max(rollouts.sequence_tokens, min(rollouts.longest_tokens, model.max_context))
    return JobTask(
        **fields,
        **schedule_fields(work),
        kind=work.kind,
        precision=given("precision", "bf16", "training precision"),
        software=given("software", "default", "training software"),
        method=method,
        objective=work.objective or "supervised",
        rollouts=rollouts,
        offload=work.offload and method == "full",  # an adapter's optimizer is too small to be worth moving
        tokens_b=tokens_b,
        sequence_tokens=given(
            "sequence_tokens", usual_tokens, "longest sequence" if rollouts else "sequence length", "tokens"
        ),
        sequences_per_gpu=given("sequences_per_gpu", 1, "sequences a GPU"),
        adapter_fraction=c.adapter_fraction,
    )
