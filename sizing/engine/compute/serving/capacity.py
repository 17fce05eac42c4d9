"""What one replica carries inside the latency limits, with the safety margin."""

from dataclasses import replace
from math import inf, sqrt

from sizing.engine.common.exact import exact, round_down, round_up
from sizing.engine.common.records import lazy
from sizing.engine.common.search import RUNG, highest_within, root
from sizing.engine.compute.serving.task import Limits, ServingTask
from sizing.engine.prediction.arrivals import LEAST_OTHERS, Arrivals, Keeping, Traffic, overloaded
from sizing.engine.prediction.serving import Replica

# With the phases split, the share of the wait for the first token that each side may use.
_TTFT_SHARES = {"both": 1.0, "prefill": 0.75, "decode": 0.25}
_LOADS_KEPT = 32


class Capacity:
    """A load here is in the task's own unit, a rate or requests at once. A reader's is always a rate.

    The time between tokens, times `margin`, must be inside its limit. The smaller `headroom` does the same
    for the first token, and both limits must hold at that many times a rate, since slower hardware also
    has more requests in it. Nothing here may depend on the size of the load, or on its name: see `Layouts`.
    """

    def __init__(
        self, task: ServingTask, replica: Replica, memory_batch: int, keeping: Keeping, headroom: float
    ) -> None:
        self._task, self.replica, self.memory_batch, self.keeping = task, replica, memory_batch, keeping
        self.layout, self.width, self.limits = replica.layout, replica.layout.gpus, task.limits
        self.margin, self.headroom = replica.spread.itl_margin, headroom
        self._most_ttft_ms = (self.limits.ttft_ms or inf) * _TTFT_SHARES[self.layout.phase]
        self._most_itl_ms = self.limits.itl_ms or inf
        self._in_flight: dict[tuple[float, bool], Traffic] = {}
        self.by_rate = bool(task.requests_per_s) or self.layout.phase == "prefill"

    def under(self, limits: Limits) -> "Capacity":
        task = replace(self._task, max_ttft_ms=limits.ttft_ms, max_itl_ms=limits.itl_ms)
        return type(self)(task, self.replica, self.memory_batch, self.keeping, self.headroom)

    @lazy
    def arrivals(self) -> Arrivals:
        # Work that nobody waits for is fed to a replica as it has room.
        return Arrivals(self.replica, self.keeping, bounded=not (self.by_rate and self.limits.ttft_ms))

    @property
    def _least_others(self) -> float:
        """A replica that meets the limits only while it stands all but idle does not count."""
        return self.arrivals.light_load if self.by_rate else LEAST_OTHERS

    @lazy
    def _most_others(self) -> float:
        most = self.arrivals.most_others
        return most if self.layout.phase == "prefill" else min(self.memory_batch, most)

    @lazy
    def others(self) -> float:
        """At the highest load inside the limits; 0 if there is none. See `Arrivals`."""
        return highest_within(self._strain_at, self._least_others, self._most_others)

    @lazy
    def carries(self) -> float:
        if not self.others:
            return 0
        full = self.arrivals.at(self.others)
        if self.by_rate:
            return full.requests_per_s / self.headroom
        return min(self.memory_batch, round_down(full.in_flight))

    @property
    def at_once(self) -> int:
        """The requests in the replica when it carries all that it can."""
        return round_up(self.arrivals.at(self.others).in_flight if self.by_rate else self.carries)

    @property
    def short_of_memory(self) -> bool:
        """Whether tokens would still come soon enough with memory full."""
        return self._strains_at(self._most_others)[1] <= 1

    @property
    def is_bound_by_its_cache(self) -> bool:
        """Whether any more load would push out the caches of conversations that are pausing."""
        return self.arrivals.at(min(self.others / RUNG**2, self._most_others) or LEAST_OTHERS).kept_share < 1

    @property
    def bound_by(self) -> str:
        first, between = self._strains_at(self.others)
        if max(first, between) < RUNG**20 or self.carries == self.memory_batch:
            return "memory"
        return "the wait for the first token" if first > between else "the time between tokens"

    @property
    def best(self) -> Traffic:
        """At the lightest load, and at the percentile that the limits bound."""
        return self.arrivals.at(self._least_others, self.limits.at)

    def replicas_for(self, load: float) -> int:
        return max(1, round_up(load / self.carries))

    def strain(self, state: Traffic) -> float:
        """The share of the tighter limit that is used, margin included: over 1 breaks it."""
        return max(self._strains(state))

    def under_load(self, load: float, *, tail: bool = False) -> Traffic:
        """The best estimate, as a mean or at the limits' percentile. Too much load queues."""
        if self.by_rate:
            return self.arrivals.at_rate(load, self.limits.at if tail else "mean", stable=self.others)
        return self.with_in_flight(load, tail=tail)

    def with_in_flight(self, requests: float, *, tail: bool = False) -> Traffic:
        """A design's chart asks for the same few loads after every edit, so the latest are kept."""
        if not (state := self._in_flight.get((requests, tail))):
            if len(self._in_flight) >= _LOADS_KEPT:
                self._in_flight.clear()
            state = self.arrivals.with_in_flight(requests, self.limits.at if tail else "mean")
            self._in_flight[requests, tail] = state
        return state

    def room_needed(self, load: float) -> float:
        """Requests whose cache it must hold. Arrivals come in bunches: three deviations over the mean."""
        if not self.by_rate:
            return load
        mean = self.under_load(load * self.headroom).running - 1
        return min(self.memory_batch, 1 + mean + 3 * sqrt(mean))

    def card_load(self, load: float) -> float:
        """The least share of a card's time in which it carries this load inside the limits."""
        if not self.by_rate:
            return self.strain(self.under_load(load, tail=True)) if self.limits.itl_ms else 1

        def shares(others: float) -> tuple[float, float]:
            state = self.arrivals.at(others, self.limits.at)
            return self.strain(state), load * self.headroom / state.requests_per_s

        # Busier, it needs more of the card for its limits and less for its rate. Find where they meet.
        return max(
            shares(root(lambda n: 1 - (each := shares(n))[1] / (each[0] or 1e-9), LEAST_OTHERS, self.others))
        )

    def _strains(self, state: Traffic) -> tuple[float, float]:
        return (
            self.headroom * state.ttft_ms / self._most_ttft_ms,
            self.margin * state.itl_ms / self._most_itl_ms,
        )

    def _strains_at(self, others: float) -> tuple[float, float]:
        return self._strains(self.arrivals.at(others, self.limits.at))

    def _strain_at(self, others: float) -> float:
        state = self.arrivals.at(others, self.limits.at)
        strain = max(self._strains(state))
        # Running requests push out the caches of pausing ones, so past some point more of them finish fewer.
        may_thrash = strain <= 1 and self.by_rate and state.kept_share < 1
        thrashes = may_thrash and self.arrivals.at(others * RUNG).requests_per_s > state.requests_per_s
        return inf if thrashes else strain


