"""The ways to lay a model on one kind of server, each with what a replica of it carries."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from itertools import chain
from math import inf
from operator import attrgetter

from sizing.engine.catalog.memo import Recent
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_down
from sizing.engine.compute.memory import gpus_to_hold
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.predictors import replica_for
from sizing.engine.compute.serving.capacity import Capacity, MeasuredCapacity
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.arrivals import Keeping
from sizing.engine.prediction.layout import WIDTHS, Layout, Phase

_EXPERT_WIDTHS = (2, 4, 8, 16, 32, 64)
_MOST_PIPELINES_TRIED = 2
_NOT_OF_A_REPLICA = {"label", "share", "concurrent_requests", "requests_per_s", "people", "utilization"}
_replica_figures = attrgetter(*(f.name for f in fields(ServingTask) if f.name not in _NOT_OF_A_REPLICA))
_layout = cache(Layout)  # there are few, and each is asked for again and again
_capacities = Recent[dict[Layout, Capacity]](1024)


class Layouts:
    """Most edits, and growth, change how many replicas there are and not what one carries. So capacities
    are kept, and shared by every task that differs only in the size of its load."""

    def __init__(self, task: ServingTask, cards: Cards, catalog: Catalog) -> None:
        self._task, self.cards, self._catalog, self._c = task, cards, catalog, catalog.sizing
        self._host_gb = catalog.sizing.host_cache_share * cards.ram_gb / cards.per_server  # for each GPU
        alike = cards.gpu.sku, self._host_gb, bool(task.requests_per_s), _replica_figures(task)
        self._known = _capacities.get(catalog, alike, dict)
        self._planning_gb = task.planning_gb(self._c)
        self.fewest_gpus = gpus_to_hold(self._planning_gb, cards.gpu.memory_gb, cards.per_server)
        self._widths = [width for width in cards.widths if width >= self.fewest_gpus]
        self._measured = bool(task.measured(cards.gpu.sku))
        self._tunes = task.software == "tuned" and not self._measured and cards.gpu.interconnect != "pcie"

    def of(self, task: ServingTask) -> "Layouts":
        return Layouts(task, self.cards, self._catalog)

    @property
    def may_split(self) -> bool:
        return self._tunes and self.cards.has_fabric and self._task.output_tokens > 1

    def every(self, phase: Phase = "both", below: float = inf) -> Iterator[Capacity]:
        """Those that hold the model on fewer GPUs than `below`."""
        return chain(self.plain(phase, below), self.spread_experts(phase, below))

    def plain(self, phase: Phase = "both", below: float = inf) -> Iterator[Capacity]:
        """Those that hold the model, narrowest first. Stages add memory and no speed, so they are tried only
        while it is short."""
        widest = min(self.cards.per_server * self.cards.linked_servers, WIDTHS[-1])
        tensor_widths, last, pipelines = self._task.tensor_widths, None, 0
        for width in self._widths:
            tensor = tensor_widths[bisect_right(tensor_widths, min(width, widest)) - 1]
            # Inside a server, more replicas serve as well as stages and are simpler to run.
            enough = last and tensor < width and not (last.width >= widest and last.short_of_memory)
            if enough or width >= below or pipelines == _MOST_PIPELINES_TRIED:
                return
            layout = _layout(tensor, width // tensor, phase=phase)
            if (capacity := self.capacity(layout)).memory_batch:
                yield capacity
                last, pipelines = capacity, pipelines + (tensor < width)

    def spread_experts(self, phase: Phase = "both", below: float = inf) -> Iterator[Capacity]:
        """Whole experts on each GPU, with data-parallel attention."""
        experts, cards = self._task.model.experts, self.cards
        for width in _EXPERT_WIDTHS if self._tunes and experts else ():
            if (
                width < below
                and width in self._widths
                and experts % width == 0
                and (width <= cards.per_server or cards.has_fabric)
            ):
                capacity = self.capacity(_layout(width, 1, width, dp_attention=True, phase=phase))
                if capacity.memory_batch:
                    yield capacity

    def capacity(self, layout: Layout) -> Capacity:
        if not (capacity := self._known.get(layout)):
            capacity = self._known[layout] = self._work_out(layout)
        return capacity

    def _work_out(self, layout: Layout) -> Capacity:
        task, gpu, c = self._task, self.cards.gpu, self._c
        replica = replica_for(task, gpu, layout, c.memory_utilization)
        planning_room_gb = layout.gpus * gpu.memory_gb - self._planning_gb
        by_planning_rule = round_down(planning_room_gb / max(replica.kv_gb_per_request, 1e-6))
        by_real_fit = max(1, round_down(replica.max_requests * c.kv_fill))
        holds = by_planning_rule >= 1 and replica.holds(task.max_context_tokens)
        memory_batch = min(by_planning_rule, by_real_fit, replica.fullest_batch) if holds else 0
        keeping = Keeping(task.pause_s, self._host_gb * layout.gpus)
        kind = MeasuredCapacity if self._measured else Capacity
        return kind(task, replica, memory_batch, keeping, 1 + c.serving_headroom)
