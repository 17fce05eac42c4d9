"""What fills each GPU of a serving replica."""

from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.prediction.constants import MemoryConstants

# Engines profile a smaller batch, and so reserve less, on cards below this size.
_FULL_RESERVE_FROM_GB = 80
# Start-up logs show smaller KV pools in two cases than the fit to H100s explains. The causes are unknown.
_PCIE_GROUP_GB = 1.8  # 0 to 4 GB a GPU, on four and eight RTX PRO 6000s
_MULTIMODAL_HYBRID_GB = 3.2  # 2 to 7 GB, with an image tower and linear-attention layers


class MemoryUse(NamedTuple):
    """One GPU, in decimal GB. The overhead includes the share that the engine leaves unused."""

    weights_gb: float
    overhead_gb: float
    kv_gb: float
    capacity_gb: float


def engine_overhead_gb(model: AiModel, gpu: Gpu, gpus: int, constants: MemoryConstants) -> float:
    """Working space for logits and activations, the CUDA context, and NCCL's buffers."""
    working_gb = (
        constants.gb_per_100k_vocab * model.vocab / 1e5
        + constants.gb_per_10k_hidden * model.hidden_size / 1e4
    )
    collective_gb = constants.multi_gpu_gb if gpus > 1 else 0.0
    if gpus > 1 and gpu.interconnect == "pcie":
        collective_gb += _PCIE_GROUP_GB
    if model.vision_params_b and model.linear_layers:
        working_gb += _MULTIMODAL_HYBRID_GB
    batch_share = min(1.0, gpu.memory_gb / _FULL_RESERVE_FROM_GB)
    return constants.base_gb + working_gb * batch_share + collective_gb
