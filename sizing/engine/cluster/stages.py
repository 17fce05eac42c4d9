"""The stages after the GPUs, in order: nodes, storage, networks, racks, cables and the bill."""

from dataclasses import dataclass, field
from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder, add_inventory
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Build
from sizing.engine.cluster.networks.cables import link_group
from sizing.engine.cluster.networks.fabric import add_fabric
from sizing.engine.cluster.networks.frontend import add_host_networks
from sizing.engine.cluster.networks.oob import oob_switch, wire_oob
from sizing.engine.cluster.nodes import Node, add_gpu_nodes, add_management, is_managed, listed_nodes
from sizing.engine.cluster.racks.cost import add_racks
from sizing.engine.cluster.racks.findings import check_site
from sizing.engine.cluster.racks.layout import Layout, lay_out
from sizing.engine.cluster.storage.tiers import Storage, add_storage
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Networks
from sizing.engine.design.trace import Trace


@dataclass(frozen=True, slots=True)
class Cluster:
    build: Build
    compute: Compute
    nodes: list[Node]
    inventory: Inventory
    bill: BillBuilder
    total: Decimal
    management_nodes: int = 0
    storage: Storage = field(default_factory=Storage)
    networks: Networks = field(default_factory=Networks)
    layout: Layout | None = None  # None where the catalog lacks a part
    customer_ports: tuple[str, ...] = ()


def build_cluster(build: Build, compute: Compute, horizon: Cluster | None = None) -> Cluster:
    """With a `horizon`, this is its first tranche. A gap in the catalog leaves just the servers."""
    try:
        return _stages(build, compute, horizon if horizon and horizon.layout else None)
    except CatalogGapError as gap:
        block_gap(str(gap), build.trace)
        bare = Build(build.requirement, build.catalog, build.trace)
        nodes = listed_nodes(bare, compute)
        inventory = Inventory(devices=tuple(bare.devices.values()))
        bill = BillBuilder(build.catalog)
        add_inventory(bill, inventory)
        return Cluster(bare, compute, nodes, inventory, bill, bill.subtotal())


def block_gap(missing: str, trace: Trace) -> None:
    message = f"The catalog lacks {missing}, so this design and its price are incomplete."
    trace.block("catalog_gap", message, "Choose another platform or option, or ask us to add the part.")


def _stages(build: Build, compute: Compute, horizon: Cluster | None) -> Cluster:
    planned = horizon.networks if horizon else Networks()
    nodes = add_gpu_nodes(build, compute)
    management_nodes = add_management(build, compute)
    storage = add_storage(build, compute, nodes, horizon.storage if horizon else None)
    oob = oob_switch(build.catalog) if is_managed(compute, build.c) else None
    fabric = add_fabric(build, compute.pools[0], planned.gpu_fabric)
    networks, customer_ports = add_host_networks(build, storage, planned, has_oob=oob is not None)

    node = build.devices[nodes[compute.pools.index(compute.largest)].name]
    layout = lay_out(build, node, oob, horizon.layout if horizon else None)
    acts_as_one = any(plan.together > 1 for plan in compute.plans) or bool(build.requirement.coupled)
    check_site(build, layout, node, acts_as_one=acts_as_one)
    out_of_band = wire_oob(build, oob, layout.racks) if oob else None
    networks = networks.model_copy(update={"gpu_fabric": fabric, "oob": out_of_band})

    links = tuple(link_group(build, wiring, one_rack=layout.racks.count == 1) for wiring in build.wirings)
    inventory = Inventory(devices=tuple(build.devices.values()), links=links)
    bill = BillBuilder(build.catalog, build.made_parts)
    add_inventory(bill, inventory)
    add_racks(bill, layout.racks, build.catalog)
    return Cluster(
        build,
        compute,
        nodes,
        inventory,
        bill,
        bill.subtotal(),
        management_nodes,
        storage,
        networks,
        layout,
        customer_ports,
    )
