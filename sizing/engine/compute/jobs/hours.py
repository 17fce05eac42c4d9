"""Training that is no language model's: vision, video and the rest, given as GPU-hours on a named card."""

from dataclasses import replace
from typing import Any, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.records import record
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute.jobs.deadline import meeting_deadline
from sizing.engine.compute.jobs.timed import TimedPlan, TimedTask, schedule_fields
from sizing.engine.compute.jobs.working import explain_time
from sizing.engine.compute.model_choice import measured_gpu
from sizing.engine.compute.plans import Cards
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.training import stated_hours_allowance
from sizing.engine.prediction.whole_runs import Pace
from sizing.engine.request.workloads import GpuHours
from sizing.engine.values import RequestError

_UNNAMED = "Your own model"


@record(kw_only=True)
class HoursTask(TimedTask):
    gpu_hours: float
    card: Gpu

    @property
    def amount(self) -> float:
        return self.gpu_hours

    @property
    def subject(self) -> str:
        return self.label.lower() if self.label == _UNNAMED else self.label

    @property
    def title(self) -> str:
        return super().title.replace(_UNNAMED, self.subject)

    def grown(self, factor: float) -> Self:
        return replace(self, gpu_hours=self.gpu_hours * factor)

    def answers(self) -> dict[str, str | None]:
        work = f"{number(self.gpu_hours)} GPU-hours on the {self.card.name}"
        return {"One run": work} | self.schedule_answers()


@record(kw_only=True)
class HoursPlan(TimedPlan):
    task: HoursTask

    def figures(self) -> dict[str, Any]:
        card, gaps = self.task.card, []
        if card.sku != self.gpu.sku:
            gaps.append(
                f"The hours are carried from the {card.name} by dense BF16 peak: time a run to be sure."
            )
        if card.memory_gb > self.gpu.memory_gb:
            gaps.append(f"The {self.gpu.name} has less memory than the {card.name}: check that the job fits.")
        if self.together > 1:
            gaps.append("The job is taken to divide evenly among its GPUs.")
        return {"basis": "stated", "unmeasured": tuple(gaps), **self.time_figures()}


def resolve_hours(
    work: GpuHours, catalog: Catalog, trace: Trace, path: str, platform: str | None
) -> HoursTask:
    sku = measured_gpu(work.measured_on, catalog, path) or platform
    if not sku:
        raise RequestError.at(path + "measured_on", "Say which GPU these hours are for")
    return HoursTask(
        kind=work.kind,
        label=work.name or _UNNAMED,
        share=work.share,
        gpu_hours=work.gpu_hours,
        card=catalog.gpus[sku],
        **schedule_fields(work),
    )


def size_hours(task: HoursTask, cards: Cards, catalog: Catalog) -> HoursPlan:
    plan = HoursPlan(
        task=task,
        gpu=cards.gpu,
        gpus=1,
        together=1,
        sized_by="memory",
        pace=Pace(task.card.bf16_tflops / cards.gpu.bf16_tflops),
        allowance=stated_hours_allowance(is_carried=task.card.sku != cards.gpu.sku),
        server_gpus=cards.per_server,
    )
    return meeting_deadline(plan)


def explain_hours(plan: HoursPlan, key: str, c: Conventions, trace: Trace) -> None:
    task = plan.task
    inputs = {
        f"GPU-hours on the {task.card.name}": number(task.gpu_hours),
        "Its dense BF16 peak": say(task.card.bf16_tflops, "TFLOPS"),
        f"The {plan.gpu.name}'s": say(plan.gpu.bf16_tflops, "TFLOPS"),
    }
    rule, result = "Your GPU-hours x the ratio of the two peaks", f"about {rough(plan.gpu_hours)}"
    trace.step(key + "gpu_hours", f"{task.label}: GPU-hours", rule, inputs, result)
    explain_time(plan, key, trace, "GPU-hours / GPUs / 24", {"GPU-hours": rough(plan.gpu_hours)})
    plan.explain_gpus(key, c, trace)
