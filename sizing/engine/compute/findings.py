"""What stands in the way of the compute, and what the buyer should know about it."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import count, listing, number, rough, say
from sizing.engine.compute.memory import model_memory_gb
from sizing.engine.compute.plans import (
    EncoderPlan,
    HpcPlan,
    JobPlan,
    Plan,
    ServingPlan,
    label_of,
    misses_latency,
)
from sizing.engine.compute.pools import Compute, PoolPlan
from sizing.engine.compute.split import is_flexible
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import MAX_GPUS

USE_HGX = "Choose an HGX platform, or leave the platform open."


def hgx_reason(plan: Plan, c: Conventions) -> str | None:
    """Why a plan made on a PCIe card belongs on HGX, if it does."""
    label, card = label_of(plan), f"one {plan.gpu.name} ({number(plan.gpu.memory_gb)} GB)"
    if isinstance(plan, ServingPlan | EncoderPlan):
        if plan.fits:
            return None
        return (
            f"{label} at {say(plan.task.precision)} needs {number(round(model_memory_gb(plan.task, c)))} GB "
            f"plus room for a request, more than {card} holds. A PCIe server runs each model on one card."
        )
    if plan.together == 1:
        return None
    if isinstance(plan, JobPlan):
        why = f"does not fit {card}" if plan.floor > 1 else "runs across several GPUs"
        work = "Fine-tuning" if plan.task.is_fine_tuning else "Training"
        return f"{work} {label} {why}, and PCIe cards have no fast link to work as one."
    if isinstance(plan, HpcPlan):
        return (
            f"{label} needs {plan.together:,} GPUs working as one, and PCIe cards have no fast link for that."
        )
    return f"{label} needs {number(plan.task.memory_gb)} GB, more than {card} holds."


def _slow_at_fp64(plan: Plan) -> str | None:
    if isinstance(plan, HpcPlan) and plan.task.fp64 and not plan.gpu.fp64:
        return f"{label_of(plan)} runs in double precision, at which the {plan.gpu.name} is slow."
    return None


def block_unfit(compute: Compute, requirement: Requirement, c: Conventions, trace: Trace) -> None:
    """The blockers that say that this platform can't do this work."""
    for pool in compute.pools:
        if not pool.server.is_hgx and not pool.plans and requirement.coupled:
            message = (
                f"These GPUs must work as one, and {pool.gpu.name} servers have no fast link between cards."
            )
            trace.block("platform_unsuitable", message, USE_HGX)
        if pool.wanted_gpus > MAX_GPUS:
            trace.block(
                "platform_unsuitable",
                f"The work needs {pool.wanted_gpus:,} {pool.gpu.name} GPUs. One cluster holds "
                f"{MAX_GPUS:,} at most, which is what is shown.",
                "Allow more time, lower the load, or divide the work between several clusters.",
            )
        for plan in pool.plans:
            _block_plan(plan, pool, c, trace, pinned=bool(requirement.platform))


def _block_plan(plan: Plan, pool: PoolPlan, c: Conventions, trace: Trace, *, pinned: bool) -> None:
    if (message := _slow_at_fp64(plan)) and not (pinned and pool.server.is_hgx):
        trace.block(
            "platform_unsuitable", message, "Leave the platform open: a GPU built for FP64 is chosen."
        )
    elif not pool.server.is_hgx and (reason := hgx_reason(plan, c)):
        trace.block("platform_unsuitable", reason, USE_HGX)
    elif not plan.fits:
        message = (
            f"{label_of(plan)} does not fit the largest group of {pool.gpu.name} GPUs that can act as one."
        )
        trace.block(
            "platform_unsuitable", message, "Use a smaller model, a lower precision or a shorter context."
        )
    elif misses_latency(plan):
        block_latency(plan, trace, "" if pool.server.is_hgx else " An HGX platform may reach it.")


def block_latency(plan: Plan, trace: Trace, hint: str = "") -> None:
    if isinstance(plan, EncoderPlan):
        missed = [("to answer", plan.task.max_ttft_ms, plan.latency_ms, 1.0)]
    elif isinstance(plan, ServingPlan) and plan.best and plan.layout:
        limits = [
            ("to the first token", plan.task.max_ttft_ms, plan.best.ttft_ms, plan.layout.margin),
            ("between tokens", plan.task.max_itl_ms, plan.best.itl_ms, plan.layout.margin),
        ]
        missed = [
            (what, limit, best, margin)
            for what, limit, best, margin in limits
            if limit and best * margin > limit
        ]
    else:
        return
    asked = listing([f"{number(limit or 0)} ms {what}" for what, limit, _, _ in missed])
    best = listing([f"{rough(best)} ms {what}" for what, _, best, _ in missed])
    safe = listing([f"{rough(best * margin * 1.05)} ms {what}" for what, _, best, margin in missed])
    trace.block(
        "latency_unreachable",
        f"{label_of(plan)} can't be promised {asked} on {plan.gpu.name}. The best, with one request on "
        f"{count(plan.together, 'GPU')}, is about {best}, before the safety margin.",
        f"Allow at least {safe}, or use a smaller model, a lower precision or tuned software.{hint}",
    )


