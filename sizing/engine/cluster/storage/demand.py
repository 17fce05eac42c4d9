"""What the work reads, writes and keeps."""

from collections.abc import Sequence

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.common.exact import divide_up, exact
from sizing.engine.common.records import record
from sizing.engine.common.words import number, say
from sizing.engine.compute.jobs.checkpoints import checkpoint_write_gb_s, read_rate_gb_s
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.pools import Compute, PoolPlan
from sizing.engine.request.requirement import StorageAnswers


@record
class Demand:
    read_gb_s: float = 0.0
    write_gb_s: float = 0.0
    needed_tb: float = 0.0
    checkpoint_gb: float = 0.0
    training_gpus: float = 0.0  # a fine-tuning GPU counts for its fraction
    serving_gb_s: float = 0.0
    weights_tb: float = 0.0

    @property
    def peak_gb_s(self) -> float:
        return max(self.read_gb_s, self.write_gb_s)


def _training_gpus(pool: PoolPlan, assembly: Assembly) -> float:
    if not pool.plans:
        return min(pool.needed_gpus, pool.working_gpus) if assembly.requirement.coupled else 0
    c, working_gpus = assembly.conventions, pool.working_gpus
    reading = [min(plan.gpus, working_gpus) * plan.task.read_fraction(c) for plan in pool.plans]
    return min(_at_once(pool.plans, reading) * pool.load_scale, working_gpus)


def _at_once(plans: Sequence[Plan], amounts: Sequence[float]) -> float:
    """The sum of an amount for each plan. Of the jobs in a queue, only the largest counts."""
    queued = others = 0.0
    for plan, amount in zip(plans, amounts, strict=True):
        if plan.turn == 1:
            others += amount
        elif amount > queued:
            queued = amount
    return queued + others


def _serving_gb(pool: PoolPlan) -> float:
    """One copy of the weights for each node that serves them."""
    gb, server_gpus = 0.0, pool.platform.server_gpus
    for plan in pool.plans:
        gb += plan.task.served_weights_gb * min(divide_up(plan.gpus, server_gpus), pool.working_nodes)
    return pool.load_scale * gb


def _dataset_tb(answers: StorageAnswers, compute: Compute, c: Conventions) -> float:
    if answers.dataset_tb is not None:
        return answers.dataset_tb
    return exact(sum([plan.task.dataset_tb(c) for plan in compute.plans]))


def archive_tb(answers: StorageAnswers, compute: Compute, c: Conventions) -> float:
    """Milestone checkpoints are kept for good, so they go to the object tier."""
    milestones = answers.milestone_checkpoints
    checkpoints_gb = (
        milestones * sum(plan.task.checkpoint_gb(c) for plan in compute.plans) if milestones else 0
    )
    return exact((answers.archive_tb or 0) + checkpoints_gb / 1000)


def _weights_tb(compute: Compute) -> float:
    """Each model is stored once, whatever uses it."""
    return sum([gb for _, _, gb in {plan.task.stored_model for plan in compute.plans}]) / 1000


def storage_needed_tb(assembly: Assembly, compute: Compute) -> float:
    """A job in a queue needs its checkpoints only while it runs."""
    c, answers = assembly.conventions, assembly.requirement.storage
    checkpoints_gb = _at_once(compute.plans, [plan.task.checkpoint_gb(c) for plan in compute.plans])
    return exact(
        _dataset_tb(answers, compute, c)
        + (answers.growth_tb or 0)
        + (answers.retained_checkpoints or c.retained_checkpoints) * checkpoints_gb / 1000
        + _weights_tb(compute) * (answers.model_versions or 1)
    )


def storage_demand(assembly: Assembly, compute: Compute, needed_tb: float) -> Demand:
    c, answers = assembly.conventions, assembly.requirement.storage
    training_gpus = sum([_training_gpus(pool, assembly) for pool in compute.working_pools])
    serving_gb_s = sum([_serving_gb(pool) for pool in compute.pools]) / (c.model_load_minutes * 60)
    read = max(training_gpus * read_rate_gb_s(answers.data_kind, c) + serving_gb_s, answers.read_gb_s or 0)
    if answers.read_gb_s and compute.build.only_what_is_used:
        read = answers.read_gb_s

    largest = max([0.0, *[float(plan.task.checkpoint_gb(c)) for plan in compute.plans]])
    interval = (
        (answers.checkpoint_interval_min or c.checkpoint_interval_min) if answers.async_checkpoints else None
    )
    pause_s = answers.checkpoint_pause_s or c.checkpoint_pause_s
    write = max(c.write_fraction * read, checkpoint_write_gb_s(largest, pause_s, interval, c))
    return Demand(
        exact(read), exact(write), needed_tb, largest, training_gpus, serving_gb_s, _weights_tb(compute)
    )


