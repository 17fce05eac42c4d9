"""GPU servers with their RAM and NVMe options, and the management nodes."""

from dataclasses import replace
from decimal import Decimal

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Dimm, Drive, ManagementNode
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.fittings import least_nics_usd
from sizing.engine.common.exact import exact, round_up
from sizing.engine.common.records import record
from sizing.engine.common.words import number, say
from sizing.engine.compute.pools import Compute, PoolPlan
from sizing.engine.design.inventory import Fitting
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import CENT, ZERO


@record
class Node:
    """One pool's server, with its options."""

    name: str  # of its device group
    ram_gb: int
    nvme_tb: float
    free_bays: int


def _names(compute: Compute) -> list[str]:
    """Of the pools' device groups."""
    pools = enumerate(compute.pools)
    return ["gpu" if not index else f"owned{index}" if pool.owned_nodes else "pcie" for index, pool in pools]


def listed_nodes(assembly: Assembly, compute: Compute) -> list[Node]:
    """Add the servers as the catalog lists them."""
    nodes = []
    for name, pool in zip(_names(compute), compute.pools, strict=True):
        server, platform = pool.server, pool.platform
        assembly.add(name, f"{pool.gpu.name} {platform.noun}s", "gpu_node", server, "compute", pool.nodes)
        if pool.owned_nodes or platform.rack:
            assembly.amend(
                name, owned=pool.owned_nodes, sold_in=platform.sold_in, on_busbar=bool(platform.rack)
            )
        nvme_tb = exact(server.nvme_count * server.nvme_drive_tb)
        nodes.append(Node(name, server.ram_gb, nvme_tb, max(0, server.nvme_bays - server.nvme_count)))
    return nodes


def add_gpu_nodes(assembly: Assembly, compute: Compute) -> list[Node]:
    nodes = []
    for listed, pool in zip(listed_nodes(assembly, compute), compute.pools, strict=True):
        node = _with_nvme(assembly, listed, pool)
        node = Node(node.name, _ram(assembly, node.name, pool), node.nvme_tb, node.free_bays)
        if assembly.trace.explains:
            cpus = f"{pool.server.cpu_count} x {pool.server.cpu_model}"
            fitted = f"{cpus}, {node.ram_gb:,} GB of RAM, {number(node.nvme_tb)} TB of NVMe"
            assembly.trace.assume("", f"Each {pool.gpu.name} {pool.platform.noun}", fitted)
        nodes.append(node)
    return nodes


