"""What a replica's speed depends on, apart from its load."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.records import lazy, record
from sizing.engine.models.shape import AiModel
from sizing.engine.prediction.layout import Layout
from sizing.engine.values import KvPrecision, Precision, Software


@record
class Setup:
    model: AiModel
    gpu: Gpu
    layout: Layout
    precision: Precision
    kv_precision: KvPrecision
    software: Software
    input_tokens: float
    output_tokens: float
    cached_share: float = 0.0  # of a prompt, found in the prefix cache
    speculative: bool = False
    memory_utilization: float | None = None

    @lazy
    def is_stock(self) -> bool:
        return self.software == "default"

    @lazy
    def is_rocm(self) -> bool:
        return self.gpu.software_stack == "rocm"

    @lazy
    def chosen_share(self) -> float:
        """Of the routed experts, by one token."""
        return self.model.experts_per_token / self.model.experts if self.model.experts else 0.0
