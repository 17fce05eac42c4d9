"""The three builds side by side, each with what it gives up."""

from collections.abc import Iterator, Sequence

from sizing.engine.catalog.builds import builds_of
from sizing.engine.choice.brief import Brief
from sizing.engine.choice.ranking import recommend
from sizing.engine.cluster.headline import headline
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.words import count, dollars, listing, rough
from sizing.engine.compute.pools import PoolPlan
from sizing.engine.design.advice import BuildOption
from sizing.engine.design.changes import Change

_NOTABLY = 1.25  # times as much room


def build_options(brief: Brief) -> tuple[BuildOption, ...]:
    own, builds = brief.build.name, builds_of(brief.catalog)
    found = {name: recommend(brief.as_build(name)).chosen for name in builds}
    sound = [each.day_one for each in found.values() if not each.day_one.trace.blockers]
    options = []
    for name, candidate in found.items():
        cluster, blockers = candidate.day_one, candidate.day_one.trace.blockers
        # Of builds that come out alike, the one that was asked for is shown, or else the first.
        shown = next(each for each in (own, *found) if _are_alike(found[each].day_one, cluster))
        offer = Change(label=f"Take the {name} build", total=cluster.total, set=brief.to_build(name))
        options.append(
            BuildOption(
                build=name,
                purpose=builds[name].purpose,
                buildable=not blockers,
                gpus=cluster.compute.gpus,
                total=cluster.total,
                hardware=listing([_servers(pool) for pool in cluster.compute.pools]),
                headline=headline(cluster),
                gives_up=() if blockers else tuple(_gives_up(cluster, sound)),
                reason=blockers[0].message if blockers else None,
                same_as=None if shown == name else shown,
                offer=None if name == own else offer,
            )
        )
    return tuple(options)


def _servers(pool: PoolPlan) -> str:
    return f"{count(pool.nodes, pool.platform.noun)} of {pool.platform.server_gpus} × {pool.gpu.name}"


def _are_alike(one: Cluster, other: Cluster) -> bool:
    return one.total == other.total and one.inventory.devices == other.inventory.devices


def _gives_up(cluster: Cluster, rivals: Sequence[Cluster]) -> Iterator[str]:
    """What one of the other builds has, and this one lacks."""
    compute, fabric = cluster.compute, cluster.networks.gpu_fabric
    if not _survives(cluster) and any(map(_survives, rivals)):
        stops = any(pool.nodes == 1 for pool in compute.working_pools)
        yield f"No spare server: if one fails, {'work stops' if stops else 'the rest fall short'}."
    if not compute.pools[0].platform.is_hgx and any(r.compute.pools[0].platform.is_hgx for r in rivals):
        yield "No training across GPUs."
    elif not fabric and any(rival.networks.gpu_fabric for rival in rivals):
        yield "No GPU fabric: no job can span servers."
    if not cluster.storage.fast and any(rival.storage.fast for rival in rivals):
        yield "No shared storage."
    if (room := _room(cluster)) * _NOTABLY < max(map(_room, rivals)):
        yield "Little room to grow." if room < _NOTABLY else f"Room for only {rough(room)} times this work."
    elif _card_gb(cluster) < (largest := max(map(_card_gb, rivals))):
        yield f"Smaller cards: {_card_gb(cluster):g} GB each, not {largest:g}."
    shapes = {rival.networks.gpu_fabric.shape for rival in rivals if rival.networks.gpu_fabric}
    if fabric and fabric.shape == "one_switch" and len(shapes) > 1:
        yield "One fabric switch, with no stand-in."
    elif fabric and fabric.shape == "fat_tree" and "rail_optimized" in shapes:
        yield "A plain fat-tree: more traffic crosses the spines."
    if cluster.management_nodes == 1 and any(rival.management_nodes > 1 for rival in rivals):
        yield "One management node, with no stand-in."
    if not cluster.networks.frontend and compute.nodes > 1:
        yield "No switches: the servers plug into yours."
    if (extra := cluster.total - min(rival.total for rival in rivals)) > 0:
        yield f"Costs {dollars(extra)} more than the cheapest."


def _survives(cluster: Cluster) -> bool:
    return all(
        pool.gpus - pool.platform.server_gpus >= pool.needed_gpus for pool in cluster.compute.working_pools
    )


def _room(cluster: Cluster) -> float:
    """Its GPUs over those that the work needs, spare servers aside."""
    return max(1, min(pool.working_gpus / pool.needed_gpus for pool in cluster.compute.working_pools))


def _card_gb(cluster: Cluster) -> float:
    return cluster.compute.pools[0].gpu.memory_gb
