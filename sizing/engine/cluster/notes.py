"""Findings about the hardware that block nothing, and so are looked for only in the chosen cluster."""

from sizing.engine.cluster.racks.findings import note_site
from sizing.engine.cluster.stages import Cluster
from sizing.engine.cluster.storage.built import note_tier
from sizing.engine.cluster.storage.links import check_storage_links
from sizing.engine.design.site import Racks


def note_hardware(cluster: Cluster) -> None:
    if not (rack_plan := cluster.rack_plan):
        return
    assembly = cluster.assembly
    for key, tier in ("storage", cluster.storage.fast), ("archive", cluster.storage.archive):
        if tier:
            note_tier(assembly, key, tier)
    note_site(assembly, rack_plan, assembly.devices[cluster.nodes[cluster.compute.largest].name])
    _note_unused_pins(cluster, rack_plan.racks)
    if cluster.storage.fast:
        check_storage_links(assembly, cluster.storage.fast)


def _note_unused_pins(cluster: Cluster, racks: Racks) -> None:
    assembly, networks = cluster.assembly, cluster.networks
    storage = assembly.with_role("storage")
    used = {
        "fabric_switch": networks.gpu_fabric and [networks.gpu_fabric.switch],
        "frontend_switch": networks.frontend and [networks.frontend.switch],
        "storage_node": [group.sku for group in storage],
        "drive": [fitting.sku for group in storage for fitting in group.fittings],
        "pdu": [kind.pdu for kind in racks.types],
    }
    for pin, skus in used.items():
        if (sku := getattr(assembly.requirement.pins, pin)) and sku not in (skus or ()):
            message = (
                f"The pinned {assembly.part(sku).name} ({sku}) is not used: this design has no place for one."
            )
            assembly.trace.note("pin_unused", message)
