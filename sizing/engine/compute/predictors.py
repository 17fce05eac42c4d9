"""The predictor for a resolved workload on one GPU."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.encoders import Encoder
from sizing.engine.prediction.layout import Layout
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.prediction.training import Job


def replica_for(task: ServingTask, gpu: Gpu, layout: Layout, memory_utilization: float) -> Replica:
    setup = Setup(
        task.model,
        gpu,
        layout,
        task.precision,
        task.kv_precision,
        task.software,
        task.input_tokens,
        task.output_tokens,
        task.cached_share,
        task.speculative,
        memory_utilization,
    )
    return Replica(setup, FITTED)


def encoder_for(task: ServingTask, gpu: Gpu) -> Encoder:
    return Encoder(
        task.model,
        gpu,
        FITTED,
        precision=task.precision,
        software=task.software,
        input_tokens=task.input_tokens,
    )


def job_for(task: JobTask, gpu: Gpu) -> Job:
    return Job(
        task.model,
        gpu,
        FITTED,
        method=task.method,
        precision=task.precision,
        software=task.software,
        sequence_tokens=task.sequence_tokens,
        sequences_per_gpu=task.sequences_per_gpu,
        adapter_fraction=task.adapter_fraction,
        objective=task.objective,
        rollouts=task.rollouts,
        offload=task.offload,
        measured_tokens_per_s=task.measured(gpu.sku),
    )
