"""The predictor for a resolved workload on one GPU."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.encoders import Encoder
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.prediction.training import Job


def replica_for(
    task: ServingTask,
    gpu: Gpu,
    tensor_parallel: int,
    pipeline_stages: int = 1,
    memory_utilization: float | None = None,
) -> Replica:
    return Replica(
        task.model,
        gpu,
        FITTED,
        precision=task.precision,
        kv_precision=task.kv_precision,
        software=task.software,
        tensor_parallel=tensor_parallel,
        pipeline_stages=pipeline_stages,
        input_tokens=task.input_tokens,
        output_tokens=task.output_tokens,
        memory_utilization=memory_utilization,
    )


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
    )
