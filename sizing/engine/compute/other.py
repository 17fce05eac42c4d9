"""Work that is no language model, sized from its memory, its demand and what one GPU delivers."""

from dataclasses import replace
from typing import Any, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.records import record
from sizing.engine.common.words import maybe, number, say
from sizing.engine.compute.memory import gpus_to_hold
from sizing.engine.compute.plans import Cards, Plan
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import Other

_UNNAMED = "Other work"
# Speech, image and desktop work seldom needs more, and every server's card holds it.
USUAL_MEMORY_GB = 16


@record(kw_only=True)
class OtherTask(Task):
    memory_gb: float
    demand: float | None
    rate_per_gpu: float | None

    @property
    def load(self) -> float | None:
        """In GPUs kept busy. None unless both figures are known."""
        return self.demand / self.rate_per_gpu if self.demand and self.rate_per_gpu else None

    @property
    def purpose(self) -> str:
        return f"run {'other work' if self.label == _UNNAMED else self.label}"

    def grown(self, factor: float) -> Self:
        return replace(self, demand=self.demand and self.demand * factor)

    def answers(self) -> dict[str, str | None]:
        return {
            "Memory": say(self.memory_gb, "GB"),
            "Demand": maybe(self.demand),
            "One GPU delivers": maybe(self.rate_per_gpu),
        }


@record(kw_only=True)
class OtherPlan(Plan):
    task: OtherTask

    def pcie_fault(self, c: Conventions) -> str | None:
        need = f"{self.task.label} needs {number(self.task.memory_gb)} GB"
        return f"{need}, more than {self.one_card} holds." if self.together > 1 else None

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        if self.task.load is None:
            return "Those that hold one copy, since nothing sizes it", {
                "Memory": say(self.task.memory_gb, "GB")
            }
        return "Demand / what one GPU delivers, in groups that hold its memory", {
            "Demand": self.task.demand,
            "One GPU delivers": self.task.rate_per_gpu,
            "GPUs a group": self.together,
        }

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"gpus_per_replica": self.together, "replicas": self.replicas}

    def note(self, trace: Trace) -> None:
        if self.task.load is None:
            message = f"Nothing sizes {self.task.label}, so it has only the GPUs that one copy needs."
            trace.warn("memory_floor_only", message, "Give its demand, and what one GPU delivers.")


def resolve_other(work: Other, catalog: Catalog, trace: Trace, path: str, platform: str | None) -> OtherTask:
    label = work.name or _UNNAMED
    return OtherTask(
        kind="other",
        label=label,
        share=work.share,
        memory_gb=trace.field_of(
            work, path, label, "memory_gb", USUAL_MEMORY_GB, "memory for one copy", "GB"
        ),
        demand=work.demand,
        rate_per_gpu=work.rate_per_gpu,
    )


def size_other(task: OtherTask, cards: Cards, catalog: Catalog) -> OtherPlan:
    width = gpus_to_hold(task.memory_gb, cards.gpu.memory_gb, cards.per_server)
    load = task.load or width
    return OtherPlan(
        task=task,
        gpu=cards.gpu,
        gpus=width * max(1, round_up(load / width)),
        together=width,
        card_memory=task.memory_gb / cards.gpu.memory_gb,
        card_load=load,
    )