def explain_demand(demand: Demand, assembly: Assembly, compute: Compute) -> None:
    """Record the defaults and the working, once it is known that there is a tier."""
    c, answers, trace = assembly.conventions, assembly.requirement.storage, assembly.trace
    if demand.training_gpus and answers.data_kind in (None, "unknown"):
        trace.assume("storage.data_kind", "Training data", "text")
        trace.warn(
            "storage_provisional",
            "Storage is provisional: it is sized for text, and images or video need several times the "
            "bandwidth.",
            "Say what kind of data the training reads.",
        )
    if not answers.read_gb_s and any(plan.task.storage_unknown for plan in compute.plans):
        message = "Storage is provisional: nothing is allowed for what the HPC work reads and writes."
        trace.warn("storage_provisional", message, "State the read rate that the whole cluster needs.")
    if not trace.explains:
        return
    given = trace.field_of
    if demand.read_gb_s:
        _explain_reads(demand, assembly)

    inputs: dict[str, object] = {"Reads": say(demand.read_gb_s, "GB/s")}
    dataset_tb = _dataset_tb(answers, compute, c)
    kept: dict[str, object] = {
        "Dataset": say(
            given(answers, "storage.", "Storage", "dataset_tb", dataset_tb, "dataset", "TB"), "TB"
        ),
        "Its growth": say(answers.growth_tb or 0, "TB"),
    }
    terms = "Dataset + its growth"
    if demand.weights_tb:
        versions = given(answers, "storage.", "Storage", "model_versions", 1, "versions of each model")
        kept |= {"Model weights": say(demand.weights_tb, "TB"), "Versions kept": versions}
        terms += " + weights x versions"
    rule = f"{number(c.write_fraction)} x reads"
    if demand.checkpoint_gb:
        size = say(demand.checkpoint_gb, "GB")
        pause_s = given(
            answers, "storage.", "Checkpoints", "checkpoint_pause_s", c.checkpoint_pause_s, "pause", "s"
        )
        given(
            answers,
            "storage.",
            "Checkpoints",
            "checkpoint_interval_min",
            c.checkpoint_interval_min,
            "interval",
            "minutes",
        )
        retained = given(
            answers, "storage.", "Checkpoints", "retained_checkpoints", c.retained_checkpoints, "kept"
        )
        inputs |= {"Checkpoint": size, "Pause": say(pause_s, "s"), "Asynchronous": answers.async_checkpoints}
        kept |= {"Checkpoint": size, "Checkpoints kept": retained}
        terms += " + the checkpoints of each job that runs at once"
        rule = f"The larger of {rule}, and the checkpoint / the time allowed to write it"
        per_parameter = f"Trained parameters x {number(c.checkpoint_bytes)} bytes, for the largest job"
        trace.step(
            "storage.checkpoint_gb",
            "Checkpoint",
            per_parameter,
            {"Bytes a parameter": c.checkpoint_bytes},
            size,
        )
    if demand.write_gb_s:
        trace.step("storage.write_gb_s", "Storage writes", rule, inputs, demand.write_gb_s, "GB/s")
    trace.step("storage.needed_tb", "Storage capacity needed", terms, kept, demand.needed_tb, "TB")


def _explain_reads(demand: Demand, assembly: Assembly) -> None:
    c, answers = assembly.conventions, assembly.requirement.storage
    inputs: dict[str, object] = {}
    if demand.training_gpus:
        inputs["Training GPUs (fine-tuning counts for less)"] = demand.training_gpus
        inputs["Rate a training GPU"] = say(read_rate_gb_s(answers.data_kind, c), "GB/s")
    if demand.serving_gb_s:
        inputs[f"Loading models within {number(c.model_load_minutes)} minutes"] = say(
            demand.serving_gb_s, "GB/s"
        )
    rule = "Training GPUs x their rate + loading models, or the stated rate if larger"
    if not inputs or (answers.read_gb_s and assembly.build.only_what_is_used):
        rule = "As stated"
    if answers.read_gb_s:
        inputs["Stated"] = say(answers.read_gb_s, "GB/s")
    assembly.trace.step("storage.read_gb_s", "Storage reads", rule, inputs, demand.read_gb_s, "GB/s")
