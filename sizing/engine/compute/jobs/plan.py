"""A job, sized on one kind of GPU."""

from dataclasses import dataclass
from typing import Any

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import figure
from sizing.engine.common.words import count, number, rough, say
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.plans import SIZING_RULES, ModelPlan
from sizing.engine.design.compute import GpuMemory, Range
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.training import Job


@dataclass(frozen=True, kw_only=True)
class JobPlan(ModelPlan):
    task: JobTask
    job: Job
    sequence_shards: int
    tokens_per_s_per_gpu: float
    gpu_hours_per_billion: float

    @property
    def days_per_billion(self) -> float:
        return self.gpu_hours_per_billion / self.together / 24

    @property
    def pace(self) -> str:
        """How long a billion tokens take."""
        days = self.days_per_billion
        return f"{rough(days)} days" if days >= 2 else f"{rough(days * 24)} hours"

    @property
    def works_alone(self) -> bool:
        """On PCIe, more GPUs mean more one-card fine-tunes side by side. Stated tokens are a single run."""
        many_runs = self.task.is_fine_tuning and not self.task.tokens_b
        return many_runs and self.fewest_gpus == 1 and self.gpu.interconnect == "pcie"

    def pcie_fault(self, c: Conventions) -> str | None:
        if self.together == 1:
            return None
        why = f"does not fit {self.one_card}" if self.fewest_gpus > 1 else "runs across several GPUs"
        return f"{self.task.title} {why}, and PCIe cards have no fast link to work as one."

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        task, memory_gb = self.task, self.job.planned_memory_gb(self.fewest_gpus, self.sequence_shards)
        inputs: dict[str, object] = {
            "Fewest GPUs by memory": self.fewest_gpus,
            "Memory a GPU on that many, with margin": say(round(memory_gb), "GB"),
        }
        if self.sequence_shards > 1:
            inputs["GPUs that share one sequence"] = self.sequence_shards
        if task.tokens_b:
            inputs["GPU-hours"] = task.tokens_b * self.gpu_hours_per_billion
        if task.days:
            inputs["Hours to the deadline"] = task.days * 24
        elif task.share:
            inputs["Share"] = f"{number(task.share * 100)}%"
        return SIZING_RULES[self.sized_by], inputs

    def note(self, trace: Trace) -> None:
        super().note(trace)
        if self.task.is_flexible and self.sized_by == "memory":
            trace.warn(
                "memory_floor_only",
                f"{self.task.title} has only the {count(self.gpus, 'GPU')} that its memory needs. A billion "
                f"tokens would take about {self.pace}.",
                "Give the tokens and a deadline to size it for speed.",
            )

    def figures(self) -> dict[str, Any]:
        task, job = self.task, self.job
        days_per_billion = self.days_per_billion
        days = task.tokens_b and task.tokens_b * days_per_billion
        (slow, fast), predicted = job.speed_range, not task.measured(self.gpu.sku)
        used_gb = job.memory_gb(self.together, self.sequence_shards)
        margin_gb = job.planned_memory_gb(self.together, self.sequence_shards) - used_gb
        return super().figures() | {
            "method": task.method,
            "tokens_b": task.tokens_b,
            "tokens_per_s_per_gpu": figure(self.tokens_per_s_per_gpu),
            "gpu_hours": task.tokens_b and figure(task.tokens_b * self.gpu_hours_per_billion),
            "days": days and figure(days),
            "days_range": Range.around(days, (1 / fast, 1 / slow)) if days and predicted else None,
            "days_per_billion_range": Range.around(days_per_billion, (1 / fast, 1 / slow))
            if predicted
            else None,
            "tokens_per_s_range": Range.around(self.tokens_per_s_per_gpu, (slow, fast))
            if predicted
            else None,
            "days_per_billion_tokens": figure(days_per_billion),
            "memory": GpuMemory.of(
                job.capacity_gb, {"Model state and activations": used_gb, "Safety margin": margin_gb}
            ),
            "unmeasured": tuple(job.unmeasured(self.together)),
        }
