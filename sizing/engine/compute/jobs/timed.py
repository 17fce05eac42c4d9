"""What all jobs share, with a model or without: an amount of work, a deadline, and the days that it takes."""

from abc import abstractmethod
from dataclasses import replace
from math import inf
from typing import Any, ClassVar, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.exact import divide_up, exact, figure, round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.words import count, duration, maybe, number, say
from sizing.engine.compute.jobs.checkpoints import Losses
from sizing.engine.compute.plans import SIZING_RULES, Plan
from sizing.engine.compute.tasks import Task
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.compute import Range
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.whole_runs import ANY_GPUS, Allowance, Pace
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import MAX_DAYS, Scheduled

MONTH_DAYS = 30


@record(kw_only=True)
class TimedTask(Task):
    trains: ClassVar[bool] = True

    days: float | None  # for all its runs
    days_assumed: bool = False
    runs: int
    runs_per_month: float | None
    at_once: bool
    losses: Losses | None = None

    @property
    @abstractmethod
    def amount(self) -> float | None:
        """The work of one run, in the unit that its plan's pace is for. None if it was not said."""

    @property
    @abstractmethod
    def subject(self) -> str:
        """What is trained, as it stands inside a sentence."""

    @property
    def is_fine_tuning(self) -> bool:
        return self.kind == "fine_tuning"

    @property
    def is_flexible(self) -> bool:
        return not self.days

    @property
    def fills_budget(self) -> bool:
        return not (self.amount or self.is_fine_tuning)

    @property
    def title(self) -> str:
        """To start a sentence."""
        return f"{'Fine-tuning' if self.is_fine_tuning else 'Training'} {self.label}"

    @property
    def deadline(self) -> str:
        return f"{'an assumed ' * self.days_assumed}{say(self.days, 'day' if self.days == 1 else 'days')}"

    @property
    def purpose(self) -> str:
        times = f" {self.runs:,} times" if self.runs > 1 else ""
        deadline = f" in {self.deadline}" if self.days else ""
        return f"{'fine-tune' if self.is_fine_tuning else 'train'} {self.subject}{times}{deadline}"

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        ways = super().lighter(gpu)
        if self.days and 2 * self.days <= MAX_DAYS:
            ways["longer_deadline"] = {"days": 2 * self.days}
        return ways

    def read_fraction(self, c: Conventions) -> float:
        return c.fine_tuning_read_fraction if self.is_fine_tuning else 1

    def schedule_answers(self) -> dict[str, str | None]:
        return {
            "Deadline": self.deadline if self.days else None,
            "Runs by then": maybe(self.runs if self.runs > 1 else None),
            "Runs a month": maybe(self.runs_per_month),
            "Waits its turn": "no" if self.at_once else None,
        }


def schedule_fields(work: Scheduled) -> dict[str, Any]:
    return {
        "days": work.days,
        "runs": work.runs or 1,
        "runs_per_month": work.runs_per_month,
        "at_once": work.at_once,
    }


