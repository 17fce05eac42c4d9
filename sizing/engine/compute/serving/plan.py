"""Serving, sized on one kind of GPU."""

from dataclasses import replace
from typing import Any, Self, cast

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import figure, round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.words import count, number, percent, say
from sizing.engine.compute.plans import MissedLimit, ModelPlan
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.launch import launches
from sizing.engine.compute.serving.layouts import Layouts
from sizing.engine.compute.serving.search import fleet_within, smallest_fleet
from sizing.engine.compute.serving.sentences import how_it_runs, what_the_cache_saves
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.design.compute import GpuMemory, LoadPoint, Range
from sizing.engine.design.trace import Trace
from sizing.engine.models.splitting import split_warning
from sizing.engine.prediction.arrivals import Traffic

_CURVE_POINTS = 16
_NEARLY_ALL = 0.95


@record(kw_only=True)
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
            "latency_at": task.latency_at,
            "max_ttft_ms": task.max_ttft_ms,
            "max_itl_ms": task.max_itl_ms,
        }


@record(kw_only=True)
class ServingPlan(InferencePlan):
    layouts: Layouts
    fleet: Fleet | None = None  # None where no layout holds the model
    best: Traffic | None = None  # set when the limits are out of reach: the fastest that any layout gives
    may_resize: bool = True  # False for a fleet that `layouts` did not give

    @property
    def replicas(self) -> int:
        return self.running.replicas if self.running else super().replicas

    @property
    def joined_gpus(self) -> int:
        return self.gpus if self.fleet and self.fleet.reading else self.together

    @property
    def is_measured(self) -> bool:
        return bool(self.task.measured(self.gpu.sku))

    @lazy
    def running(self) -> Fleet | None:
        """What runs on the hardware that is quoted, which every speed describes."""
        if self.fleet and self.quoted_gpus is not None:
            return fleet_within(self.task, self.layouts, self.fleet, self.quoted_gpus)
        return self.fleet

    @lazy
    def peak(self) -> Traffic:
        """One replica's mean state, if the model runs."""
        return self._state(tail=False)

    def _state(self, *, tail: bool) -> Traffic:
        fleet, task = cast(Fleet, self.running), self.task
        # A rate that has only part of a card's time is that much denser while it has it.
        share = 1 - self.neighbours_load if task.requests_per_s else 1
        return fleet.at(fleet.replica_load(task) / share, tail=tail)

    @property
    def finished_per_s(self) -> float:
        """Requests at the peak, over all replicas."""
        per_s = self.peak.requests_per_s * self.replicas * (1 - self.neighbours_load)
        if self.task.requests_per_s:
            return per_s
        return per_s * self.task.load / (self.replicas * cast(Fleet, self.running).replica_load(self.task))

    @property
    def at_once(self) -> int:
        """At the peak, over all replicas. For a rate it is the mean."""
        return self.task.concurrent_requests or round_up((self.peak.in_flight - 1) * self.replicas) or 1

    @property
    def room_requests(self) -> int | None:
        """The most at once inside the limits. A shared card has none to spare."""
        if self.best or not self.running:
            return None
        return self.at_once if self.neighbours_load else self.running.capacity.at_once * self.replicas

    @property
    def cached_share(self) -> float:
        return self.task.cached_share * self.peak.kept_share

    @property
    def latencies_ms(self) -> tuple[float | None, float | None]:
        if not self.running:
            return None, None
        return self.shared_ms(self.peak.ttft_ms), self.shared_ms(self.peak.itl_ms)

    @property
    def missed_limits(self) -> list[MissedLimit]:
        if not (self.best and self.fleet):
            return []
        capacity = self.fleet.capacity
        limits = (
            ("to the first token", self.task.max_ttft_ms, self.best.ttft_ms, capacity.headroom),
            ("between tokens", self.task.max_itl_ms, self.best.itl_ms, capacity.margin),
        )
        return [MissedLimit(what, ms, best, by) for what, ms, best, by in limits if ms and best * by > ms]

    def on_fewer(self, gpus: int) -> Self:
        return replace(self, quoted_gpus=gpus)

    def gpus_if(self, **changes: Any) -> int | None:
        """For the task with these fields changed. None where its limits would be out of reach."""
        task = replace(self.task, **changes)
        fleet = smallest_fleet(task, self.layouts.of(task))
        return fleet.gpus if fleet else None

    @property
    def gpus_if_tuned(self) -> int:
        may_gain = self.task.software == "default" and self.fleet and self.gpus > 1 and not self.is_measured
        return min(self.gpus, self.gpus_if(software="tuned") or self.gpus) if may_gain else self.gpus

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        if not (fleet := self.fleet):
            return "Planning memory / memory a GPU", {"Memory a GPU": say(self.gpu.memory_gb, "GB")}
        rule, inputs = (
            "Replicas x GPUs a replica",
            {"Replicas": fleet.replicas, "GPUs a replica": self.together},
        )
        if fleet.reading:
            return f"{rule}, plus those that read prompts", {**inputs, "Reading prompts": fleet.reader_gpus}
        return rule, {**inputs}

    def note(self, trace: Trace) -> None:
        super().note(trace)
        task, width = self.task, self.fleet.capacity.layout.attention_width if self.fleet else 1
        if warning := split_warning(task.model, task.precision, width):
            remedy = "Check that your serving engine starts it at this width."
            trace.warn("uneven_split", f"{task.label}: {warning}", remedy)
        if task.software == "default" and not self.is_measured:
            trace.note(
                "stock_software",
                "Serving is sized for stock software, whose published speeds vary more than tuned ones.",
                "Measure your model on a rented GPU before a large order, and enter the throughput.",
            )
        if self.running and self.may_resize and not self.best:
            self._note_small_cache(self.running, trace)

    def _note_small_cache(self, fleet: Fleet, trace: Trace) -> None:
        loses_some = self.peak.kept_share < _NEARLY_ALL
        if not (loses_some or (fleet.reading or fleet.capacity).is_bound_by_its_cache):
            return
        task, saved = self.task, self.gpus - (self.gpus_if(pause_s=0) or self.gpus)
        if not loses_some and saved <= 0:
            return
        cause = (
            f"memory keeps only {percent(self.peak.kept_share)} of conversations through their pauses, so "
            f"{percent(self.cached_share)} of each prompt is reused and not {percent(task.cached_share)}"
            if loses_some
            else "some GPUs are there only to keep conversations in memory through their pauses"
        )
        gain = f"save {count(saved, 'GPU')}" if saved > 0 else "start answers sooner, but save no GPU"
        trace.note(
            "cache_too_small",
            f"{task.label}: {cause}. Enough memory for all of them would {gain}.",
            "More host RAM, an FP8 KV cache, or a cache on disk keeps more.",
        )

    def figures(self) -> dict[str, Any]:
        fleet, (ttft_ms, itl_ms) = self.running, self.latencies_ms
        if not (fleet and ttft_ms and itl_ms):
            return super().figures()
        task, replica, server_gpus = self.task, fleet.capacity.replica, self.layouts.cards.per_server
        use = replica.memory(self.peak.running)
        slices = {"Weights": use.weights_gb, "Engine": use.overhead_gb, "KV cache": use.kv_gb}
        return super().figures() | {
            "gpus_per_replica": fleet.capacity.width,
            "pipeline_stages": replica.layout.pipeline_stages,
            "expert_parallel": replica.layout.expert_parallel,
            "dp_attention": replica.layout.dp_attention,
            "prefill_gpus": fleet.reader_gpus,
            "speculative": task.speculative,
            "how_it_runs": how_it_runs(task, fleet, server_gpus),
            "launch": launches(task, fleet, server_gpus),
            "concurrent_requests": self.at_once,
            "capacity_requests": self.room_requests,
            "requests_per_s": figure(self.finished_per_s),
            "output_tokens_per_s": figure(self.finished_per_s * task.output_tokens),
            "memory": GpuMemory.of(use.capacity_gb, slices),
            "unmeasured": tuple(replica.unmeasured(self.peak.running)),
            "curve": self._curve(fleet),
            **({} if self.is_measured else self._predicted_figures(fleet, ttft_ms, itl_ms)),
        }

    def _predicted_figures(self, fleet: Fleet, ttft_ms: float, itl_ms: float) -> dict[str, Any]:
        task, spread = self.task, fleet.capacity.replica.spread
        figures: dict[str, Any] = {
            "ttft_range_ms": Range.around(ttft_ms, spread.ttft_range),
            "itl_range_ms": Range.around(itl_ms, spread.itl_range),
            "cached_share": figure(self.cached_share),
        }
        if task.latency_at != "mean":
            tail = self._state(tail=True)
            figures |= {
                "ttft_tail_ms": self.shared_ms(tail.ttft_ms),
                "itl_tail_ms": self.shared_ms(tail.itl_ms),
            }
        if task.cached_share and self.may_resize and not self.best and self.quoted_gpus is None:
            without = self.gpus_if(cached_share=0, pause_s=0)
            figures["cache_saves"] = what_the_cache_saves(self.cached_share, self.gpus, without)
        return figures

    def _curve(self, fleet: Fleet) -> tuple[LoadPoint, ...]:
        """From one request a replica to half as many again as the limits allow, or as the peak has."""
        top = max(2, round(1.5 * max(fleet.capacity.at_once, min(self.peak.in_flight, self.at_once))))
        batches = {1, *(max(1, top * step // _CURVE_POINTS) for step in range(1, _CURVE_POINTS + 1))}
        if not self.task.requests_per_s:
            batches.add(int(fleet.replica_load(self.task)))
        states = ((batch, fleet.with_in_flight(batch)) for batch in sorted(batches))
        return tuple(
            LoadPoint(
                concurrent_requests=batch * fleet.replicas,
                ttft_ms=self.shared_ms(state.ttft_ms),
                itl_ms=self.shared_ms(state.itl_ms),
            )
            for batch, state in states
        )
