"""Says, in plain sentences, where a prediction lies outside what was measured."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.prediction.constants import GpuRuns, Measured
from sizing.engine.prediction.links import crosses_network, crosses_pcie
from sizing.engine.prediction.setup import Setup

_FEW_RUNS = 20


def serving_gaps(setup: Setup, measured: Measured, batch: float) -> list[str]:
    model, layout = setup.model, setup.layout
    gaps = _gpu_gaps(model, setup.gpu, measured)
    if layout.pipeline_stages > 1:
        gaps.append("No measured replica is a pipeline.")
    if crosses_network(setup):
        gaps.append("Few measured replicas span more than one server.")
    if layout.phase != "both" and not model.experts:
        gaps.append("No dense model was measured with prompts and answers on separate GPUs.")
    if layout.tensor_parallel > 1 and crosses_pcie(setup):
        gaps.append("Few measured runs split a model across PCIe cards.")
    if setup.input_tokens > measured.input_tokens:
        gaps.append(f"Latency was measured only for inputs up to {measured.input_tokens:,} tokens.")
    if batch / layout.attention_groups > measured.concurrent_requests:
        most = measured.concurrent_requests
        gaps.append(f"Latency was measured only up to {most:,} requests at once on a replica.")
    if model.linear_layers:
        gaps.append("Few measured models have linear-attention or Mamba layers.")
    if model.extra_cache_values:
        gaps.append("Few measured models have sparse or compressed attention.")
    return gaps


def training_gaps(gpu: Gpu, measured: Measured, sequence_tokens: int, gpus: int) -> list[str]:
    gaps = []
    runs = _runs(gpu, measured).training
    if not runs:
        gaps.append(f"No training was measured on the {gpu.name}: its data sheet sets the speed.")
    if gpus > 1 and gpu.interconnect == "pcie":
        gaps.append("Training across PCIe cards was measured only for small models in one machine.")
    if sequence_tokens > measured.sequence_tokens:
        most = measured.sequence_tokens
        gaps.append(f"Training was measured only for sequences up to {most:,} tokens.")
    if gpus > measured.training_gpus:
        gaps.append(f"No run on more than {measured.training_gpus:,} GPUs was measured: expect less a GPU.")
    return gaps


def _gpu_gaps(model: AiModel, gpu: Gpu, measured: Measured) -> list[str]:
    runs = _runs(gpu, measured)
    if not runs.dense + runs.mixture:
        return [f"No serving was measured on the {gpu.name}: its data sheet sets the speed."]
    alike, kind = (runs.mixture, "mixture of experts") if model.experts else (runs.dense, "dense model")
    if not alike:
        return [f"No latency of a {kind} was measured on the {gpu.name}."]
    if alike < _FEW_RUNS:
        return [f"Few runs measure the latency of a {kind} on the {gpu.name}."]
    return []


def _runs(gpu: Gpu, measured: Measured) -> GpuRuns:
    for runs in measured.gpus:
        if runs.sku == gpu.sku:
            return runs
    return GpuRuns(sku=gpu.sku, dense=0, mixture=0, training=0)
