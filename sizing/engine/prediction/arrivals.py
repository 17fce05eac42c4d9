"""A replica under real traffic: requests arrive at random, and wait only for what happens to be ahead."""

from dataclasses import replace
from math import inf, log, sqrt

from sizing.engine.common.records import lazy, record
from sizing.engine.common.search import root
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.tails import TAILS, itl_tail
from sizing.engine.values import Percentile

LEAST_OTHERS = 1e-6
_FULLEST = 0.999  # of the places in memory: with all of them taken, the queue never ends
_LONGEST_QUEUE = 1000  # prompts
_PEAK_MS = 3_600_000


@record
class Keeping:
    """Conversations pause between requests, and a prompt is reused only if its cache was kept meanwhile."""

    pause_s: float  # 0 where the cached share was measured, and so needs no keeping
    host_gb: float  # of RAM, for this replica's caches


@record
class Traffic:
    """One replica's state. Latencies are at the percentile that was asked for."""

    requests_per_s: float
    in_flight: float  # what an arriving request finds, itself included
    running: float  # being answered
    ttft_ms: float
    itl_ms: float
    kept_share: float  # of the conversations, whose cache outlasted their pause


class Arrivals:
    """States are found by `others`: the mean number of other requests being served, which is never 0.

    By Little's law everything else follows from that in closed form, and rises with it.
    """

    def __init__(self, replica: Replica, keeping: Keeping | None = None, *, bounded: bool = False) -> None:
        """`bounded` says that the requests at once never exceed a stated peak, so none waits for memory."""
        self.replica, phase = replica, replica.layout.phase
        self._reads, self._writes = phase != "decode", phase != "prefill"
        self._may_fill = self._writes and not bounded
        self._keeping = (
            keeping if keeping and keeping.pause_s and self._reads and replica.setup.cached_share else None
        )
        self._hit = replica.prefill
        self._miss = replica.prefill_with(0) if self._keeping else self._hit
        tied_to_a_gpu = self._reads and replica.setup.cached_share and replica.layout.dp_attention
        self._cold_ms = replica.prefill_with(0).alone_ms if tied_to_a_gpu else 0
        self.most_others = _FULLEST * replica.most_running if self._writes else _LONGEST_QUEUE
        cache_gb = replica.kv_gb_per_request + replica.setup.model.state_mb / 1e3
        self._in_host = self._keeping.host_gb / cache_gb if self._keeping else 0  # conversations
        self._first_steps = replica.constants.serving.first_token_steps

    def at(self, others: float, percentile: Percentile = "mean") -> Traffic:
        replica, hit, miss = self.replica, self._hit, self._miss
        running = min(others + 1, replica.most_running)
        token_ms = replica.token_ms(running) if self._writes else 0.0
        # A replica that only reads prompts is a plain queue, in which `others` are waiting or being read.
        own_ms = replica.output_tokens * token_ms
        prompts = (others if self._reads else 0) + (0 if self._writes else 1)
        kept = self._kept_share(self._keeping, others, own_ms, prompts) if self._keeping else 1.0
        busy_ms = miss.busy_ms + kept * (hit.busy_ms - miss.busy_ms)
        answer_ms = own_ms + prompts * busy_ms
        per_ms = others / answer_ms

        read_ms = miss.alone_ms + kept * (hit.alone_ms - miss.alone_ms) if self._reads else 0.0
        busy_share = per_ms * busy_ms if self._reads else 0.0
        # Prompts' lengths vary about as much as their mean, which makes this queue M/M/1.
        queue_ms = busy_ms / (1 - busy_share)
        if self._cold_ms:
            # A cache lies on one GPU of the replica, so a prompt queues for that one alone, unless reading
            # it all again on another is quicker.
            own_queue_ms = (replica.layout.attention_groups - 1) * queue_ms
            queue_ms += min(own_queue_ms, (self._cold_ms - read_ms) / busy_share)
        full_chance, full_ms = self._wait_for_memory(others, answer_ms) if self._may_fill else (0.0, 0.0)
        steps_ms = self._first_steps * token_ms
        ttft_ms = read_ms + steps_ms + (busy_share * queue_ms + full_chance * full_ms)
        itl_ms = answer_ms / replica.output_tokens if self._writes else 0.0
        in_flight = 1 + per_ms * ttft_ms + (others if self._writes else 0)
        if percentile != "mean":
            tail = TAILS[percentile]
            if self._reads and 1 - kept > tail.share:
                read_ms = miss.alone_ms
            waits = (busy_share, queue_ms), (full_chance, full_ms)
            waits_ms = sum(ms * log(chance / tail.share) for chance, ms in waits if chance > tail.share)
            ttft_ms = max(tail.least_ttft * ttft_ms, read_ms + steps_ms + waits_ms)
            itl_ms *= itl_tail(percentile, speculative=replica.setup.speculative, varied=True)
        return Traffic(1e3 * per_ms, in_flight, running, ttft_ms, itl_ms, kept)

    @property
    def light_load(self) -> float:
        """The `others` at which the replica has a request about a tenth of the time."""
        writing_ms = self.replica.output_tokens * self.replica.token_ms(1) if self._writes else inf
        return 0.1 / (1 + (self._miss.alone_ms if self._reads else 0) / writing_ms)

    def at_rate(self, requests_per_s: float, percentile: Percentile = "mean", stable: float = 0) -> Traffic:
        """A full replica may have pushed out so many caches that it finishes fewer requests than at
        `stable` others, so the search stays below that where it can."""
        enough = stable and self.at(stable).requests_per_s >= requests_per_s
        most = stable if enough else self.most_others
        others = root(lambda n: self.at(n).requests_per_s / requests_per_s - 1, LEAST_OTHERS, most)
        state = self.at(others, percentile)
        return overloaded(state, requests_per_s) if others == self.most_others else state

    def with_in_flight(self, requests: float, percentile: Percentile = "mean") -> Traffic:
        """So many at once, each replaced as it ends. Those that memory can't hold wait for a turn."""
        most = min(self.most_others, requests) if self._writes else self.most_others  # the others are fewer
        tried = {LEAST_OTHERS: self._idle}

        def excess(others: float) -> float:
            tried[others] = tried.get(others) or self.at(others)
            return tried[others].in_flight - requests

        others, places = root(excess, LEAST_OTHERS, most), self.replica.most_running
        state = tried[others] if percentile == "mean" else self.at(others, percentile)
        is_full = others == self.most_others or state.running == places
        held = min(requests, state.in_flight, places) if is_full else requests
        request_ms = state.ttft_ms + (self.replica.output_tokens - 1) * state.itl_ms
        ttft_ms = state.ttft_ms + (requests / held - 1) * request_ms
        return Traffic(
            1e3 * held / request_ms, requests, state.running, ttft_ms, state.itl_ms, state.kept_share
        )

    @lazy
    def _idle(self) -> Traffic:
        return self.at(LEAST_OTHERS)

    def _kept_share(self, keeping: Keeping, others: float, own_ms: float, prompts: float) -> float:
        """Room for caches over the conversations that are pausing, which are the rate times the pause.

        The rate itself rises with the share kept, so this solves for both at once.
        """
        miss_ms, free = self._miss.busy_ms, self.replica.max_requests - (others if self._writes else 1)
        room = max(0, free) + self._in_host
        saved_ms = prompts * (miss_ms - self._hit.busy_ms)
        kept = room * (own_ms + prompts * miss_ms) / (1e3 * keeping.pause_s * others + room * saved_ms)
        return min(1.0, kept)

    def _wait_for_memory(self, others: float, answer_ms: float) -> tuple[float, float]:
        """The chance that a request finds the cache full, and its mean wait then (Sakasegawa's M/M/c).

        Lengths that vary as much as their mean double the variance of the memory in use, as if there were
        half as many requests of twice the size.
        """
        taken, places = others / self.replica.most_running, max(1, self.replica.most_running / 2)
        return taken ** (sqrt(2 * places + 2) - 1), answer_ms / (places * (1 - taken))


def overloaded(full: Traffic, requests_per_s: float) -> Traffic:
    """Past what a replica can finish its queue grows without end. This adds a peak hour's mean wait."""
    excess = max(0, requests_per_s / full.requests_per_s - 1)
    return replace(full, ttft_ms=full.ttft_ms + excess * _PEAK_MS / 2)
