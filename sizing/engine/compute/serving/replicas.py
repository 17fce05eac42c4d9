"""What one replica of a given width can carry."""

from bisect import bisect_left
from dataclasses import fields
from functools import lru_cache
from math import inf
from operator import attrgetter

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact, round_down
from sizing.engine.common.search import most_within
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.predictors import replica_for
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.serving import Point

_NOT_OF_A_REPLICA = {"label", "share", "concurrent_requests", "requests_per_s", "utilization"}
_replica_figures = attrgetter(*(f.name for f in fields(ServingTask) if f.name not in _NOT_OF_A_REPLICA))


class Layout:
    """A replica across `width` GPUs: as wide a tensor-parallel group as heads and server allow, then stages.

    Nothing here may depend on the task's load or name: see `known_layouts`.
    """

    def __init__(
        self, task: ServingTask, gpu: Gpu, width: int, catalog: Catalog, server_gpus: int = 1
    ) -> None:
        self.task, self.width = task, width
        self.tensor_parallel = max(w for w in task.tensor_widths if w <= min(width, server_gpus))
        self.replica = replica = replica_for(
            task, gpu, self.tensor_parallel, width // self.tensor_parallel, catalog.sizing.memory_utilization
        )
        measured = task.measured(gpu.sku)
        self.measured_tokens_per_s = measured * width if measured else None
        self.margin = 1.0 if measured else replica.itl_margin

        planning_room_gb = width * gpu.memory_gb - task.planning_gb(catalog.sizing)
        by_planning_rule = round_down(planning_room_gb / max(replica.kv_gb_per_request, 1e-6))
        by_real_fit = max(1, round_down(replica.max_requests * catalog.sizing.kv_fill))
        holds = by_planning_rule >= 1 and replica.holds(task.max_context_tokens)
        self.memory_batch = min(by_planning_rule, by_real_fit, replica.fullest_batch) if holds else 0
        self.max_batch = self.batch_within(task.max_ttft_ms, task.max_itl_ms)

    def at(self, batch: float) -> Point:
        point = self.replica.at(batch)
        if not self.measured_tokens_per_s:
            return point
        # A measured throughput says nothing of a near-empty replica, which keeps the predicted step time.
        per_request_ms = 1000 / self.measured_tokens_per_s
        idle_ms = min(
            self.replica.at(1).itl_ms, self.task.max_itl_ms or inf, per_request_ms * self.memory_batch
        )
        itl_ms = exact(max(idle_ms, per_request_ms * batch))
        return Point(point.ttft_ms, itl_ms, 1000 * batch / itl_ms)

    def strain(self, batch: float, max_ttft_ms: float | None, max_itl_ms: float | None) -> float:
        """The share of the tighter limit that is used, margin included: over 1 breaks it."""
        point = self.at(batch)
        return self.margin * max(point.ttft_ms / (max_ttft_ms or inf), point.itl_ms / (max_itl_ms or inf))

    def batch_within(self, max_ttft_ms: float | None, max_itl_ms: float | None) -> int:
        """The most requests at once that memory and both limits allow; 0 if not even one."""
        return most_within(lambda batch: self.strain(batch, max_ttft_ms, max_itl_ms), self.memory_batch)

    def requests_per_s(self, batch: float) -> float:
        """With the margin taken off."""
        return self.at(batch).output_tokens_per_s / self.task.output_tokens / self.margin

    def batch_for(self, requests_per_s: float) -> int:
        """How many requests are in flight at this rate."""
        batches = range(1, self.max_batch)
        return 1 + bisect_left(batches, True, key=lambda batch: self.requests_per_s(batch) >= requests_per_s)


def known_layouts(task: ServingTask, cards: Cards, catalog: Catalog) -> dict[int, Layout]:
    """By width, those worked out so far for the same work at any load. Add to them, but change none.

    Most edits, and growth, change how many replicas there are and not what one carries.
    """
    return _shelf(_identity(catalog), cards.gpu.sku, cards.per_server, _replica_figures(task))


@once_per_catalog
def _identity(catalog: Catalog) -> object:
    """Stands for the catalog, which is slow to hash and too large to keep alive."""
    return object()


@lru_cache(maxsize=4096)
def _shelf(*_: object) -> dict[int, Layout]:
    return {}


forget_layouts = _shelf.cache_clear
