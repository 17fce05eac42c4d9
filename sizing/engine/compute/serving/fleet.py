"""The replicas that serve one workload."""

from dataclasses import replace

from sizing.engine.common.exact import round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.search import root
from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.arrivals import LEAST_OTHERS, Traffic


@record
class Fleet:
    """`replicas` write the answers. They read the prompts too, unless `readers` do."""

    capacity: Capacity
    replicas: int
    reading: Capacity | None = None
    readers: int = 0

    @property
    def reader_gpus(self) -> int:
        return self.reading.width * self.readers if self.reading else 0

    @lazy
    def gpus(self) -> int:
        return self.capacity.width * self.replicas + self.reader_gpus

    def replica_load(self, task: ServingTask) -> float:
        """Requests at once don't divide evenly, so that is the busiest replica's."""
        each = task.load / self.replicas
        return each if task.requests_per_s else round_up(each)

    def prompts_per_s(self, task: ServingTask) -> float:
        """What the readers must keep up with. Requests at once come back as soon as they are answered."""
        if task.requests_per_s:
            return task.requests_per_s
        replica = self.capacity.replica
        answer_ms = replica.output_tokens * replica.token_ms(task.load / self.replicas)
        return 1000 * task.load / (answer_ms * self.capacity.headroom)

    def at(self, load: float, *, tail: bool = False) -> Traffic:
        """One replica under this load, with the wait for the readers and what they keep in their caches."""
        if not self.capacity.by_rate:
            return self.with_in_flight(load, tail=tail)
        state = self.capacity.under_load(load, tail=tail)
        if not self.reading:
            return state
        return self._joined(state, self.reading.under_load(load * self.replicas / self.readers, tail=tail))

    def with_in_flight(self, requests: float, *, tail: bool = False) -> Traffic:
        """Requests at once can't outrun the readers: those that they hold up are not being answered."""
        if not (reading := self.reading):
            return self.capacity.with_in_flight(requests, tail=tail)
        for_each_reader = self.replicas / self.readers

        def states(others: float, *, tail: bool = False) -> tuple[Traffic, Traffic]:
            read = reading.arrivals.at(others, reading.limits.at if tail else "mean")
            writing = max(1, requests - (read.in_flight - 1) / for_each_reader)
            return self.capacity.with_in_flight(writing, tail=tail), read

        def surplus(busy_share: float) -> float:
            state, read = states(busy_share / (1 - busy_share))
            return read.requests_per_s / (state.requests_per_s * for_each_reader) - 1

        most = reading.arrivals.most_others
        busy_share = root(surplus, LEAST_OTHERS, most / (most + 1))
        return self._joined(*states(busy_share / (1 - busy_share), tail=tail))

    def _joined(self, state: Traffic, read: Traffic) -> Traffic:
        readers_each = self.readers / self.replicas
        return replace(
            state,
            requests_per_s=min(state.requests_per_s, read.requests_per_s * readers_each),
            in_flight=state.in_flight + (read.in_flight - 1) * readers_each,
            ttft_ms=state.ttft_ms + read.ttft_ms,
            kept_share=read.kept_share,
        )