def note_plan(plan: Plan, trace: Trace) -> None:
    """What is uncertain about one workload, wherever it runs."""
    if not isinstance(plan, ServingPlan | EncoderPlan | JobPlan):
        return
    task, model = plan.task, plan.task.model
    if model.unverified:
        remedy = "Load the real model on one node before ordering."
        trace.warn("model_unverified", f"{task.label}: {model.unverified}", remedy)
    if model.retired:
        trace.note(
            "model_retired", f"{model.name} is no longer offered in the catalog.", "Check for a successor."
        )
    tokens = plan.task.sequence_tokens if isinstance(plan, JobPlan) else plan.task.max_context_tokens
    if tokens > model.max_context:
        trace.warn(
            "context_too_long",
            f"{task.label} is sized for {tokens:,} tokens at a time, but is published for "
            f"{model.max_context:,}.",
            "Shorten the requests, or check that the model has been extended that far.",
        )
    if task.measured_on not in (None, plan.gpu.sku) and task.measured_tokens_per_s_per_gpu:
        message = (
            f"Your measurement of {task.label} was not taken on the {plan.gpu.name}, so its speed is "
            "predicted."
        )
        trace.note("measurement_unused", message, "Choose the platform that you measured.")
    if isinstance(plan, ServingPlan) and task.software == "default" and not task.measured(plan.gpu.sku):
        trace.note(
            "stock_software",
            "Serving is sized for stock software, of which few runs have been published. Its predicted "
            "speeds are less sure than tuned software's.",
            "Measure your model on a rented GPU before a large order, and enter the throughput.",
        )
    if plan.gpu.consumer:
        warn_consumer_gpu(plan.gpu.name, trace)


def warn_consumer_gpu(name: str, trace: Trace) -> None:
    message = f"The {name} is a consumer card, and its driver's licence limits use in data centers."
    trace.warn("consumer_gpu", message, "Check the licence against your use before ordering.")


def note_compute(compute: Compute, c: Conventions, trace: Trace) -> None:
    for pool in compute.pools:
        if pool.gpu.consumer:
            warn_consumer_gpu(pool.gpu.name, trace)
        if pool.nodes == 1 and any(isinstance(plan, ServingPlan | EncoderPlan) for plan in pool.plans):
            message = f"One {pool.gpu.name} server does the serving: while it is down, so is the service."
            trace.warn("single_point_of_failure", message, "Add a spare node if the service must stay up.")
    if not compute.plans:
        message = "No workload was given, so nothing shows that this is the right number of GPUs."
        trace.warn(
            "count_without_workload", message, "Name the models and the load, and the count is derived."
        )
    elif compute.stated_gpus and compute.needed_gpus > compute.stated_gpus:
        _warn_undersized(compute, compute.stated_gpus, trace)
    for plan in compute.plans:
        note_plan(plan, trace)
        if (slow := _slow_at_fp64(plan)) and not trace.blockers:
            trace.warn("fp64_slow", slow, "Leave the platform open: a GPU built for FP64 is chosen.")
        if isinstance(plan, JobPlan) and plan.gpus > plan.together:
            message = (
                f"The {plan.gpus:,} GPUs for {plan.task.label} run that many fine-tunes side by side, "
                "one to a card."
            )
            trace.note(
                "jobs_side_by_side", message, "To make one run faster, give its tokens and a deadline."
            )
        if is_flexible(plan) and plan.sized_by == "memory":
            note_floor_only(plan, trace)
    _warn_shares(compute, c, trace)


def _warn_undersized(compute: Compute, stated: int, trace: Trace) -> None:
    needed, installed = compute.needed_gpus, compute.pools[0].working_gpus
    message = f"The work needs {count(needed, 'GPU')}, and {stated:,} were asked for."
    if needed <= installed:
        trace.warn(
            "undersized", message, f"Servers ship full, and the {installed:,} GPUs in this design are enough."
        )
    else:
        too_large = [label_of(plan) for plan in compute.plans if plan.floor > installed]
        if too_large:
            message += f" {listing(too_large)} will not even load on {installed:,}."
        message += " The speeds and times shown are for the GPUs needed."
        trace.warn("undersized", message, f"Raise the count to {needed:,}, or leave it open.")


def note_floor_only(plan: JobPlan | HpcPlan, trace: Trace) -> None:
    if isinstance(plan, HpcPlan):
        trace.warn(
            "memory_floor_only", f"Nothing sizes {label_of(plan)}, so it has one GPU.", "State its GPUs."
        )
        return
    days = plan.gpu_hours_per_billion / plan.together / 24
    pace = f"{rough(days)} days" if days >= 2 else f"{rough(days * 24)} hours"
    trace.warn(
        "memory_floor_only",
        f"{'Fine-tuning' if plan.task.is_fine_tuning else 'Training'} {plan.task.label} has only the "
        f"{count(plan.gpus, 'GPU')} that its memory needs. A billion tokens would take about {pace}.",
        "Give the tokens and a deadline to size it for speed.",
    )


def _warn_shares(compute: Compute, c: Conventions, trace: Trace) -> None:
    by_share = sum(plan.gpus for plan in compute.plans if is_flexible(plan) and plan.sized_by == "share")
    total = compute.outright_gpus + by_share
    if by_share and total >= c.share_warning_multiple * compute.outright_gpus:
        trace.warn(
            "share_dominates",
            f"Shares alone take the cluster from {count(compute.outright_gpus, 'GPU')} to {total:,}.",
            "Give those jobs tokens and a deadline, which size them far more surely than a share.",
        )
