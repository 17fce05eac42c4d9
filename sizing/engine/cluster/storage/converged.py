"""A parallel file system on drives added to the GPU servers themselves."""

from dataclasses import replace
from typing import cast

from sizing.engine.catalog.parts import Drive, Host, StorageNode
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.nodes import Node
from sizing.engine.cluster.storage.protection import plannable_tb
from sizing.engine.common.exact import exact
from sizing.engine.common.words import number
from sizing.engine.design.inventory import Fitting
from sizing.engine.design.storage import Tier


def converged_tier(
    assembly: Assembly, servers: int, node: Node, demand: Tier, read_gb_s: float
) -> Tier | None:
    """None where it can't meet the demand. A drive is given the rate that it has in a storage node."""
    c = assembly.conventions
    references = [each for each in assembly.catalog.best_buys(StorageNode) if each.media == "nvme"]
    server, kits = cast(Host, assembly.catalog.by_sku[assembly.devices[node.name].sku]), []
    # Drives planned for the horizon's servers would not be there on day one.
    growth = assembly.requirement.growth
    grows = growth.extra_gpus or growth.load_factor
    if references and not grows and servers >= c.parallel_min_nodes and read_gb_s <= c.parallel_required_gb_s:
        read = min(each.read_ec_gb_s / each.drive_count for each in references) * servers
        write = min(each.write_ec_gb_s / each.drive_count for each in references) * servers
        kits = [
            (drive, bays)
            for drive in assembly.catalog.best_buys(Drive)
            for bays in range(1, node.free_bays + 1)
            if drive.media == "nvme"
            and drive.fits(server)
            and exact(read * bays) >= demand.read_gb_s
            and exact(write * bays) >= demand.write_gb_s
            and plannable_tb("erasure", servers, bays, drive.capacity_tb, c) >= demand.needed_tb
        ]
    if not kits:
        message = (
            "The GPU servers' own drives can't meet this demand or growth, so the tier has nodes of its own."
        )
        assembly.trace.note("converged_too_small", message)
        return None
    drive, bays = min(kits, key=lambda kit: kit[0].price * kit[1])
    assembly.fit(node.name, Fitting(sku=drive.sku, quantity=bays, group="storage"))
    return replace(
        demand,
        description=(
            f"{bays} x {number(drive.capacity_tb)} TB added to each of the {servers:,} GPU servers, "
            f"for {demand.description} that also takes some of their cores and RAM."
        ),
        protection="erasure",
        quoted=True,
        drive=drive.sku,
        drive_tb=drive.capacity_tb,
        raw_tb=exact(servers * bays * drive.capacity_tb),
        plannable_tb=plannable_tb("erasure", servers, bays, drive.capacity_tb, c),
        built_read_gb_s=exact(read * bays),
        built_write_gb_s=exact(write * bays),
    )
