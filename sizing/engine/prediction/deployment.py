"""Whole deployments: some replicas that answer, and perhaps others that only read prompts."""

from dataclasses import replace
from typing import NamedTuple

from sizing.engine.common.search import root
from sizing.engine.prediction.arrivals import Arrivals
from sizing.engine.prediction.layout import Layout, heads_split
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.tails import itl_tail
from sizing.engine.values import Percentile


class Point(NamedTuple):
    """Latencies, and the output of the whole deployment."""

    ttft_ms: float
    itl_ms: float
    output_tokens_per_s: float
    concurrent_requests: float


class Deployment(NamedTuple):
    replica: Replica
    replicas: int = 1
    reader: Replica | None = None
    readers: int = 0

    @property
    def fullest_batch(self) -> int:
        return self.replica.fullest_batch * self.replicas

    def benchmark(self, requests: float, percentile: Percentile = "mean") -> Point:
        """`requests` start together, and each is replaced as it ends. Those that memory can't hold queue."""
        replica, requests = self.replica, max(1, requests)
        batch = max(1, requests / self.replicas)
        if self.reader:
            ttft_ms, itl_ms, running = self._split_benchmark(self.reader, requests)
            opening_ms = (requests - 1) * self.reader.prefill.busy_ms / self.readers
        else:
            ttft_ms, itl_ms = _in_step(replica, min(batch, replica.most_running))
            running = min(requests, replica.most_running * self.replicas)
            opening_ms = (batch - 1) * replica.prefill.busy_ms
        request_ms = ttft_ms + (replica.output_tokens - 1) * itl_ms
        ttft_ms += (requests / running - 1) * request_ms
        if percentile != "mean":  # the slowest first tokens are the last of the opening burst
            ttft_ms = max(
                ttft_ms * itl_tail(percentile, speculative=False, varied=False),
                (self.reader or replica).prefill.alone_ms + opening_ms,
            )
            itl_ms *= itl_tail(percentile, speculative=replica.setup.speculative, varied=False)
        return Point(ttft_ms, itl_ms, 1e3 * running * replica.output_tokens / request_ms, requests)

    def _split_benchmark(self, reader: Replica, requests: float) -> tuple[float, float, float]:
        """Also the requests that don't queue. The others wait for a reader, or for memory."""
        replica, fit = self.replica, self.replica.constants.serving
        interval_ms = reader.prefill.busy_ms / self.readers
        ttft_ms = reader.prefill.alone_ms + fit.split_ahead_share * (requests - 1) * interval_ms

        def answer_ms(writing: float) -> float:
            return (replica.output_tokens - 1) * replica.token_ms(writing / self.replicas)

        def excess(writing: float) -> float:
            """Over what the readers can feed, or what is left beside the requests being read."""
            return writing - answer_ms(writing) * min(1 / interval_ms, (requests - writing) / ttft_ms)

        writing = root(excess, 0, min(requests, replica.most_running * self.replicas))
        itl_ms = replica.token_ms(writing / self.replicas)
        if not writing:  # answers of one token
            return ttft_ms, itl_ms, min(requests, ttft_ms / interval_ms)
        return ttft_ms, itl_ms, min(requests, writing * (1 + ttft_ms / answer_ms(writing)))

    def arrivals(self, requests_per_s: float, percentile: Percentile = "mean") -> Point:
        """Requests arrive at random, and are dealt evenly among the replicas."""
        pools = [(self.replica, self.replicas), *([(self.reader, self.readers)] if self.reader else [])]
        states = [
            (Arrivals(each).at_rate(requests_per_s / count, percentile), count) for each, count in pools
        ]
        rate = min(state.requests_per_s * count for state, count in states)
        return Point(
            ttft_ms=sum(state.ttft_ms for state, _ in states),
            itl_ms=states[0][0].itl_ms,
            output_tokens_per_s=rate * self.replica.output_tokens,
            concurrent_requests=sum((state.in_flight - 1) * count for state, count in states),
        )


def _in_step(replica: Replica, batch: float) -> tuple[float, float]:
    """A request waits once for every other's prefill: some before its first token, the rest after it."""
    fit, token_ms = replica.constants.serving, replica.token_ms(batch)
    ahead_share = min(
        1.0, fit.prefills_ahead_share * (fit.default_ahead_factor if replica.setup.is_stock else 1)
    )
    others_ms = (batch - 1) * replica.prefill.busy_ms
    # What is not ahead is spread over the answer's tokens, of which the first is one.
    between_ms = (1 - ahead_share) * others_ms / replica.output_tokens
    waiting_ms = fit.waiting_request_ms * batch / replica.layout.attention_groups
    first_ms = replica.prefill.alone_ms + ahead_share * others_ms + between_ms
    ttft_ms = first_ms + fit.first_token_steps * token_ms + waiting_ms
    return ttft_ms, token_ms + (between_ms if replica.output_tokens > 1 else 0)


def deploy(replica: Replica, gpus: int, prefill_gpus: int = 0) -> Deployment:
    """`gpus` in all. Readers are laid out like the replica, but only as wide as the model needs."""
    replicas = max(1, (gpus - prefill_gpus) // replica.layout.gpus)
    if not prefill_gpus:
        return Deployment(replica, replicas)
    setup, layout = replica.setup, replica.layout
    for width in (width for width in range(1, prefill_gpus + 1) if prefill_gpus % width == 0):
        whole_experts = width if layout.expert_parallel > 1 else 1
        trial = Layout(width, 1, whole_experts, layout.dp_attention, "prefill")
        reader = Replica(replace(setup, layout=trial), replica.constants)
        if reader.max_requests and heads_split(setup.model, trial.attention_width):
            break
    return Deployment(replica, replicas, reader, prefill_gpus // reader.layout.gpus)
