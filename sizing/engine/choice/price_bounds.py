"""The least that a cluster can cost, known without building it.

A search builds only the candidates whose floor is under the best price so far. A floor that is too high
would change the recommendation; one that is too low only costs time.
"""

from decimal import Decimal

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Drive, ManagementNode, Rack, StorageNode
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.networks.cables import FABRIC_MEDIA, Need, cheapest_kit
from sizing.engine.cluster.networks.clos import switches_from
from sizing.engine.cluster.networks.fabric import choose_switch, fabric_switches, plan_leaves
from sizing.engine.cluster.nodes import management_nodes
from sizing.engine.cluster.racks.feeds import feeds
from sizing.engine.cluster.storage.protection import FEWEST_NODES
from sizing.engine.cluster.storage.tiers import usually_shares_storage
from sizing.engine.common.exact import round_down, round_up
from sizing.engine.compute.pools import Compute
from sizing.engine.request.requirement import Requirement

_NOTHING = Decimal(0)


def floor_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """It holds for any cluster that nothing blocks, on day one of a larger one too."""
    parts = _servers_usd, _fast_tier_usd, _fabric_usd, _frontend_usd, _racks_usd
    return sum((part(compute, requirement, catalog) for part in parts), _NOTHING)


def _servers_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    manager_usd = next((node.price for node in catalog.on_sale(ManagementNode)), _NOTHING)
    managers = management_nodes(compute, requirement, catalog.sizing)
    return sum(pool.nodes * pool.server.price for pool in compute.pools) + managers * manager_usd


def _fast_tier_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    answers = requirement.storage
    wanted = usually_shares_storage(compute) if answers.fast_tier is None else answers.fast_tier
    if not wanted or answers.supplied_by == "customer" or answers.parallel_file_system == "converged":
        return _NOTHING
    return FEWEST_NODES[answers.protection or "erasure"] * _storage_node_usd(catalog)


@once_per_catalog
def _storage_node_usd(catalog: Catalog) -> Decimal:
    drive_usd = next((drive.price for drive in catalog.on_sale(Drive) if drive.media == "nvme"), _NOTHING)
    nodes = (node for node in catalog.on_sale(StorageNode) if node.media == "nvme")
    return min((node.price + node.drive_count * drive_usd for node in nodes), default=_NOTHING)


def _fabric_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    pool, options = compute.pools[0], requirement.options
    gbps = pool.server.fabric_port_gbps
    if not (gbps and pool.nodes > 1 and options.gpu_fabric and options.fabric_supplied_by == "upstation"):
        return _NOTHING
    switches, link_usd = fabric_switches(catalog, gbps), _fabric_link_usd(catalog, gbps)
    if not switches:
        return _NOTHING
    switch, shape = choose_switch(switches, pool.gpus, options)
    if pool.gpus <= switch.ports:
        return switch.price + pool.gpus * link_usd
    leaves, _ = plan_leaves(shape, pool.nodes, switch.ports // 2)
    # Half of each leaf's ports go up, to at least half as many spines.
    return (leaves + leaves // 2) * switch.price + (pool.gpus + leaves * (switch.ports // 2)) * link_usd


@once_per_catalog
def _fabric_link_usd(catalog: Catalog, gbps: int) -> Decimal:
    c = catalog.sizing
    kits = (
        cheapest_kit(catalog, Need(gbps, length_m, 1, to_server, FABRIC_MEDIA))
        for length_m in (c.in_rack_m, c.host_to_leaf_m, c.leaf_to_spine_m)
        for to_server in (True, False)
    )
    return min((kit.price(1) for kit in kits if kit), default=_NOTHING)


def _frontend_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    leaves = switches_from(compute.pools[0].server.port_gbps, catalog) if compute.nodes > 1 else []
    sides = 1 if requirement.growth.is_proof_of_concept else 2
    return sides * leaves[0].price if leaves else _NOTHING


def _racks_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    site = requirement.site
    if site.racks_from != "upstation":
        return _NOTHING
    cabinet_usd, usd_a_kw = _rack_prices(catalog)
    kw = sum(pool.nodes * pool.server.provisioned_kw for pool in compute.pools)
    return round_up(kw / (site.rack_kw or catalog.sizing.rack_kw)) * cabinet_usd + round_down(kw * usd_a_kw)


@once_per_catalog
def _rack_prices(catalog: Catalog) -> tuple[Decimal, float]:
    """The least that a cabinet costs, and that A and B feeds do for each kW."""
    return (
        next((rack.price for rack in catalog.on_sale(Rack)), _NOTHING),
        min((2 * float(feed.pdu.price + feed.whip.price) / feed.kw for feed in feeds(catalog)), default=0),
    )
