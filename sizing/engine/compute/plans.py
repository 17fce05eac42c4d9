"""A plan is one task sized on one kind of GPU. Each kind of work subclasses `Plan` beside its task."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from math import inf
from typing import Any, Literal, NamedTuple, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.exact import figure
from sizing.engine.common.records import record
from sizing.engine.common.words import number, say
from sizing.engine.compute.tasks import ModelTask, Task
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.compute import WorkloadResult
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import Patch
from sizing.engine.values import BYTES_PER_VALUE

SizedBy = Literal["load", "deadline", "queue", "memory", "share", "count", "stated"]
SIZING_RULES: dict[SizedBy, str] = {
    "deadline": "Promised GPU-hours / hours to the deadline, raised to 1, 2, 4, 8 or whole nodes",
    "queue": "The fewest GPUs on which the jobs, run in turn, each fit and meet their deadlines",
    "memory": "The fewest GPUs whose memory holds the job",
    "share": "Its share / (1 - all such shares) x the GPUs of the work sized outright",
    "count": "Its part of what the other work leaves of the stated count",
    "stated": "As stated",
}


class Cards(NamedTuple):
    """All that sizing a task needs to know of a server or a desk-side box."""

    gpu: Gpu
    per_server: int
    widths: tuple[int, ...]  # the GPUs that one serving replica may have, in rising order
    ram_gb: float  # of one server
    has_fabric: bool = False
    most_ram_gb: float = inf  # that the host can be fitted with
    linked_servers: int = 1  # the trays of a rack-scale system


class MissedLimit(NamedTuple):
    what: str  # as in "between tokens"
    limit_ms: float
    best_ms: float
    margin: float

    @property
    def field(self) -> str:
        return "max_itl_ms" if self.what.startswith("between") else "max_ttft_ms"

    @property
    def safe_ms(self) -> float:
        """A limit that can be met: 5% more, so that rounding to two figures can't put it out of reach."""
        return float(f"{self.best_ms * self.margin * 1.05:.2g}")


@record(kw_only=True)
class Plan(ABC):
    task: Task
    gpu: Gpu
    gpus: int
    together: int  # GPUs that act as one
    fewest_gpus: int = 1  # whose memory holds it
    sized_by: SizedBy = "load"
    fits: bool = True  # False when no allowed group of these GPUs holds it
    card_memory: float = 1  # the share of one card's memory that it fills, if it could share one
    card_load: float = 1  # the same for the card's time
    neighbours_load: float = 0  # what other workloads take of a card that it shares
    quoted_gpus: int | None = None  # set where a stated count leaves it fewer than `gpus`
    turn: float = 1  # its share of the time on GPUs that jobs take turns on

    @property
    def held_gpus(self) -> float:
        """Its GPUs, so counted that a queue's add up to the queue's own."""
        return self.gpus * self.turn

    @property
    def host_ram_gb(self) -> float:
        """What it keeps in the RAM of all its servers together."""
        return 0

    @property
    def deadline_fault(self) -> str | None:
        """Why no number of these GPUs is in time, if none is."""
        return None

    def lighter(self) -> dict[LighterCode, Patch]:
        return self.task.lighter(self.gpu)

    @property
    def replicas(self) -> int:
        return self.gpus // self.together

    @property
    def joined_gpus(self) -> int:
        """Those that must reach one another over a fast link or the fabric."""
        return self.together

    @property
    def gpus_if_tuned(self) -> int:
        """With tuned serving software."""
        return self.gpus

    @property
    def latencies_ms(self) -> tuple[float | None, float | None]:
        """To the first token, and between tokens."""
        return None, None

    @property
    def missed_limits(self) -> list[MissedLimit]:
        """The latency limits that no group of these GPUs can meet."""
        return []

    @property
    def works_alone(self) -> bool:
        """Whether more GPUs would each run a copy of it, and not join in one run."""
        return False

    @property
    def one_card(self) -> str:
        return f"one {self.gpu.name} ({number(self.gpu.memory_gb)} GB)"

    def on_fewer(self, gpus: int) -> Self:
        """With the figures of fewer GPUs than it needs, for a kind of work whose figures depend on that."""
        return self

    @abstractmethod
    def pcie_fault(self, c: Conventions) -> str | None:
        """Why PCIe cards, which each work alone, can't do it. None if they can."""

    @abstractmethod
    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        """The rule behind its GPU count, and the rule's inputs."""

    def explain_gpus(self, key: str, c: Conventions, trace: Trace) -> None:
        trace.step(key + "gpus", f"{self.task.label}: GPUs", *self.gpu_rule(), self.gpus)

    def figures(self) -> dict[str, Any]:
        """The fields of its `WorkloadResult` that depend on the GPU."""
        return {"basis": "stated"}

    @abstractmethod
    def note(self, trace: Trace) -> None:
        """Record what is uncertain about it, in a cluster or a box."""

    def result(self, all_gpus: int, c: Conventions) -> WorkloadResult:
        """`all_gpus` is the sum over every workload, of which this one's share is reported."""
        fields = self.task.figures(c) | self.figures()
        if fields["basis"] == "measured":
            fields["unmeasured"] = ()
        return WorkloadResult(
            platform=self.gpu.sku,
            gpus=self.gpus,
            quoted_gpus=self.quoted_gpus,
            stated_share=self.task.share,
            share=figure(self.held_gpus / all_gpus),
            shares_card=self.neighbours_load > 0,
            **fields,
        )


def held_gpus(plans: Iterable[Plan]) -> int:
    """Added up, with a queue's counted once."""
    return round(sum([plan.gpus * plan.turn for plan in plans]))


@record(kw_only=True)
class ModelPlan(Plan):
    task: ModelTask

    def figures(self) -> dict[str, Any]:
        return {"basis": "measured" if self.task.measured(self.gpu.sku) else "predicted"}

    def explain_memory(self, key: str, c: Conventions, trace: Trace) -> None:
        task = self.task
        trace.step(
            key + "model_memory_gb",
            f"{task.label}: planning memory",
            f"Parameters x bytes a parameter x {number(c.memory_factor)}",
            {
                "Parameters": say(task.model.params_b, "billion"),
                f"Bytes at {say(task.precision)}": BYTES_PER_VALUE[task.precision],
            },
            task.planning_gb(c),
            "GB",
        )

    def note(self, trace: Trace) -> None:
        task, model = self.task, self.task.model
        if model.unverified:
            remedy = "Load the real model on one node before ordering."
            trace.warn("model_unverified", f"{task.label}: {model.unverified}", remedy)
        if model.retired:
            message = f"{model.name} is no longer offered in the catalog."
            trace.note("model_retired", message, "Check for a successor.")
        if task.longest_tokens > model.max_context:
            trace.warn(
                "context_too_long",
                f"{task.label} is sized for {task.longest_tokens:,} tokens at a time, but is published for "
                f"{model.max_context:,}.",
                "Shorten the requests, or check that the model has been extended that far.",
            )
        if task.measured_tokens_per_s_per_gpu and task.measured_on not in (None, self.gpu.sku):
            message = (
                f"Your measurement of {task.label} was not taken on the {self.gpu.name}, so its speed is "
                "predicted."
            )
            trace.note("measurement_unused", message, "Choose the platform that you measured.")
