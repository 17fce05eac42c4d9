"""A tier on storage nodes of its own, with its working and its caveats."""

from typing import cast

from sizing.engine.catalog.parts import StorageNode
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.storage import ceph
from sizing.engine.cluster.storage.demand import Demand
from sizing.engine.cluster.storage.nodes import Fill
from sizing.engine.cluster.storage.protection import PROTECTION_NAMES, plannable_tb
from sizing.engine.common.exact import exact
from sizing.engine.common.words import count, listing, number, say
from sizing.engine.design.inventory import Fitting
from sizing.engine.design.storage import Tier
from sizing.engine.request.requirement import Protection

PARALLEL = "a parallel file system (WEKA, BeeGFS, Lustre or IBM Storage Scale)"
_NAMES = {"storage": "fast tier", "archive": "object tier"}
_BOUNDS = {
    "protection": "the fewest that protect the data",
    "read": "set by reads",
    "write": "set by writes",
    "capacity": "set by capacity",
}


def built_tier(
    assembly: Assembly,
    key: str,
    fill: Fill,
    demand: Demand,
    protection: Protection,
    *,
    parallel: bool = False,
) -> Tier:
    """`key` is the tier's name in the design: `storage` or `archive`."""
    c, node, drive, nodes = assembly.conventions, fill.filled.node, fill.filled.drive, fill.nodes
    name = _NAMES[key]
    drives = Fitting(sku=drive.sku, quantity=node.drive_count, group="storage")
    assembly.add(key, f"{name} nodes", "storage", node, "storage", nodes, drives)
    read, write = fill.filled.read_gb_s, fill.filled.write_gb_s
    is_ceph = protection in ("erasure", "replica3") and not parallel
    tier = Tier(
        read_gb_s=demand.read_gb_s,
        write_gb_s=demand.write_gb_s,
        checkpoint_gb=demand.checkpoint_gb,
        needed_tb=demand.needed_tb,
        protection=protection,
        description=f"{count(nodes, 'node')} of {node.drive_count} x {number(drive.capacity_tb)} TB, for "
        f"{PARALLEL if parallel else PROTECTION_NAMES[protection]}.",
        nodes=nodes,
        node=node.sku,
        drive=drive.sku,
        drive_tb=drive.capacity_tb,
        raw_tb=exact(nodes * node.drive_count * drive.capacity_tb),
        plannable_tb=plannable_tb(protection, nodes, node.drive_count, drive.capacity_tb, c),
        built_read_gb_s=exact(nodes * read),
        built_write_gb_s=exact(nodes * write),
        bound_by=fill.bound_by,
        layout=ceph.layout(nodes, node.drive_count, protection, demand.write_gb_s, c, files=key == "storage")
        if is_ceph
        else (),
    )
    if assembly.trace.explains:
        _explain(assembly, key, name, tier, fill)
    return tier


def note_tier(assembly: Assembly, key: str, tier: Tier) -> None:
    if not (tier.node and tier.bound_by):
        return
    c, name, node = assembly.conventions, _NAMES[key], cast(StorageNode, assembly.part(tier.node))
    if tier.layout and (short := ceph.shortfalls(node, c)):
        assembly.trace.warn(
            "ceph_node_short",
            f"For Ceph, the {node.name} has {listing(short)}.",
            "Order it with more, or expect less speed.",
        )
    if tier.protection == "raid":
        message = "RAID protects against lost drives only: while a storage node is down, its data is offline."
        assembly.trace.warn(
            "single_point_of_failure", message, "Choose erasure coding if the data must stay available."
        )
    if tier.plannable_tb > c.storage_oversized_multiple * tier.needed_tb:
        need = f"{number(tier.needed_tb)} TB is needed" if tier.needed_tb else "no dataset was given"
        assembly.trace.note(
            "storage_oversized",
            f"The {name} holds {number(round(tier.plannable_tb))} TB, and {need}. Its node count, "
            f"{tier.nodes:,}, is {_BOUNDS[tier.bound_by]}, and every bay is filled.",
        )


def _explain(assembly: Assembly, key: str, name: str, tier: Tier, fill: Fill) -> None:
    read, write = fill.filled.read_gb_s, fill.filled.write_gb_s
    assembly.trace.step(
        f"{key}.nodes",
        f"Nodes in the {name}",
        "The fewest that meet every need, on the node and drive that cost least",
        {
            "To protect the data": fill.needs["protection"],
            f"For reads, at {number(read)} GB/s each": fill.needs["read"],
            f"For writes, at {number(write)} GB/s each": fill.needs["write"],
            "For capacity": f"{fill.needs['capacity']:,}"
            + (" or fewer" if fill.needs["capacity"] <= fill.needs["protection"] else ""),
        },
        f"{fill.nodes:,}, {_BOUNDS[fill.bound_by]}",
    )
    assembly.trace.step(
        f"{key}.plannable_tb",
        f"Plannable capacity of the {name}",
        "Raw capacity, less protection and spare room, filled to "
        f"{number(assembly.conventions.storage_fill * 100)}%",
        {"Raw": say(tier.raw_tb, "TB"), "Protection": PROTECTION_NAMES[tier.protection]},
        tier.plannable_tb,
        "TB",
    )
