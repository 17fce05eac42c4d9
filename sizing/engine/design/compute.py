"""The GPUs and nodes of a design."""

from typing import Literal, Self

from pydantic import Field

from sizing.engine.common.exact import figure
from sizing.engine.design.notes import Input
from sizing.engine.request.workloads import WorkKind
from sizing.engine.values import Frozen, Method, Objective, Percentile, Precision


class Range(Frozen):
    """The likely spread. About one measured run in ten was slower than its slow end."""

    low: float
    high: float

    @classmethod
    def around(cls, value: float, factors: tuple[float, float]) -> Self:
        return cls(low=figure(value * factors[0]), high=figure(value * factors[1]))


class MemorySlice(Frozen):
    label: str
    gb: float


class GpuMemory(Frozen):
    """What fills one GPU at the peak."""

    capacity_gb: float
    slices: tuple[MemorySlice, ...]

    @classmethod
    def of(cls, capacity_gb: float, slices: dict[str, float]) -> Self:
        filled = tuple(MemorySlice(label=label, gb=figure(gb)) for label, gb in slices.items())
        return cls(capacity_gb=figure(capacity_gb), slices=filled)


class LoadPoint(Frozen):
    concurrent_requests: int = Field(description="Over all replicas")
    ttft_ms: float
    itl_ms: float


class Launch(Frozen):
    """The serving engine's settings that the sizing assumes, for one pool of replicas."""

    role: str
    command: str
    notes: tuple[str, ...] = ()


class WorkloadResult(Frozen):
    """Speeds are best estimates. Sizing keeps a margin on top, so that the limits hold."""

    kind: WorkKind
    label: str
    asked: tuple[Input, ...] = Field((), description="The workload as understood, defaults filled in")
    platform: str
    gpus: int = Field(description="Workloads that share a card, or take turns on it, each count it")
    quoted_gpus: int | None = Field(
        None,
        description="Set where a stated count leaves it fewer than `gpus`. The speeds are then for these",
    )
    stated_share: float | None = None
    share: float = Field(0, description="Its part of all the workloads' GPUs")
    params_b: float | None = None
    precision: Precision | None = None
    model_memory_gb: float | None = Field(None, description="Parameters x bytes x the planning factor")
    memory: GpuMemory | None = None
    basis: Literal["predicted", "measured", "stated"] = "predicted"
    unmeasured: tuple[str, ...] = Field((), description="How this lies outside what was measured")

    gpus_per_replica: int | None = None
    replicas: int | None = Field(None, description="With the phases split, those that write answers")
    pipeline_stages: int | None = None
    expert_parallel: int | None = None
    dp_attention: bool | None = None
    prefill_gpus: int | None = Field(None, description="Of `gpus`, those that only read prompts")
    speculative: bool | None = None
    cached_share: float | None = Field(None, description="Of a prompt, as far as memory keeps it")
    how_it_runs: str | None = None
    cache_saves: str | None = None
    launch: tuple[Launch, ...] = ()
    shares_card: bool = False
    concurrent_requests: int | None = Field(None, description="At the peak, over all replicas")
    capacity_requests: int | None = Field(None, description="Most at once inside the limits")
    requests_per_s: float | None = None
    output_tokens_per_s: float | None = Field(None, description="At the peak, over all replicas")
    utilization: float | None = None
    ttft_ms: float | None = None
    itl_ms: float | None = None
    ttft_range_ms: Range | None = None
    itl_range_ms: Range | None = None
    latency_at: Percentile | None = Field(
        None, description="What the limits bound. The times above are means"
    )
    ttft_tail_ms: float | None = Field(None, description="At `latency_at`, unless that is the mean")
    itl_tail_ms: float | None = None
    max_ttft_ms: float | None = None
    max_itl_ms: float | None = None
    curve: tuple[LoadPoint, ...] = Field((), description="Latency against load, on these replicas")

    method: Method | None = None
    objective: Objective | None = None
    tokens_b: float | None = None
    tokens_per_s_per_gpu: float | None = None
    gpu_hours: float | None = Field(None, description="Of one whole run")
    gpu_hours_promised: float | None = Field(None, description="With the margin")
    days: float | None = Field(None, description="The running time of one run")
    days_range: Range | None = Field(None, description="Its `high` is the promise")
    runs: int | None = None
    runs_at_once: int | None = None
    runs_per_month: float | None = None
    queued: bool = Field(False, description="It takes turns on its GPUs with the other queued jobs")
    start_day: float | None = Field(None, description="When the jobs ahead of it end, at their slow end")
    done_by_day: float | None = Field(None, description="When its last run ends, at the slow end")
    deadline_days: float | None = Field(None, description="Stated or assumed")
    host_ram_gb: float | None = Field(None, description="In all its servers, for an offloaded optimizer")
    days_per_billion_tokens: float | None = None
    days_per_billion_range: Range | None = None
    tokens_per_s_range: Range | None = Field(None, description="Of one GPU")


class Pool(Frozen):
    platform: str
    name: str = Field(description="The GPU's name")
    server: str | None = Field(description="SKU; null for a desk-side box")
    hgx: bool
    nodes: int
    gpus: int = Field(description="As installed")
    spare_nodes: int = Field(0, description="Of those nodes")
    owned_nodes: int = Field(0, description="Of the nodes. They are not billed")
    linked_gpus: int | None = Field(None, description="How many GPUs a fast link joins")
    needed_gpus: int
    spare_gpus: int
    ram_gb: int
    nvme_tb: float
    node_loss: str = Field(description="What survives the loss of one node")
    noun: str = Field("server", description="What a node is called: in a rack-scale system, a tray")
