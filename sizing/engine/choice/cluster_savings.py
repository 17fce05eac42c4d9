"""What single changes to the answers would save on a cluster."""

from collections.abc import Iterator
from decimal import Decimal

from sizing.engine.choice.brief import Brief
from sizing.engine.choice.candidates import Candidate, cheapest_first
from sizing.engine.choice.levers import Lever, lighter_work
from sizing.engine.choice.ranking import Recommendation, recommend
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import listing
from sizing.engine.compute.pools import Placement
from sizing.engine.design.advice import Saving


def cluster_savings(recommendation: Recommendation) -> tuple[Saving, ...]:
    """Largest first."""
    brief, chosen = recommendation.brief, recommendation.chosen
    found = []
    # Lighter work saves nothing of a budget that is to be filled.
    for lever in () if chosen.spends_budget else lighter_work(chosen.compute.plans):
        changed = brief.changed(lever.patch)
        found.append(_saving(lever, changed, *_cheapest(changed, chosen), chosen))
    for lever in _less_hardware(brief, chosen):
        changed = brief.changed(lever.patch)
        same = changed.on(chosen.placement)
        found.append(_saving(lever, changed, same.day_one.total, same, chosen))
    found.append(_same_work_on_fewer(recommendation))
    return tuple(sorted(filter(None, found), key=lambda saving: -saving.saves))


def _same_work_on_fewer(recommendation: Recommendation) -> Saving | None:
    """A stated count of one GPU may be matched by fewer of a faster one."""
    brief, chosen = recommendation.brief, recommendation.chosen
    if not chosen.open_tflops or chosen.spends_budget:
        return None
    faster = [
        each.with_nodes(round_up(each.compute.pools[0].working_nodes / each.work_against(chosen)))
        for each in recommendation.singles
        if brief.build.recommends(each.placement.main) and each.work_against(chosen) > 1
    ]
    enough = [each for each in faster if each.work_against(chosen) >= 1 and not each.shortfall_gpus]
    if not (best := next(cheapest_first(enough, under=chosen.day_one.total), None)):
        return None
    pool = best.compute.pools[0]
    lever = Lever(
        "fewer_faster_gpus",
        f"Do as much on {pool.working_gpus:,} {pool.gpu.name} GPUs",
        "It is fewer GPUs than you asked for, matched on their training speed.",
        brief.moving_to(best) | {"gpus": None, "nodes": pool.working_nodes},
    )
    return lever.saving(best.day_one.total, chosen.day_one.total, 0)


def _less_hardware(brief: Brief, chosen: Candidate) -> Iterator[Lever]:
    cluster = chosen.day_one
    fabric, tier = cluster.networks.gpu_fabric, cluster.storage.fast
    # A budget that is filled would spend the saving on more servers, so their number is fixed with it.
    fixed = brief.pinning(chosen) | {"nodes": chosen.requirement.nodes} if chosen.spends_budget else {}
    if fabric and not chosen.final.compute.pools[0].spans_nodes(chosen.requirement):
        caveat = "No work spans servers today; later training or a larger model would need it."
        yield Lever(
            "no_gpu_fabric", "Leave out the GPU fabric", caveat, {"options.gpu_fabric": False, **fixed}
        )
    if fabric and fabric.pods and fabric.protocol == "ethernet" and brief.requirement.options.planes == 1:
        caveat = "Each port becomes two links at half its speed, and the GPUs' software must use both."
        yield Lever("two_planes", "Build the fabric in two planes", caveat, {"options.planes": 2, **fixed})
    # Both shapes take the same switches when every rail's leaves are full.
    if fabric and fabric.shape == "rail_optimized" and fabric.host_links < fabric.uplinks:
        caveat = "It stays non-blocking, but more traffic crosses the spines."
        yield Lever("fat_tree", "Build a plain fat-tree", caveat, {"options.fat_tree": True, **fixed})
    only_serves = chosen.tasks and not any(task.trains or task.kind == "hpc" for task in chosen.tasks)
    if tier and only_serves and tier.needed_tb <= min(node.nvme_tb for node in cluster.nodes):
        caveat = "Each server then keeps its own copy of the models."
        yield Lever("no_fast_tier", "Leave out the shared storage", caveat, {"storage.fast_tier": False})


def _cheapest(lighter: Brief, chosen: Candidate) -> tuple[Decimal, Candidate]:
    """The lighter work on its cheapest platform, or `chosen` itself where nothing is cheaper."""
    total, same = chosen.day_one.total, lighter.on(chosen.placement)
    # Where only the spare GPUs change, the price stays, and a second cluster need not be built.
    stays = not same.unfit and [p.nodes for p in same.compute.pools] == [
        p.nodes for p in chosen.compute.pools
    ]
    options = [] if stays else [same]
    if not (lighter.requirement.platform or lighter.requirement.stated_gpus(1)):
        others = (lighter.on(Placement(each)) for each in lighter.platforms if lighter.build.recommends(each))
        options += [each for each in others if each is not same]
    cheaper = next(cheapest_first(options, under=total), None)
    return (cheaper.day_one.total, cheaper) if cheaper else (total, same if stays else chosen)


def _saving(
    lever: Lever, changed: Brief, total: Decimal, best: Candidate, chosen: Candidate
) -> Saving | None:
    now = chosen.day_one.total
    if total < now and (given := recommend(changed).chosen) is not best:
        # The changed request would be given another design. The patch pins the cheaper one, where it can.
        if best.placement.side or (not given.day_one.trace.blockers and given.day_one.total <= total):
            total, best = given.day_one.total, given
        else:
            moves = best.placement != chosen.placement
            lever = lever._replace(
                patch=lever.patch | (changed.moving_to if moves else changed.pinning)(best)
            )
    if total > now or (total == now and not lever.always):
        return None
    move = (
        "" if best.placement == chosen.placement else listing([pool.gpu.name for pool in best.compute.pools])
    )
    return lever.saving(total, now, chosen.compute.needed_gpus - best.compute.needed_gpus, move)
