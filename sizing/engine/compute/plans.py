"""One workload, sized on one kind of GPU."""

from dataclasses import dataclass

from sizing.engine.catalog.parts import Gpu
from sizing.engine.compute.replicas import Layout
from sizing.engine.compute.resolve import JobTask, ServingTask
from sizing.engine.prediction.encoders import Encoder
from sizing.engine.prediction.serving import Point
from sizing.engine.prediction.training import Job
from sizing.engine.request.workloads import Hpc, Other


@dataclass(frozen=True, slots=True, kw_only=True)
class BasePlan:
    gpu: Gpu
    gpus: int
    together: int  # GPUs that act as one
    floor: int = 1  # the fewest whose memory holds it
    fits: bool = True  # False when no allowed group of these GPUs holds it
    card_memory: float = 1  # the share of one card that it fills, if it could share one
    card_load: float = 1
    neighbours_load: float = 0  # what other workloads take of a card that it shares


@dataclass(frozen=True, slots=True, kw_only=True)
class ServingPlan(BasePlan):
    task: ServingTask
    layout: Layout | None = None
    batch: int = 1  # requests in one replica at the peak
    point: Point | None = None
    best: Point | None = None  # set when the limits are out of reach: the fastest that any width gives

    @property
    def replicas(self) -> int:
        return self.gpus // self.together

    @property
    def batch_room(self) -> int:
        """The most requests in one replica. A shared card has none to spare."""
        return self.layout.max_batch if self.layout and not self.neighbours_load else self.batch

    @property
    def output_tokens_per_s(self) -> float:
        """At the peak, over all replicas."""
        if self.task.requests_per_s or not self.point:
            return (self.task.requests_per_s or 0) * self.task.output_tokens
        per_request = self.point.output_tokens_per_s / self.batch * (1 - self.neighbours_load)
        return (self.task.concurrent_requests or 1) * per_request


@dataclass(frozen=True, slots=True, kw_only=True)
class EncoderPlan(BasePlan):
    task: ServingTask
    encoder: Encoder
    requests_per_s: float
    requests_per_s_per_replica: float  # with the margin taken off
    latency_ms: float
    in_time: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class JobPlan(BasePlan):
    task: JobTask
    job: Job
    sequence_shards: int
    tokens_per_s_per_gpu: float
    gpu_hours_per_billion: float
    sized_by: str


@dataclass(frozen=True, slots=True, kw_only=True)
class HpcPlan(BasePlan):
    task: Hpc
    sized_by: str


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherPlan(BasePlan):
    task: Other


Plan = ServingPlan | EncoderPlan | JobPlan | HpcPlan | OtherPlan


def label_of(plan: Plan) -> str:
    if isinstance(plan, HpcPlan):
        return plan.task.name or "HPC"
    if isinstance(plan, OtherPlan):
        return plan.task.name or "Other work"
    return plan.task.label


def misses_latency(plan: Plan) -> bool:
    if isinstance(plan, EncoderPlan):
        return not plan.in_time
    return isinstance(plan, ServingPlan) and plan.best is not None