class MeasuredCapacity(Capacity):
    """The customer's own throughput, which is taken to have been reached inside the limits."""

    def __init__(
        self, task: ServingTask, replica: Replica, memory_batch: int, keeping: Keeping, headroom: float
    ) -> None:
        super().__init__(task, replica, memory_batch, keeping, headroom)
        self.margin = self.headroom = 1.0
        self.tokens_per_s = (task.measured_tokens_per_s_per_gpu or 0) * self.width

    @lazy
    def _streams(self) -> float:
        """The requests that it answers at once: each must get a token within the limit, and fit in memory."""
        return min(self.memory_batch, self.tokens_per_s * (self.limits.itl_ms or inf) / 1000)

    @lazy
    def carries(self) -> float:
        if self.by_rate:
            return self.tokens_per_s / self.replica.output_tokens
        return self._streams if self._streams >= 1 else 0

    @property
    def at_once(self) -> int:
        return round_up(self._streams)

    @property
    def short_of_memory(self) -> bool:
        return not self.by_rate and self._streams == self.memory_batch

    @property
    def bound_by(self) -> str:
        return "memory" if self.short_of_memory else "your measured throughput"

    @property
    def best(self) -> Traffic:
        return self.under_load(self.carries if self.by_rate else 1)

    def under_load(self, load: float, *, tail: bool = False) -> Traffic:
        if not self.by_rate:
            return self.with_in_flight(load)
        rate = min(load, self.carries)
        state = self.with_in_flight(self._streams * rate / self.carries)
        running = rate * state.itl_ms * self.replica.output_tokens / 1000
        return overloaded(
            replace(state, requests_per_s=rate, in_flight=1 + running, running=1 + running), load
        )

    def with_in_flight(self, requests: float, *, tail: bool = False) -> Traffic:
        """A measurement says nothing of a near-empty replica, which keeps its predicted times."""
        idle, running = self.arrivals.at(LEAST_OTHERS), min(self.memory_batch, requests)
        each_ms = 1000 / self.tokens_per_s
        itl_ms = exact(max(running * each_ms, min(idle.itl_ms, self._streams * each_ms)))
        answer_ms = itl_ms * self.replica.output_tokens
        ttft_ms = min(idle.ttft_ms, self.limits.ttft_ms or inf) + answer_ms * (requests / running - 1)
        return Traffic(1000 * running / answer_ms, requests, running, ttft_ms, itl_ms, 1)

    def card_load(self, load: float) -> float:
        if self.by_rate:
            return load / self.carries
        return self.under_load(load).itl_ms / self.limits.itl_ms if self.limits.itl_ms else 1
