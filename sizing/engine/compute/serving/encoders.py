"""Models that read a prompt and write no tokens, such as embedders. They keep no KV cache."""

from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import figure, round_down, round_up
from sizing.engine.common.records import record
from sizing.engine.common.words import rough
from sizing.engine.compute.memory import gpus_to_hold
from sizing.engine.compute.plans import Cards, MissedLimit
from sizing.engine.compute.predictors import encoder_for
from sizing.engine.compute.serving.plan import InferencePlan
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.design.compute import GpuMemory
from sizing.engine.prediction.encoders import UNMEASURED, Encoder
from sizing.engine.prediction.shipped import FITTED


@record(kw_only=True)
class EncoderPlan(InferencePlan):
    encoder: Encoder
    requests_per_s: float
    requests_per_s_per_replica: float  # with the margin taken off
    latency_ms: float
    in_time: bool

    @property
    def latencies_ms(self) -> tuple[float | None, float | None]:
        return self.shared_ms(self.latency_ms), None

    @property
    def missed_limits(self) -> list[MissedLimit]:
        limit_ms = self.task.max_ttft_ms or 0
        return [] if self.in_time else [MissedLimit("to answer", limit_ms, self.latency_ms, 1)]

    def gpu_rule(self) -> tuple[str, dict[str, object]]:
        return "Requests a second / what one replica answers, rounded up", {
            "Requests a second": self.requests_per_s,
            "One replica, after the margin": rough(self.requests_per_s_per_replica),
        }

    def figures(self) -> dict[str, Any]:
        encoder = self.encoder
        slices = {"Weights": encoder.weights_gb, "Batch and engine": encoder.memory_gb - encoder.weights_gb}
        return super().figures() | {
            "requests_per_s": figure(self.requests_per_s),
            "memory": GpuMemory.of(
                encoder.capacity_gb, {name: gb / self.together for name, gb in slices.items()}
            ),
            "unmeasured": (UNMEASURED,),
        }


def size_encoder(task: ServingTask, cards: Cards, catalog: Catalog) -> EncoderPlan:
    gpu, planned_gb = cards.gpu, task.planning_gb(catalog.sizing)
    encoder = encoder_for(task, gpu)
    width = max(
        gpus_to_hold(planned_gb, gpu.memory_gb, cards.per_server),
        gpus_to_hold(encoder.memory_gb, encoder.capacity_gb, cards.per_server),
    )
    measured = task.measured(gpu.sku)
    margin = 1 if measured else FITTED.spread(task.software).itl_margin
    per_replica = measured * width / task.input_tokens if measured else encoder.requests_per_s / margin
    # Requests that arrive together must all be answered within the limit.
    limit_ms = task.max_ttft_ms or catalog.sizing.chat_ttft_ms
    rate = task.requests_per_s or (task.concurrent_requests or 1) * 1000 / limit_ms
    request_ms = encoder.latency_ms / encoder.batch
    batch = (
        min(encoder.batch, round_down(limit_ms / margin / request_ms)) if task.max_ttft_ms else encoder.batch
    )
    latency_ms = max(1, batch) * request_ms
    return EncoderPlan(
        task=task,
        gpu=gpu,
        gpus=width * max(1, round_up(rate / per_replica)),
        together=width,
        fits=width <= cards.widths[-1],
        card_memory=max(planned_gb / gpu.memory_gb, encoder.memory_gb / encoder.capacity_gb),
        card_load=max(rate / per_replica, latency_ms * margin / limit_ms if task.max_ttft_ms else 0),
        encoder=encoder,
        requests_per_s=rate,
        requests_per_s_per_replica=per_replica,
        latency_ms=latency_ms,
        in_time=batch >= 1,
    )
