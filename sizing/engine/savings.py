"""What single changes to the answers would save."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.candidates import Candidate, cheapest_first
from sizing.engine.catalog.parts import Gpu
from sizing.engine.compute.plans import JobPlan, Plan, ServingPlan
from sizing.engine.compute.pools import Placement
from sizing.engine.design.choices import Saving
from sizing.engine.networks.fabric import spans_nodes
from sizing.engine.request.resolve import Task
from sizing.engine.values import BYTES_PER_VALUE, Precision
from sizing.engine.words import listing, say


class Lever(NamedTuple):
    code: str
    change: str
    caveat: str
    candidate: Candidate
    always: bool = False  # worth showing even when it saves nothing


def next_lower(precision: Precision, gpu: Gpu) -> Precision | None:
    steps: dict[float, Precision] = {4: "bf16", 2: "fp8", 1: "fp4" if gpu.fp4_tflops else "int4"}
    return steps.get(BYTES_PER_VALUE[precision])


def _lower_precision(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan) and (lower := next_lower(plan.task.precision, plan.gpu)):
        return replace(plan.task, precision=lower)
    if isinstance(plan, JobPlan) and plan.task.days and plan.task.method == "full":
        lower = next_lower(plan.task.precision, plan.gpu)
        return replace(plan.task, precision=lower) if lower in ("bf16", "fp8") else None
    return None


def _fp8_cache(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan) and BYTES_PER_VALUE[plan.task.kv_precision] > 1:
        return replace(plan.task, kv_precision="fp8")
    return None


def _looser_latency(plan: Plan) -> Task | None:
    if not isinstance(plan, ServingPlan) or not (plan.task.max_itl_ms or plan.task.max_ttft_ms):
        return None
    task = plan.task
    return replace(
        task,
        max_itl_ms=task.max_itl_ms and task.max_itl_ms * 2,
        max_ttft_ms=task.max_ttft_ms and task.max_ttft_ms * 2,
    )


def _tuned(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan | JobPlan) and plan.task.software == "default":
        return replace(plan.task, software="tuned")
    return None


def _longer_deadline(plan: Plan) -> Task | None:
    return (
        replace(plan.task, days=plan.task.days * 2) if isinstance(plan, JobPlan) and plan.task.days else None
    )


def _changed(chosen: Candidate, change: Callable[[Plan], Task | None]) -> Candidate | None:
    changes = [change(plan) for plan in chosen.compute.plans]
    tasks = [changed or task for changed, task in zip(changes, chosen.tasks, strict=True)]
    return replace(chosen, tasks=tasks) if any(changes) else None


def _workload_levers(chosen: Candidate) -> Iterator[Lever]:
    if lower := _changed(chosen, _lower_precision):
        names = {
            say(getattr(new, "precision", ""))
            for new, old in zip(lower.tasks, chosen.tasks, strict=True)
            if new is not old
        }
        change = f"Lower the precision to {listing(sorted(names))}"
        yield Lever("lower_precision", change, "Test the quality on your own data first.", lower, always=True)
    for code, change, caveat, apply, always in (
        ("fp8_cache", "Keep the KV cache in FP8", "Test long answers for quality.", _fp8_cache, True),
        (
            "looser_latency",
            "Allow twice the latency",
            "Answers start and stream more slowly.",
            _looser_latency,
            True,
        ),
        (
            "tuned_software",
            "Tune the software",
            "It takes an engineer's time, for each model.",
            _tuned,
            False,
        ),
        ("longer_deadline", "Allow jobs twice as long", "Results come later.", _longer_deadline, False),
    ):
        if candidate := _changed(chosen, apply):
            yield Lever(code, change, caveat, candidate, always)


def _with(chosen: Candidate, section: str, **answers: object) -> Candidate:
    changed = getattr(chosen.requirement, section).model_copy(update=answers)
    return replace(chosen, requirement=chosen.requirement.model_copy(update={section: changed}))


def _hardware_levers(chosen: Candidate) -> Iterator[Lever]:
    cluster, coupled = chosen.day_one, bool(chosen.requirement.coupled)
    fabric, tier = cluster.networks.gpu_fabric, cluster.storage.fast
    if fabric and not spans_nodes(chosen.final.compute.pools[0], coupled=coupled):
        caveat = "No work spans servers today; later training or a larger model would need it."
        yield Lever(
            "no_gpu_fabric", "Leave out the GPU fabric", caveat, _with(chosen, "options", gpu_fabric=False)
        )
    # Both shapes take the same switches when every rail's leaves are full.
    if fabric and fabric.shape == "rail_optimized" and fabric.host_links < fabric.uplinks:
        caveat = "It stays non-blocking, but more traffic crosses the spines."
        yield Lever("fat_tree", "Build a plain fat-tree", caveat, _with(chosen, "options", fat_tree=True))
    only_serves = chosen.tasks and not any(isinstance(plan, JobPlan) for plan in chosen.compute.plans)
    if tier and only_serves and tier.needed_tb <= min(node.nvme_tb for node in cluster.nodes):
        caveat = "Each server then keeps its own copy of the models."
        yield Lever(
            "no_fast_tier", "Leave out the shared storage", caveat, _with(chosen, "storage", fast_tier=False)
        )


def _on_other_platforms(changed: Candidate) -> list[Candidate]:
    """Lighter work may suit another platform, unless the buyer has fixed the platform or the count."""
    if changed.requirement.platform or changed.requirement.stated_gpus:
        return []
    servers = changed.planner.catalog.platforms.values()
    same = None if changed.placement.side else changed.placement.main
    others = (server for server in servers if server is not same and not server.only_when_pinned)
    return [replace(changed, placement=Placement(server)) for server in others]


def _cheapest(lever: Lever, chosen: Candidate) -> tuple[Decimal, Candidate]:
    """`chosen` itself where the change makes nothing cheaper."""
    now, changed = chosen.day_one, lever.candidate
    total, best = now.total, chosen
    changes_work = changed.requirement is chosen.requirement
    if not changed.unfit:
        same_nodes = [p.nodes for p in changed.compute.pools] == [p.nodes for p in now.compute.pools]
        # Skips a second build where only spare GPUs would change.
        its_total = total if same_nodes and changes_work else changed.day_one.total
        if its_total <= total:
            total, best = its_total, changed
    other = next(cheapest_first(_on_other_platforms(changed), under=total), None) if changes_work else None
    return (other.day_one.total, other) if other else (total, best)


def savings(chosen: Candidate) -> tuple[Saving, ...]:
    """Largest first."""
    found, now = [], chosen.day_one
    for lever in (*_workload_levers(chosen), *_hardware_levers(chosen)):
        total, best = _cheapest(lever, chosen)
        if total == now.total and not lever.always:
            continue
        change, freed = lever.change, max(0, now.compute.needed_gpus - best.compute.needed_gpus)
        if best.placement is not chosen.placement:
            change, freed = f"{change}, and move to {best.compute.pools[0].gpu.name}", 0
        found.append(
            Saving(
                code=lever.code,
                change=change,
                caveat=lever.caveat,
                gpus_freed=freed,
                total=total,
                saves=now.total - total,
            )
        )
    return tuple(sorted(found, key=lambda saving: -saving.saves))
