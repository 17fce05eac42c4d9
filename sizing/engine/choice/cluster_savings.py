"""What single changes to the answers would save on a cluster."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sizing.engine.choice.candidates import Candidate, cheapest_first
from sizing.engine.choice.levers import Lever, lighter_work
from sizing.engine.compute.pools import Placement
from sizing.engine.design.advice import Saving


def _workload_levers(chosen: Candidate) -> Iterator[tuple[Lever, Candidate]]:
    for lever, tasks in lighter_work(chosen.tasks, chosen.compute.plans):
        yield lever, replace(chosen, tasks=tasks)


def _with(chosen: Candidate, section: str, **answers: object) -> Candidate:
    changed = getattr(chosen.requirement, section).model_copy(update=answers)
    return replace(chosen, requirement=chosen.requirement.model_copy(update={section: changed}))


def _hardware_levers(chosen: Candidate) -> Iterator[tuple[Lever, Candidate]]:
    cluster = chosen.day_one
    fabric, tier = cluster.networks.gpu_fabric, cluster.storage.fast
    if fabric and not chosen.final.compute.pools[0].spans_nodes(chosen.requirement):
        caveat = "No work spans servers today; later training or a larger model would need it."
        yield (
            Lever("no_gpu_fabric", "Leave out the GPU fabric", caveat),
            _with(chosen, "options", gpu_fabric=False),
        )
    # Both shapes take the same switches when every rail's leaves are full.
    if fabric and fabric.shape == "rail_optimized" and fabric.host_links < fabric.uplinks:
        caveat = "It stays non-blocking, but more traffic crosses the spines."
        yield Lever("fat_tree", "Build a plain fat-tree", caveat), _with(chosen, "options", fat_tree=True)
    only_serves = chosen.tasks and not any(task.trains for task in chosen.tasks)
    if tier and only_serves and tier.needed_tb <= min(node.nvme_tb for node in cluster.nodes):
        caveat = "Each server then keeps its own copy of the models."
        yield (
            Lever("no_fast_tier", "Leave out the shared storage", caveat),
            _with(chosen, "storage", fast_tier=False),
        )


def _on_other_platforms(changed: Candidate) -> list[Candidate]:
    """Lighter work may suit another platform, unless the buyer has fixed the platform or the count."""
    if changed.requirement.platform or changed.requirement.stated_gpus(1):
        return []
    servers = changed.planner.catalog.servers.values()
    same = None if changed.placement.side else changed.placement.main
    others = (server for server in servers if server is not same and not server.on_request)
    return [replace(changed, placement=Placement(server)) for server in others]


def _cheapest(changed: Candidate, chosen: Candidate) -> tuple[Decimal, Candidate]:
    """`chosen` itself where the change makes nothing cheaper."""
    now = chosen.day_one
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
    for lever, changed in (*_workload_levers(chosen), *_hardware_levers(chosen)):
        total, best = _cheapest(changed, chosen)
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