def _ram(assembly: Assembly, name: str, pool: PoolPlan) -> int:
    ratio, server = assembly.requirement.options.host_ram_ratio, pool.server
    wanted_gb = exact(max((ratio or 0) * pool.gpu.memory_gb * server.gpu_count, pool.host_ram_gb))
    if server.ram_gb >= wanted_gb:
        if ratio:
            message = (
                f"The {server.ram_gb:,} GB listed in a {pool.gpu.name} server is already "
                f"{number(ratio)} times its GPU memory or more."
            )
            assembly.trace.note("host_ram_met", message)
        return server.ram_gb
    kits = [
        (dimm.price * slots, slots, dimm.capacity_gb * slots, dimm)
        for dimm in assembly.catalog.best_buys(Dimm)
        if dimm.dimm_type == "rdimm"
        for slots in (server.dimm_slots, server.dimm_slots // 2)
    ]
    enough = [kit for kit in kits if kit[2] >= wanted_gb]
    if not enough:
        raise CatalogGapError(f"DIMMs that give a {pool.gpu.name} server {number(wanted_gb)} GB")
    price, slots, ram_gb, dimm = min(enough, key=lambda kit: kit[0])
    # The listed RAM is worth the cheapest kit that holds as much, gigabyte for gigabyte.
    kit_price, _, kit_gb, _ = min((kit for kit in kits if kit[2] >= server.ram_gb), key=lambda kit: kit[0])
    listed_price = (kit_price * server.ram_gb / kit_gb).quantize(CENT)
    upgrade = dimm.model_copy(
        update={
            "sku": f"{server.sku[:48]}+{slots}x{dimm.capacity_gb}gb",
            "name": f"RAM upgrade from {server.ram_gb:,} to {ram_gb:,} GB ({slots} x {dimm.capacity_gb} GB)",
            "price": max(price - listed_price, Decimal("0.00")),
        }
    )
    assembly.made_parts[upgrade.sku] = upgrade
    assembly.fit(name, Fitting(sku=upgrade.sku, quantity=1, group="compute"))
    assembly.trace.step(
        f"bom.compute.{upgrade.sku}",
        f"{pool.gpu.name} server: RAM upgrade",
        "The cheapest DIMMs that fill half or all of the slots, less the value of the listed RAM",
        {"Wanted": say(wanted_gb, "GB"), "New DIMMs": price, "Listed RAM": listed_price},
        upgrade.price,
    )
    return ram_gb


def _with_nvme(assembly: Assembly, node: Node, pool: PoolPlan) -> Node:
    listed_tb, bays = node.nvme_tb, node.free_bays
    short_tb = exact((assembly.requirement.options.local_nvme_tb or 0) - listed_tb)
    if short_tb <= 0:
        return node
    drives = [
        drive
        for drive in assembly.catalog.best_buys(Drive)
        if drive.media == "nvme" and drive.fits(pool.server)
    ]
    if not drives:
        raise CatalogGapError(
            f"an NVMe drive for the {pool.server.drive_form or 'U.2'} bays of the {pool.server.name}"
        )
    kits = [(drive, round_up(short_tb / drive.capacity_tb)) for drive in drives]
    fullest = max(drives, key=lambda drive: drive.capacity_tb), bays
    drive, added = min(
        (kit for kit in kits if kit[1] <= bays), key=lambda kit: kit[0].price * kit[1], default=fullest
    )
    if added:
        assembly.fit(node.name, Fitting(sku=drive.sku, quantity=added, group="compute"))
    total_tb = exact(listed_tb + added * drive.capacity_tb)
    if exact(added * drive.capacity_tb) < short_tb:
        message = (
            f"With every bay filled, each {pool.gpu.name} server holds {number(total_tb)} TB, less than "
            "was asked for."
        )
        assembly.trace.warn("local_nvme_short", message, "Keep the rest on the shared fast tier.")
    return replace(node, nvme_tb=total_tb, free_bays=bays - added)


def is_managed(compute: Compute, c: Conventions) -> bool:
    return compute.nodes >= c.management_from_nodes


def management_nodes(compute: Compute, requirement: Requirement, c: Conventions) -> int:
    usual = 1 if requirement.growth.is_proof_of_concept else c.management_nodes
    if compute.nodes < compute.build.few_managers_below:
        usual = min(usual, compute.build.few_managers)
    return requirement.options.management_nodes or (usual if is_managed(compute, c) else 0)


def add_management(assembly: Assembly, compute: Compute) -> int:
    c, build = assembly.conventions, compute.build
    nodes = management_nodes(compute, assembly.requirement, c)
    if assembly.trace.explains:
        fewer = (
            f" and {build.few_managers} below {build.few_managers_below} nodes" if build.few_managers else ""
        )
        assembly.trace.step(
            "management_nodes",
            "Management nodes",
            f"From {c.management_from_nodes} GPU nodes: {c.management_nodes}, or 1 in a proof "
            f"of concept{fewer}, unless stated",
            {"GPU nodes": compute.nodes},
            nodes,
        )
    if not nodes:
        return 0
    models = assembly.catalog.on_sale(ManagementNode)
    if not models:
        raise CatalogGapError("a management node")
    assembly.add("mgmt", "management nodes", "management", models[0], "management", nodes)
    if nodes == 1:
        message = "There is one management node: while it is down, no new work can be scheduled."
        assembly.trace.warn(
            "single_point_of_failure", message, "Use two as an active/passive pair, or three."
        )
    return nodes


def least_nodes_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """The servers as listed and their front-end cards, with no option."""
    usd = ZERO
    if managers := management_nodes(compute, requirement, catalog.sizing):
        usd = managers * next((node.price for node in catalog.on_sale(ManagementNode)), ZERO)
    for pool in compute.pools:
        usd += pool.bought_nodes * (pool.server.price + least_nics_usd(catalog, pool.server.sku, "frontend"))
    return usd