@record(kw_only=True)
class TimedPlan(Plan):
    """Its runs go in turn on `together` GPUs. With more `gpus` than that, several go side by side."""

    task: TimedTask
    pace: Pace
    allowance: Allowance
    server_gpus: int
    most_gpus: int = ANY_GPUS  # that one run can keep busy
    start_day: float = 0  # when the jobs ahead of it have ended, at their slow end

    def unit_days(self, gpus: int) -> float:
        """The estimate for one unit of its work."""
        gpus = min(gpus, self.most_gpus)
        hours = self.pace.hours(gpus)
        if losses := self.task.losses:
            redone_hours = self.pace.gpu_hours * losses.redone_per_node / self.server_gpus
            hours += hours * losses.stall(gpus) + redone_hours
        return hours * self.allowance.factor / 24

    def promised_days(self, gpus: int) -> float:
        """For one run."""
        return (self.task.amount or 0) * self.unit_days(gpus) * self.allowance.margin

    @property
    def shortest_days(self) -> float:
        """That one run can be promised in, on any number of GPUs."""
        return self.promised_days(self.most_gpus)

    def is_in_time(self, gpus: int, lanes: int = 1) -> bool:
        """With `lanes` runs side by side, each on `gpus`."""
        task, days = self.task, self.promised_days(gpus)
        if task.runs_per_month and exact(task.runs_per_month * days / lanes) > MONTH_DAYS:
            return False
        return not task.days or exact(divide_up(task.runs, lanes) * days) <= task.days

    @property
    def days(self) -> float:
        return (self.task.amount or 0) * self.unit_days(self.together)

    @property
    def extra_loss(self) -> float:
        """What the checkpoint settings add to its time, as a share of it."""
        usual_hours = self.pace.hours(min(self.together, self.most_gpus)) * self.allowance.factor
        return exact(self.unit_days(self.together) * 24 / usual_hours) - 1

    @property
    def gpu_hours(self) -> float:
        return self.days * 24 * self.together

    @property
    def done_by_day(self) -> float:
        return self.start_day + divide_up(self.task.runs, self.replicas) * self.days * self.allowance.margin

    @lazy
    def is_late(self) -> bool:
        return not self.is_in_time(self.together, self.replicas)

    @property
    def deadline_fault(self) -> str | None:
        if not self.is_late:
            return None
        task = self.task
        wanted = f"in {task.deadline}"
        if not task.days or self.done_by_day <= task.days:
            wanted = f"{number(task.runs_per_month or 0)} times a month"
        cause = (
            "each step waits for its longest response"
            if self.pace.serial_hours
            else "more servers fail more often, and each failure loses the work since the last checkpoint"
        )
        return (
            f"{task.title} can't be promised {wanted} on any number of {self.gpu.name} GPUs: {cause}. "
            f"One run may take {duration(self.promised_days(self.together))} on the {self.together:,} shown, "
            f"and {duration(self.shortest_days)} on as many as it can use."
        )

    def on(self, gpus: int, lanes: int = 1, **changes: Any) -> Self:
        return replace(self, gpus=gpus * lanes, together=gpus, **changes)

    def on_fewer(self, gpus: int) -> Self:
        """As it would run, late, if that many hold it. The jobs ahead of it slow down as much."""
        if gpus < self.fewest_gpus:
            return self
        start_day = self.start_day * self.gpus / gpus
        return replace(self, quoted_gpus=gpus, together=min(gpus, self.together), start_day=start_day)

    @property
    def replicas(self) -> int:
        return (self.quoted_gpus or self.gpus) // self.together

    def pcie_fault(self, c: Conventions) -> str | None:
        if self.together == 1:
            return None
        why = f"does not fit {self.one_card}" if self.fewest_gpus > 1 else "runs across several GPUs"
        return f"{self.task.title} {why}, and PCIe cards have no fast link to work as one."

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        task = self.task
        inputs: dict[str, object] = {}
        if task.amount:
            inputs["Promised GPU-hours of one run"] = round_up(self.gpu_hours * self.allowance.margin)
        if task.runs > 1:
            inputs["Runs"] = task.runs
        if task.runs_per_month:
            inputs[f"Runs in {MONTH_DAYS} days"] = task.runs_per_month
        if task.days:
            inputs["Hours to the deadline"] = task.days * 24
        elif task.share:
            inputs["Share"] = f"{number(task.share * 100)}%"
        return SIZING_RULES[self.sized_by], inputs

    def note(self, trace: Trace) -> None:
        waiting = self.pace.serial_hours / self.pace.hours(self.together)
        if waiting > 0.5 and self.together > self.server_gpus and not self.is_late:
            trace.warn(
                "gpus_wait",
                f"{self.task.title} spends {waiting:.0%} of each step waiting for its longest response and "
                f"handing over weights, so its {self.together:,} GPUs are mostly idle.",
                "Allow more time, or take fewer and larger steps.",
            )
        if self.is_endless:
            trace.warn(
                "job_too_long",
                f"{self.task.title} on {count(self.gpus, 'GPU')} may take {duration(self.done_by_day)}.",
                "Give it a deadline, and the GPUs that meet it are worked out.",
            )

    @property
    def is_endless(self) -> bool:
        return not self.task.days and self.done_by_day > 365

    def time_figures(self) -> dict[str, Any]:
        task, margin = self.task, self.allowance.margin
        if not task.amount:
            return {}
        # Four digits may round a day that is inside the deadline to one just past it.
        latest = task.days if task.days and exact(self.done_by_day) <= task.days else inf
        days = Range.around(self.days, (self.allowance.fast_end, margin))
        return {
            "gpu_hours": figure(self.gpu_hours),
            "gpu_hours_promised": figure(self.gpu_hours * margin),
            "days": figure(self.days),
            "days_range": Range(low=days.low, high=min(days.high, latest)),
            "start_day": figure(self.start_day),
            "done_by_day": min(figure(self.done_by_day), latest),
            "deadline_days": task.days,
            "runs": task.runs,
            "runs_at_once": min(task.runs, self.replicas),
            "runs_per_month": task.runs_per_month,
            "queued": self.turn < 1,
        }
