"""Scientific and engineering codes. Nothing predicts them, so their GPUs are stated or shared out."""

from dataclasses import replace
from typing import ClassVar, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.records import record
from sizing.engine.common.words import maybe, say
from sizing.engine.compute.plans import SIZING_RULES, Cards, Plan, SizedBy
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import Hpc


@record(kw_only=True)
class HpcTask(Task):
    storage_unknown: ClassVar[bool] = True

    gpus: int | None
    coupled: bool
    fp64: bool | None
    load_factor: float = 1  # at the horizon

    @property
    def is_flexible(self) -> bool:
        return not self.gpus

    @property
    def fills_budget(self) -> bool:
        return not self.gpus

    @property
    def needs_fp64(self) -> bool:
        return bool(self.fp64)

    @property
    def purpose(self) -> str:
        return f"run {self.label}"

    def grown(self, factor: float) -> Self:
        return replace(self, load_factor=self.load_factor * factor)

    def answers(self) -> dict[str, str | None]:
        return {
            "GPUs": maybe(self.gpus and round_up(self.gpus * self.load_factor)),
            "Work as one": say(self.coupled),
            "Double precision": None if self.fp64 is None else say(self.fp64),
        }


@record(kw_only=True)
class HpcPlan(Plan):
    task: HpcTask

    @property
    def works_alone(self) -> bool:
        return not self.task.coupled

    def pcie_fault(self, c: Conventions) -> str | None:
        need = f"{self.task.label} needs {self.together:,} GPUs working as one"
        return f"{need}, and PCIe cards have no fast link for that." if self.together > 1 else None

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        return "One, since nothing sizes it" if self.sized_by == "memory" else SIZING_RULES[self.sized_by], {}

    def note(self, trace: Trace) -> None:
        if self.sized_by == "memory":
            message = f"Nothing sizes {self.task.label}, so it has one GPU."
            trace.warn("memory_floor_only", message, "State its GPUs.")


def resolve_hpc(work: Hpc, catalog: Catalog, trace: Trace, path: str, platform: str | None) -> HpcTask:
    coupled = trace.given(work.coupled, True, path + "coupled", "HPC: the GPUs work as one")
    trace.given(work.fp64, False, path + "fp64", "HPC: needs double precision")
    label = work.name or "HPC"
    return HpcTask(kind="hpc", label=label, share=work.share, gpus=work.gpus, coupled=coupled, fp64=work.fp64)


def size_hpc(task: HpcTask, cards: Cards, catalog: Catalog) -> HpcPlan:
    gpus = round_up((task.gpus or 1) * task.load_factor)
    sized_by: SizedBy = "stated" if task.gpus else "memory"
    return HpcPlan(
        task=task, gpu=cards.gpu, gpus=gpus, together=gpus if task.coupled else 1, sized_by=sized_by
    )
