"""The fewest GPUs whose memory holds a job, and those that meet its deadline."""

from bisect import bisect_left

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.memory import gpus_to_hold, whole_group
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.predictors import job_for
from sizing.engine.prediction.training import Job
from sizing.engine.values import MAX_GPUS

# Long sequences are split until their activations leave a quarter of the card for the model's state.
_MOST_FOR_ACTIVATIONS = 0.75


def size_job(task: JobTask, cards: Cards, catalog: Catalog) -> JobPlan:
    """A job with no deadline gets the fewest GPUs that hold it here; the split may give it more."""
    c, gpu = catalog.sizing, cards.gpu
    job = job_for(task, gpu)
    shards = _sequence_shards(job)
    holding = bisect_left(range(MAX_GPUS + 1), True, lo=1, key=lambda gpus: job.fits(gpus, shards))
    fewest_gpus = max(shards, whole_group(holding, cards.per_server))
    if task.method == "full":
        least_gb = c.job_memory_multiple * task.planning_gb(c)
        fewest_gpus = max(fewest_gpus, gpus_to_hold(least_gb, gpu.memory_gb, cards.per_server))
    rate = task.measured(gpu.sku) or job.tokens_per_s_per_gpu
    per_billion = gpu_hours(1, rate, job.whole_run_factor)
    in_time = (
        gpus_for_deadline(per_billion * task.tokens_b, task.days, cards.per_server)
        if task.tokens_b and task.days
        else 0
    )
    gpus = max(fewest_gpus, in_time)
    return JobPlan(
        task=task,
        gpu=gpu,
        gpus=gpus,
        together=gpus,
        fits=fewest_gpus <= MAX_GPUS,
        job=job,
        fewest_gpus=fewest_gpus,
        sequence_shards=shards,
        tokens_per_s_per_gpu=rate,
        gpu_hours_per_billion=per_billion,
        sized_by="deadline" if in_time > fewest_gpus else "memory",
    )


def gpu_hours(tokens_b: float, tokens_per_s_per_gpu: float, whole_run_factor: float) -> float:
    """Whole runs take longer than a benchmark's pace: restarts, checkpoints and evaluation.

    >>> round(gpu_hours(3.6, 1000, 1.34))
    1340
    """
    return tokens_b * 1e9 / tokens_per_s_per_gpu / 3600 * whole_run_factor


def gpus_for_deadline(total_gpu_hours: float, days: float, server_gpus: int) -> int:
    """
    >>> gpus_for_deadline(2400, 10, 8)
    16
    """
    return whole_group(round_up(total_gpu_hours / (days * 24)), server_gpus)


def _sequence_shards(job: Job) -> int:
    shards = 1
    if not job.fits(1):
        room_gb = job.capacity_gb * _MOST_FOR_ACTIVATIONS
        while shards <= MAX_GPUS and job.planned_memory_gb(MAX_GPUS, shards) > room_gb:
            shards *= 2
    return shards
