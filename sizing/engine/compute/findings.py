"""What stands in the way of the compute, and what the buyer should know about it."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import divide_up
from sizing.engine.common.words import count, listing, number, rough
from sizing.engine.compute.job_findings import note_jobs
from sizing.engine.compute.plans import (
    Plan,
)
from sizing.engine.compute.pools import Compute, PoolPlan
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import MAX_GPUS

USE_HGX = "Choose an HGX platform, or leave the platform open."


def _slow_at_fp64(plan: Plan) -> str | None:
    if plan.task.needs_fp64 and not plan.gpu.fp64:
        return f"{plan.task.label} runs in double precision, at which the {plan.gpu.name} is slow."
    return None


def block_unfit(compute: Compute, requirement: Requirement, c: Conventions, trace: Trace) -> None:
    """The blockers that say that this platform can't do this work."""
    for pool in compute.working_pools:
        if pool.bought_nodes and not pool.platform.on_sale:
            message = (
                f"This takes {pool.bought_nodes:,} more of the {pool.server.name}, which is no longer sold."
            )
            trace.block("platform_unsuitable", message, "Leave the platform open.")
        if not pool.platform.is_hgx and not pool.plans and requirement.coupled:
            message = (
                f"These GPUs must work as one, and {pool.gpu.name} servers have no fast link between cards."
            )
            trace.block("platform_unsuitable", message, USE_HGX)
        elif pool.platform.is_hgx and not pool.platform.fabric_gbps and pool.spans_nodes(requirement):
            message = f"This work spans servers, and the {pool.server.name} has no ports for a GPU fabric."
            trace.block("platform_unsuitable", message, "Choose a server that has them.")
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
    # Some PCIe cards may serve a model together. All other work that spans GPUs takes HGX.
    shared_gpus = pool.build.shared_gpus(pool.platform)
    may_span = pool.platform.is_hgx or (plan.task.serves and shared_gpus > 1)
    if (message := _slow_at_fp64(plan)) and not (pinned and pool.platform.is_hgx):
        trace.block(
            "platform_unsuitable", message, "Leave the platform open: a GPU built for FP64 is chosen."
        )
    elif fault := plan.task.format_fault(plan.gpu):
        trace.block(
            "platform_unsuitable", fault, "Serve an FP8 checkpoint of it, or leave the platform open."
        )
    elif not may_span and (reason := plan.pcie_fault(c)):
        trace.block("platform_unsuitable", reason, USE_HGX)
    elif not plan.fits or (not pool.platform.is_hgx and plan.together > shared_gpus):
        message = (
            f"{plan.task.label} does not fit the largest group of {pool.gpu.name} GPUs that can act as one."
        )
        trace.block(
            "platform_unsuitable", message, "Use a smaller model, a lower precision or a shorter context."
        )
    elif late := plan.deadline_fault:
        remedy = "Allow more time, or ask for less work in it."
        trace.block("platform_unsuitable", late, remedy)
    elif plan.missed_limits:
        block_latency(plan, trace, "" if pool.platform.is_hgx else " An HGX platform may reach it.")


def block_latency(plan: Plan, trace: Trace, hint: str = "") -> None:
    missed = plan.missed_limits
    asked = listing([f"{number(each.limit_ms)} ms {each.what}" for each in missed])
    best = listing([f"{rough(each.best_ms)} ms {each.what}" for each in missed])
    safe = listing([f"{number(each.safe_ms)} ms {each.what}" for each in missed])
    trace.block(
        "latency_unreachable",
        f"{plan.task.label} can't be promised {asked} on {plan.gpu.name}. The best, with one request on "
        f"{count(plan.together, 'GPU')}, is about {best}, before the safety margin.",
        f"Allow at least {safe}, or use a smaller model, a lower precision or tuned software.{hint}",
    )


def warn_consumer_gpu(name: str, trace: Trace) -> None:
    message = f"The {name} is a consumer card, and its driver's licence limits use in data centers."
    trace.warn("consumer_gpu", message, "Check the licence against your use before ordering.")


def note_compute(compute: Compute, c: Conventions, trace: Trace) -> None:
    for pool in compute.pools:
        if pool.gpu.consumer:
            warn_consumer_gpu(pool.gpu.name, trace)
        note_jobs(pool, c, trace)
        if pool.nodes == 1 and any(plan.task.serves for plan in pool.plans):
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
        plan.note(trace)
        if (slow := _slow_at_fp64(plan)) and not trace.blockers:
            trace.warn("fp64_slow", slow, "Leave the platform open: a GPU built for FP64 is chosen.")
        if plan.task.trains and plan.works_alone and plan.gpus > 1:
            message = (
                f"The {plan.gpus:,} GPUs for {plan.task.label} run that many fine-tunes side by side, "
                "one to a card."
            )
            trace.note(
                "jobs_side_by_side", message, "To make one run faster, give its tokens and a deadline."
            )
    _warn_shares(compute, c, trace)
    _warn_untuned(compute, c, trace)


def _warn_untuned(compute: Compute, c: Conventions, trace: Trace) -> None:
    """Servers ship full, so GPUs count as saved only where that frees one."""
    saved = 0
    for pool in compute.pools:
        size = pool.platform.server_gpus
        spared = sum(plan.gpus - plan.gpus_if_tuned for plan in pool.plans) if pool.needed_gpus > size else 0
        saved += (
            spared if divide_up(pool.needed_gpus - spared, size) < divide_up(pool.needed_gpus, size) else 0
        )
    if saved > c.tuning_warning_share * compute.needed_gpus:
        trace.warn(
            "tuning_would_save",
            f"Tuned serving software would save {saved:,} of the {compute.needed_gpus:,} GPUs. This design "
            "assumes software as it is installed.",
            "Choose tuned software if an engineer will set up each model.",
        )


def _warn_undersized(compute: Compute, stated: int, trace: Trace) -> None:
    needed, installed = compute.needed_gpus, compute.pools[0].working_gpus
    message = f"The work needs {count(needed, 'GPU')}, and {stated:,} were asked for."
    if needed <= installed:
        trace.warn(
            "undersized", message, f"Servers ship full, and the {installed:,} GPUs in this design are enough."
        )
    else:
        too_large = [plan.task.label for plan in compute.plans if plan.fewest_gpus > installed]
        if too_large:
            message += f" {listing(too_large)} does not fit the memory of {installed:,} as it is set up."
        if any(plan.task.serves for plan in compute.plans):
            message += f" The serving speeds shown are those of the {installed:,} in this design."
        if any(plan.task.trains for plan in compute.plans):
            message += " A job is timed on the GPUs left to it, if they hold it, and else on those it needs."
        trace.warn("undersized", message, f"Raise the count to {needed:,}, or leave it open.")


def _warn_shares(compute: Compute, c: Conventions, trace: Trace) -> None:
    by_share = sum(plan.gpus for plan in compute.plans if plan.sized_by == "share")
    total = compute.outright_gpus + by_share
    if by_share and total >= c.share_warning_multiple * compute.outright_gpus:
        trace.warn(
            "share_dominates",
            f"Shares alone take the cluster from {count(compute.outright_gpus, 'GPU')} to {total:,}.",
            "Give those jobs tokens and a deadline, which size them far more surely than a share.",
        )
