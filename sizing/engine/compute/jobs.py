"""Training and fine-tuning: the memory floor, and the GPUs that meet a deadline."""

from bisect import bisect_left

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.compute.memory import gpus_to_hold, model_memory_gb, whole_group
from sizing.engine.compute.plans import JobPlan
from sizing.engine.compute.predictors import job_for
from sizing.engine.compute.resolve import JobTask
from sizing.engine.prediction.training import Job
from sizing.engine.values import MAX_GPUS

# Long sequences are split until their activations leave a quarter of the card for the model's state.
_MOST_FOR_ACTIVATIONS = 0.75


def size_job(task: JobTask, gpu: Gpu, catalog: Catalog) -> JobPlan:
    """A job with no deadline gets its memory floor here; the split may give it more."""
    job = job_for(task, gpu)
    shards = _sequence_shards(job)
    floor = max(
        shards, whole_group(bisect_left(range(MAX_GPUS + 1), True, lo=1, key=lambda n: job.fits(n, shards)))
    )
    if task.method == "full":
        least_gb = catalog.sizing.job_memory_multiple * model_memory_gb(task, catalog.sizing)
        floor = max(floor, gpus_to_hold(least_gb, gpu.memory_gb))
    rate = task.measured(gpu.sku) or job.tokens_per_s_per_gpu
    per_billion = gpu_hours(1, rate, job.whole_run_factor)
    in_time = gpus_for_deadline(per_billion * task.tokens_b, task.days) if task.tokens_b and task.days else 0
    gpus = max(floor, in_time)
    return JobPlan(
        task=task,
        gpu=gpu,
        gpus=gpus,
        together=gpus,
        fits=floor <= MAX_GPUS,
        job=job,
        floor=floor,
        sequence_shards=shards,
        tokens_per_s_per_gpu=rate,
        gpu_hours_per_billion=per_billion,
        sized_by="deadline" if in_time > floor else "memory",
    )


def gpu_hours(tokens_b: float, tokens_per_s_per_gpu: float, whole_run_factor: float) -> float:
    """Whole runs take longer than a benchmark's pace: restarts, checkpoints and evaluation.

    >>> round(gpu_hours(3.6, 1000, 1.34))
    1340
    """
    return tokens_b * 1e9 / tokens_per_s_per_gpu / 3600 * whole_run_factor


def gpus_for_deadline(total_gpu_hours: float, days: float) -> int:
    """
    >>> gpus_for_deadline(2400, 10)
    16
    """
    return whole_group(round_up(total_gpu_hours / (days * 24)))


def _sequence_shards(job: Job) -> int:
    shards = 1
    if not job.fits(1):
        room_gb = job.capacity_gb * _MOST_FOR_ACTIVATIONS
        while shards <= MAX_GPUS and job.planned_memory_gb(MAX_GPUS, shards) > room_gb:
            shards *= 2
    return shards
