"""The fewest GPUs whose memory holds a job, and those that meet its deadline."""

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.compute.jobs.deadline import fewest_that, meeting_deadline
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
    plan = held_job(task, cards, catalog)
    if task.load_factor > 1:
        return plan.on(whole_group(round_up(plan.gpus * task.load_factor), cards.per_server))
    return meeting_deadline(plan)


def held_job(task: JobTask, cards: Cards, catalog: Catalog) -> JobPlan:
    c, gpu = catalog.sizing, cards.gpu
    job = job_for(task, gpu)
    shards = _sequence_shards(job)
    holding = fewest_that(lambda gpus: job.fits(gpus, shards), 1, MAX_GPUS, cards.per_server)
    gpus = max(shards, holding or whole_group(MAX_GPUS + 1, cards.per_server))
    if task.method == "full":
        least_gb = c.job_memory_multiple * task.planning_gb(c)
        gpus = max(gpus, gpus_to_hold(least_gb, gpu.memory_gb, cards.per_server))
    if (servers := round_up(job.host_ram_gb / cards.most_ram_gb)) > 1:
        gpus = max(gpus, servers * cards.per_server)
    return JobPlan(
        task=task,
        gpu=gpu,
        gpus=gpus,
        together=gpus,
        fits=gpus <= MAX_GPUS,
        fewest_gpus=gpus,
        sized_by="memory",
        job=job,
        sequence_shards=shards,
        pace=job.pace,
        allowance=job.allowance,
        server_gpus=cards.per_server,
        most_gpus=max(gpus, job.most_gpus),
    )


def _sequence_shards(job: Job) -> int:
    shards = 1
    if job.planned_memory_gb(1) > job.capacity_gb:
        room_gb = job.capacity_gb * _MOST_FOR_ACTIVATIONS
        while shards <= MAX_GPUS and job.planned_memory_gb(MAX_GPUS, shards) > room_gb:
            shards *= 2
    return shards
