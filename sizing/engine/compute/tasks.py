"""A task is one workload with its defaults filled in, before any GPU is chosen for it.

Each kind of work subclasses `Task` and overrides what differs, so later stages never ask which kind it is.
"""

import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.records import lazy, record
from sizing.engine.common.words import maybe, number, say
from sizing.engine.compute.memory import planning_gb, weights_gb
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.notes import Input, said
from sizing.engine.models.shape import AiModel
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import WorkKind
from sizing.engine.values import BYTES_PER_VALUE, Precision, Software


@record(kw_only=True)
class Task(ABC):
    serves: ClassVar[bool] = False  # it answers requests, and so idles between its peaks
    trains: ClassVar[bool] = False
    storage_unknown: ClassVar[bool] = False  # no rule says what it reads and writes

    kind: WorkKind
    label: str
    share: float | None

    @property
    def is_flexible(self) -> bool:
        """Whether nothing but a share, or what a stated count leaves, gives it more than its fewest GPUs."""
        return False

    @property
    def fills_budget(self) -> bool:
        """Whether nothing says how much of it there is, so that it takes all that a budget buys."""
        return False

    @property
    def average_load(self) -> float:
        """As a share of its peak."""
        return 1

    @property
    def needs_fp64(self) -> bool:
        return False

    @property
    @abstractmethod
    def purpose(self) -> str:
        """What it does, to follow "to" in the summary."""

    @abstractmethod
    def grown(self, factor: float) -> Self:
        """The same work with this many times the load."""

    @abstractmethod
    def answers(self) -> dict[str, str | None]:
        """How it was understood, by label. A value of None is left out."""

    def asked(self) -> tuple[Input, ...]:
        return said(self.answers() | {"Share": f"{number(self.share * 100)}%" if self.share else None})

    def figures(self, c: Conventions) -> dict[str, Any]:
        """The fields of its `WorkloadResult` that hold on any GPU."""
        return {"kind": self.kind, "label": self.label, "asked": self.asked()}

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        """The ways to ask less of this GPU, each as the fields of the workload to change."""
        return {}

    def format_fault(self, gpu: Gpu) -> str:
        """Why its checkpoint does not run on this GPU at all; empty if it does."""
        return ""

    def checkpoint_gb(self, c: Conventions) -> float:
        return 0

    def dataset_tb(self, c: Conventions) -> float:
        """What its data takes, where no dataset is stated."""
        return 0

    def read_fraction(self, c: Conventions) -> float:
        """What each of its GPUs reads from shared storage, against a training GPU."""
        return 0

    @lazy
    def stored_model(self) -> tuple[str, str, float]:
        """Its name, its precision and its GB."""
        return "", "", 0

    @property
    def served_weights_gb(self) -> float:
        """What each of its servers loads from storage when it starts."""
        return 0


@record(kw_only=True)
class ModelTask(Task):
    model: AiModel
    precision: Precision
    software: Software
    measured_tokens_per_s_per_gpu: float | None
    measured_on: str | None

    @property
    @abstractmethod
    def longest_tokens(self) -> int:
        """The most that the model holds in its context at once."""

    @lazy
    def stored_model(self) -> tuple[str, str, float]:
        return self.model.name, self.precision, weights_gb(self.model.params_b, self.precision)

    @property
    def model_name(self) -> str:
        """As it stands inside a sentence."""
        return re.sub(r"^(A typical|Your) ", lambda start: start[0].lower(), self.model.name)

    def measured(self, gpu_sku: str) -> float | None:
        """The customer's own tokens a second a GPU, if it was taken on this one."""
        return self.measured_tokens_per_s_per_gpu if self.measured_on == gpu_sku else None

    def planning_gb(self, c: Conventions) -> float:
        return planning_gb(self.model.params_b, self.precision, c)

    def lower_precision(self, gpu: Gpu) -> Precision | None:
        steps: dict[float, Precision] = {4: "bf16", 2: "fp8", 1: "fp4" if gpu.fp4_tflops else "int4"}
        return steps.get(BYTES_PER_VALUE[self.precision])

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        return {"tuned_software": {"software": "tuned"}} if self.software == "default" else {}

    def answers(self) -> dict[str, str | None]:
        model = self.model
        active = f", {number(round(model.active_params_b, 1))} active" if model.experts else ""
        return {
            "Model": model.name,
            "Parameters": f"{number(float(f'{model.params_b:.3g}'))} billion{active}",
            "Precision": say(self.precision),
            "Software": say(self.software),
            "Measured": maybe(self.measured_tokens_per_s_per_gpu, "tokens a second a GPU"),
        }

    def figures(self, c: Conventions) -> dict[str, Any]:
        return super().figures(c) | {
            "params_b": self.model.params_b,
            "precision": self.precision,
            "model_memory_gb": self.planning_gb(c),
        }
