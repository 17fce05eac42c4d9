"""A training or fine-tuning workload, completed from the catalog's defaults."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact
from sizing.engine.common.words import maybe, number, say
from sizing.engine.compute.model_choice import model_fields
from sizing.engine.compute.tasks import ModelTask
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import Training
from sizing.engine.values import Method


@dataclass(frozen=True, kw_only=True)
class JobTask(ModelTask):
    trains: ClassVar[bool] = True

    method: Method
    tokens_b: float | None
    days: float | None
    sequence_tokens: int
    sequences_per_gpu: int
    adapter_fraction: float

    @property
    def is_fine_tuning(self) -> bool:
        return self.kind == "fine_tuning"

    @property
    def is_flexible(self) -> bool:
        return not self.days

    @property
    def longest_tokens(self) -> int:
        return self.sequence_tokens

    @property
    def trained_b(self) -> float:
        """The parameters that change: for LoRA and QLoRA, the adapter alone."""
        return self.model.params_b * (1 if self.method == "full" else self.adapter_fraction)

    @property
    def title(self) -> str:
        """To start a sentence."""
        return f"{'Fine-tuning' if self.is_fine_tuning else 'Training'} {self.label}"

    @property
    def purpose(self) -> str:
        deadline = f" in {number(self.days)} day{'' if self.days == 1 else 's'}" if self.days else ""
        return f"{'fine-tune' if self.is_fine_tuning else 'train'} {self.model_name}{deadline}"

    def grown(self, factor: float) -> Self:
        return replace(self, tokens_b=self.tokens_b and self.tokens_b * factor)

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        ways = super().lighter(gpu)
        if self.days:
            ways["longer_deadline"] = {"days": 2 * self.days}
            if self.method == "full" and (lower := self.lower_precision(gpu)) in ("bf16", "fp8"):
                ways["lower_precision"] = {"precision": lower}
        return ways

    def checkpoint_gb(self, c: Conventions) -> float:
        return exact(self.trained_b * c.checkpoint_bytes)

    def read_fraction(self, c: Conventions) -> float:
        return c.fine_tuning_read_fraction if self.is_fine_tuning else 1

    def answers(self) -> dict[str, str | None]:
        return super().answers() | {
            "Method": "all weights" if self.method == "full" else say(self.method),
            "Tokens": maybe(self.tokens_b, "billion"),
            "Deadline": maybe(self.days, "days"),
            "Sequence": say(self.sequence_tokens, "tokens"),
        }


def resolve_job(
    work: Training, catalog: Catalog, trace: Trace, path: str = "", platform: str | None = None
) -> JobTask:
    c, fields = catalog.sizing, model_fields(work, catalog, path, platform)
    is_fine_tuning = work.kind == "fine_tuning"
    label, model = fields["label"], fields["model"]
    given = partial(trace.field_of, work, path, label)
    method: Method = given("method", "lora" if is_fine_tuning else "full", "training method")
    if method != "full":
        trace.assume("", f"{label}: adapter size", f"{c.adapter_fraction * 100:g}% of the parameters")
    return JobTask(
        **fields,
        kind=work.kind,
        precision=given("precision", "bf16", "training precision"),
        software=given("software", "default", "training software"),
        method=method,
        tokens_b=work.tokens_b,
        days=work.days,
        sequence_tokens=given(
            "sequence_tokens", min(c.sequence_tokens, model.max_context), "sequence length", "tokens"
        ),
        sequences_per_gpu=given("sequences_per_gpu", 1, "sequences a GPU"),
        adapter_fraction=c.adapter_fraction,
    )
