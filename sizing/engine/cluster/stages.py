"""The stages after the GPUs, in order: nodes, storage, networks, racks, cables and the bill."""

from dataclasses import dataclass, field
from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder, add_inventory
from sizing.engine.bill.extras import Purchase, total_of
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.equipment import add_equipment, add_fabric_managers
from sizing.engine.cluster.networks.cables import link_groups
from sizing.engine.cluster.networks.fabric import add_fabric, least_fabric_usd
from sizing.engine.cluster.networks.frontend import add_host_networks, least_frontend_usd
from sizing.engine.cluster.networks.oob import management_ports, wire_oob
from sizing.engine.cluster.nodes import (
    Node,
    add_gpu_nodes,
    add_management,
    is_managed,
    least_nodes_usd,
    listed_nodes,
)
from sizing.engine.cluster.oob_switches import oob_switch
from sizing.engine.cluster.racks.cost import add_racks, least_racks_usd
from sizing.engine.cluster.racks.findings import check_site
from sizing.engine.cluster.racks.housing import with_housings
from sizing.engine.cluster.racks.plan import RackPlan, plan_racks
from sizing.engine.cluster.racks.room import rack_limits
from sizing.engine.cluster.storage.tiers import Storage, add_storage, least_storage_usd
from sizing.engine.compute.job_findings import block_without_fabric
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Networks
from sizing.engine.design.places import Places
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO


@dataclass(frozen=True, slots=True)
class Cluster:
    assembly: Assembly
    compute: Compute
    nodes: list[Node]
    inventory: Inventory
    bill: BillBuilder
    total: Decimal
    management_nodes: int = 0
    storage: Storage = field(default_factory=Storage)
    networks: Networks = field(default_factory=Networks)
    rack_plan: RackPlan | None = None  # None where the catalog lacks a part
    customer_ports: tuple[str, ...] = ()
    purchase: Purchase | None = None  # what the extras are worked out from

    @property
    def requirement(self) -> Requirement:
        return self.assembly.requirement

    @property
    def catalog(self) -> Catalog:
        return self.assembly.catalog

    @property
    def conventions(self) -> Conventions:
        return self.assembly.conventions

    @property
    def trace(self) -> Trace:
        return self.assembly.trace


def build_cluster(assembly: Assembly, compute: Compute, horizon: Cluster | None = None) -> Cluster:
    """With a `horizon`, this is its first tranche. A gap in the catalog leaves just the servers."""
    try:
        return _stages(assembly, compute, horizon if horizon and horizon.rack_plan else None)
    except CatalogGapError as gap:
        block_gap(gap, assembly.trace)
        bare = Assembly(assembly.requirement, assembly.catalog, assembly.trace)
        nodes = listed_nodes(bare, compute)
        inventory = Inventory(devices=tuple(bare.devices.values()))
        bill = BillBuilder(assembly.catalog)
        add_inventory(bill, inventory)
        return Cluster(bare, compute, nodes, inventory, bill, bill.subtotal())


def least_cluster_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """A lower bound on the price of any cluster that nothing blocks, day one of a larger one included.

    The search builds only the candidates whose bound is under the best price so far. A bound that is too
    high would change the recommendation, while one that is too low only costs time.
    """
    stages = least_nodes_usd, least_storage_usd, least_fabric_usd, least_frontend_usd, least_racks_usd
    return sum((least_usd(compute, requirement, catalog) for least_usd in stages), ZERO)


def block_gap(missing: CatalogGapError | str, trace: Trace) -> None:
    if isinstance(missing, PinError):
        message = f"{missing}, so this design and its price are incomplete."
        trace.block("catalog_gap", message, "Pin another part, or leave the choice open.")
        return
    message = f"The catalog lacks {missing}, so this design and its price are incomplete."
    trace.block("catalog_gap", message, "Choose another platform or option, or ask us to add the part.")


def _stages(assembly: Assembly, compute: Compute, horizon: Cluster | None) -> Cluster:
    planned = horizon.networks if horizon else Networks()
    nodes = add_gpu_nodes(assembly, compute)
    management_nodes = add_management(assembly, compute)
    storage = add_storage(assembly, compute, nodes, horizon.storage if horizon else None)
    oob = oob_switch(assembly.catalog) if is_managed(compute, assembly.conventions) else None
    fabric = add_fabric(assembly, compute.pools[0], planned.gpu_fabric)
    block_without_fabric(compute.pools[0], assembly.requirement, assembly.trace)
    node = assembly.devices[nodes[compute.pools.index(compute.largest)].name]
    add_equipment(assembly)
    add_fabric_managers(assembly, fabric)
    loops = horizon.rack_plan.racks.loops if horizon and horizon.rack_plan else ()
    limits = with_housings(assembly, rack_limits(assembly, node, oob), loops)
    networks, customer_ports = add_host_networks(assembly, storage, planned, limits)

    rack_plan = plan_racks(assembly, node, limits, horizon.rack_plan if horizon else None)
    acts_as_one = any(plan.together > 1 for plan in compute.plans) or bool(assembly.requirement.coupled)
    check_site(assembly, rack_plan, node, acts_as_one=acts_as_one)
    out_of_band = wire_oob(assembly, oob, rack_plan.racks) if oob else None
    networks = networks.model_copy(update={"gpu_fabric": fabric, "oob": out_of_band})
    customer_ports += (management_ports(assembly, rack_plan.racks, has_oob=bool(oob)),)

    assembly.fit_cards_and_cords()
    places = Places(rack_plan.racks, assembly.devices.values())
    links = tuple(group for wiring in assembly.wirings for group in link_groups(assembly, wiring, places))
    inventory = Inventory(devices=tuple(assembly.devices.values()), links=links)
    bill = BillBuilder(assembly.catalog, assembly.made_parts)
    add_inventory(bill, inventory)
    add_racks(bill, rack_plan)
    _note_unused_pins(assembly, rack_plan, networks)
    gpus = [(pool.gpu, pool.bought_nodes * pool.platform.server_gpus) for pool in compute.pools]
    purchase = Purchase(
        assembly.requirement, assembly.catalog, bill, gpus, inventory, rack_plan.racks, networks
    )
    return Cluster(
        assembly,
        compute,
        nodes,
        inventory,
        bill,
        total_of(purchase),
        management_nodes,
        storage,
        networks,
        rack_plan,
        customer_ports,
        purchase,
    )


def _note_unused_pins(assembly: Assembly, rack_plan: RackPlan, networks: Networks) -> None:
    storage = assembly.with_role("storage")
    used = {
        "fabric_switch": networks.gpu_fabric and [networks.gpu_fabric.switch],
        "frontend_switch": networks.frontend and [networks.frontend.switch],
        "storage_node": [group.sku for group in storage],
        "drive": [fitting.sku for group in storage for fitting in group.fittings],
        "pdu": [kind.pdu for kind in rack_plan.racks.types],
    }
    for pin, skus in used.items():
        if (sku := getattr(assembly.requirement.pins, pin)) and sku not in (skus or ()):
            message = (
                f"The pinned {assembly.part(sku).name} ({sku}) is not used: this design has no place for one."
            )
            assembly.trace.note("pin_unused", message)
