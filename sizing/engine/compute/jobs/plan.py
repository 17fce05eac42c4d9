"""A job on a language model, sized on one kind of GPU."""

from typing import Any

from sizing.engine.common.exact import figure
from sizing.engine.common.records import record
from sizing.engine.common.words import count, duration, say
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.compute.plans import ModelPlan
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.compute import GpuMemory, Range
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.training import Job
from sizing.engine.prediction.whole_runs import hours_a_billion
from sizing.engine.request.patch import Patch


@record(kw_only=True)
class JobPlan(TimedPlan, ModelPlan):
    """Its pace is for a billion tokens."""

    task: JobTask
    job: Job
    sequence_shards: int

    @property
    def tokens_per_s_per_gpu(self) -> float:
        return hours_a_billion(self.pace.hours(min(self.together, self.most_gpus))) / self.together

    @property
    def billion_takes(self) -> str:
        return duration(self.unit_days(self.together))

    @property
    def host_ram_gb(self) -> float:
        return self.job.host_ram_gb * self.replicas

    @property
    def works_alone(self) -> bool:
        """On PCIe, more GPUs mean more one-card fine-tunes side by side. Stated tokens are a single run."""
        many_runs = self.task.is_fine_tuning and not self.task.tokens_b
        return many_runs and self.fewest_gpus == 1 and self.gpu.interconnect == "pcie"

    def lighter(self) -> dict[LighterCode, Patch]:
        """Offloading is slower, so it can save only where memory, and not the deadline, sets the GPUs."""
        ways = super().lighter()
        if self.task.may_offload and self.fewest_gpus > 1 and self.gpus < 2 * self.fewest_gpus:
            ways["offload"] = {"offload": True}
        return ways

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        memory_gb = self.job.planned_memory_gb(self.fewest_gpus, self.sequence_shards)
        inputs: dict[str, object] = {
            "Fewest GPUs by memory": self.fewest_gpus,
            "Memory a GPU on that many, with margin": say(round(memory_gb), "GB"),
        }
        if self.sequence_shards > 1:
            inputs["GPUs that share one sequence"] = self.sequence_shards
        if self.task.offload:
            inputs["Host RAM for the optimizer"] = say(round(self.job.host_ram_gb), "GB")
        rule, timing = super().gpu_rule()
        return rule, inputs | timing

    def note(self, trace: Trace) -> None:
        ModelPlan.note(self, trace)
        TimedPlan.note(self, trace)
        if self.task.is_flexible and self.sized_by == "memory":
            trace.warn(
                "memory_floor_only",
                f"{self.task.title} has only the {count(self.gpus, 'GPU')} that its memory needs. A billion "
                f"tokens would take about {self.billion_takes}.",
                "Give the tokens and a deadline to size it for speed.",
            )

    def figures(self) -> dict[str, Any]:
        task, job, allowance = self.task, self.job, self.allowance
        days_per_billion, speed = self.unit_days(self.together), self.tokens_per_s_per_gpu
        used_gb = job.memory_gb(self.together, self.sequence_shards)
        margin_gb = job.planned_memory_gb(self.together, self.sequence_shards) - used_gb
        slices = {"Model state and activations": used_gb, "Safety margin": margin_gb}
        if task.rollouts:
            slices["Used for generating"] = job.capacity_gb - used_gb - margin_gb
        return {
            **super().figures(),
            **self.time_figures(),
            "method": task.method,
            "objective": task.objective,
            "tokens_b": task.tokens_b,
            "tokens_per_s_per_gpu": figure(speed),
            "tokens_per_s_range": None
            if task.measured(self.gpu.sku)
            else Range.around(speed, job.speed_range),
            "days_per_billion_tokens": figure(days_per_billion),
            "days_per_billion_range": Range.around(days_per_billion, (allowance.fast_end, allowance.margin)),
            "host_ram_gb": figure(self.host_ram_gb) or None,
            "memory": GpuMemory.of(job.capacity_gb, slices),
            "unmeasured": tuple(job.unmeasured(self.together)),
        }
