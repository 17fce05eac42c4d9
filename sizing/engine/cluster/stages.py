"""The stages after the GPUs,: nodes, storage, the GPU fabric, what stands around them, and the bill."""

from dataclasses import dataclass, field
from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder, add_inventory
from sizing.engine.bill.extras import Purchase, total_of
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.infrastructure import Infrastructure, Servers, add_infrastructure
from sizing.engine.cluster.networks.fabric import add_fabric, least_fabric_usd
from sizing.engine.cluster.networks.frontend import least_frontend_usd
from sizing.engine.cluster.nodes import (
    Node,
    add_gpu_nodes,
    add_management,
    is_managed,
    least_nodes_usd,
    listed_nodes,
)
from sizing.engine.cluster.racks.cost import least_racks_usd
from sizing.engine.cluster.racks.plan import RackPlan
from sizing.engine.cluster.storage.links import check_storage_links
from sizing.engine.cluster.storage.tiers import Storage, add_storage, least_storage_usd
from sizing.engine.compute.job_findings import block_without_fabric
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Networks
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
    infrastructure: Infrastructure | None = None  # None where the catalog lacks a part
    purchase: Purchase | None = None  # what the extras are worked out from

    @property
    def networks(self) -> Networks:
        return self.infrastructure.networks if self.infrastructure else Networks()

    @property
    def rack_plan(self) -> RackPlan | None:
        return self.infrastructure.rack_plan if self.infrastructure else None

    @property
    def customer_ports(self) -> tuple[str, ...]:
        return self.infrastructure.customer_ports if self.infrastructure else ()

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
    nodes = add_gpu_nodes(assembly, compute)
    management_nodes = add_management(assembly, compute)
    storage = add_storage(assembly, compute, nodes, horizon.storage if horizon else None)
    fabric = add_fabric(assembly, compute.pools[0], horizon.networks.gpu_fabric if horizon else None)
    block_without_fabric(compute.pools[0], assembly.requirement, assembly.trace)
    servers = Servers(
        main_servers=nodes[compute.pools.index(compute.largest)].name,
        fabric=fabric,
        storage=storage.traffic,
        is_managed=is_managed(compute, assembly.conventions),
        acts_as_one=any(plan.together > 1 for plan in compute.plans) or bool(assembly.requirement.coupled),
    )
    built = add_infrastructure(assembly, servers, horizon.infrastructure if horizon else None)
    if storage.fast:
        check_storage_links(assembly, storage.fast)
    inventory, bill, racks = built.inventory, built.bill, built.rack_plan.racks
    gpus = [(pool.gpu, pool.bought_nodes * pool.platform.server_gpus) for pool in compute.pools]
    purchase = Purchase(assembly.requirement, assembly.catalog, bill, gpus, inventory, racks, built.networks)
    total = total_of(purchase)
    return Cluster(
        assembly, compute, nodes, inventory, bill, total, management_nodes, storage, built, purchase
    )
