"""Serving, sized on one kind of GPU."""

from dataclasses import dataclass
from typing import Any

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import figure
from sizing.engine.common.words import number, say
from sizing.engine.compute.plans import MissedLimit, ModelPlan
from sizing.engine.compute.serving.replicas import Layout
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.design.compute import GpuMemory, LoadPoint, Range
from sizing.engine.design.trace import Trace
from sizing.engine.models.splitting import split_warning
from sizing.engine.prediction.serving import Point

_CURVE_POINTS = 16


@dataclass(frozen=True, kw_only=True)
class InferencePlan(ModelPlan):
    """What models that write tokens have in common with encoders."""

    task: ServingTask

    def shared_ms(self, alone_ms: float) -> float:
        """A shared card gives each workload only part of its time."""
        return figure(alone_ms / (1 - self.neighbours_load))

    def pcie_fault(self, c: Conventions) -> str | None:
        task = self.task
        if self.fits:
            return None
        return (
            f"{task.label} at {say(task.precision)} needs {number(round(task.planning_gb(c)))} GB plus room "
            f"for a request, more than {self.one_card} holds. A PCIe server runs each model on one card."
        )

    def figures(self) -> dict[str, Any]:
        task, (ttft_ms, itl_ms) = self.task, self.latencies_ms
        return super().figures() | {
            "gpus_per_replica": self.together,
            "replicas": self.replicas,
            "concurrent_requests": task.concurrent_requests,
            "requests_per_s": task.requests_per_s,
            "utilization": task.utilization,
            "ttft_ms": ttft_ms,
            "itl_ms": itl_ms,
            "max_ttft_ms": task.max_ttft_ms,
            "max_itl_ms": task.max_itl_ms,
        }


@dataclass(frozen=True, kw_only=True)
class ServingPlan(InferencePlan):
    layout: Layout | None = None
    batch: int = 1  # requests in one replica at the peak
    point: Point | None = None
    best: Point | None = None  # set when the limits are out of reach: the fastest that any width gives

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

    @property
    def latencies_ms(self) -> tuple[float | None, float | None]:
        point = self.point
        return (self.shared_ms(point.ttft_ms), self.shared_ms(point.itl_ms)) if point else (None, None)

    @property
    def missed_limits(self) -> list[MissedLimit]:
        if not (self.best and self.layout):
            return []
        margin = self.layout.margin
        limits = (
            ("to the first token", self.task.max_ttft_ms, self.best.ttft_ms),
            ("between tokens", self.task.max_itl_ms, self.best.itl_ms),
        )
        return [MissedLimit(what, ms, best, margin) for what, ms, best in limits if ms and best * margin > ms]

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        if self.layout:
            return "Replicas x GPUs a replica", {"Replicas": self.replicas, "GPUs a replica": self.together}
        return "Planning memory / memory a GPU", {"Memory a GPU": say(self.gpu.memory_gb, "GB")}

    def note(self, trace: Trace) -> None:
        super().note(trace)
        task, width = self.task, self.layout.tensor_parallel if self.layout else 1
        if warning := split_warning(task.model, task.precision, width):
            remedy = "Check that your serving engine starts it at this width."
            trace.warn("uneven_split", f"{task.label}: {warning}", remedy)
        if self.task.software == "default" and not self.task.measured(self.gpu.sku):
            trace.note(
                "stock_software",
                "Serving is sized for stock software, of which few runs have been published. Its predicted "
                "speeds are less sure than tuned software's.",
                "Measure your model on a rented GPU before a large order, and enter the throughput.",
            )

    def figures(self) -> dict[str, Any]:
        layout, (ttft_ms, itl_ms) = self.layout, self.latencies_ms
        if not (layout and ttft_ms and itl_ms):
            return super().figures()
        task, replica, tokens_per_s = self.task, layout.replica, self.output_tokens_per_s
        use = replica.memory(self.batch)
        slices = {"Weights": use.weights_gb, "Engine": use.overhead_gb, "KV cache": use.kv_gb}
        return super().figures() | {
            "concurrent_requests": task.concurrent_requests or self.batch * self.replicas,
            "capacity_requests": None if self.best else self.batch_room * self.replicas,
            "requests_per_s": figure(tokens_per_s / task.output_tokens),
            "output_tokens_per_s": figure(tokens_per_s),
            "ttft_range_ms": Range.around(ttft_ms, replica.ttft_range),
            "itl_range_ms": None if layout.measured_tokens_per_s else Range.around(itl_ms, replica.itl_range),
            "memory": GpuMemory.of(use.capacity_gb, slices),
            "unmeasured": tuple(replica.unmeasured(self.batch)),
            "curve": self._curve(layout),
        }

    def _curve(self, layout: Layout) -> tuple[LoadPoint, ...]:
        """From one request a replica to half as many again as the limits allow."""
        top = max(2, round(layout.max_batch * 1.5))
        batches = {
            1,
            self.batch,
            *(max(1, top * step // _CURVE_POINTS) for step in range(1, _CURVE_POINTS + 1)),
        }
        points = ((batch, layout.at(batch)) for batch in sorted(batches))
        return tuple(
            LoadPoint(
                concurrent_requests=batch * self.replicas,
                ttft_ms=self.shared_ms(at.ttft_ms),
                itl_ms=self.shared_ms(at.itl_ms),
            )
            for batch, at in points
        )
