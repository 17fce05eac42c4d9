"""What stands around the servers: other equipment, host networks, racks and cables.

None of it depends on the work, and most edits leave the servers as they were. It takes half of a sizing's
time, so the latest results are kept. To keep that safe, these stages are given nothing but what they are
looked up by.
"""

from dataclasses import dataclass
from typing import NamedTuple

from sizing.engine.bill.builder import BillBuilder, add_inventory
from sizing.engine.catalog.memo import Recent
from sizing.engine.cluster.assembly import Assembly, Parts
from sizing.engine.cluster.equipment import add_equipment, add_fabric_managers
from sizing.engine.cluster.networks.cables import link_groups
from sizing.engine.cluster.networks.frontend import add_host_networks
from sizing.engine.cluster.networks.oob import management_ports, wire_oob
from sizing.engine.cluster.oob_switches import oob_switch
from sizing.engine.cluster.racks.cost import add_racks
from sizing.engine.cluster.racks.findings import check_site
from sizing.engine.cluster.racks.housing import with_housings
from sizing.engine.cluster.racks.plan import RackPlan, plan_racks
from sizing.engine.cluster.racks.room import rack_limits
from sizing.engine.cluster.storage.tiers import StorageTraffic
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Network, Networks
from sizing.engine.design.places import Places
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement

_ANSWERS = {"site", "options", "pins", "growth", "equipment"}


class Servers(NamedTuple):
    """What the earlier stages decided, beyond the devices and links that they added."""

    main_servers: str  # the device group of the largest pool
    fabric: Network | None
    storage: StorageTraffic
    is_managed: bool
    acts_as_one: bool


@dataclass(frozen=True, slots=True, eq=False)
class Infrastructure:
    """Shared by many designs, so nothing in it may be changed."""

    networks: Networks
    rack_plan: RackPlan
    customer_ports: tuple[str, ...]
    inventory: Inventory
    bill: BillBuilder
    parts: Parts
    trace: Trace


_built = Recent[Infrastructure](160)  # about 100 kB each


def add_infrastructure(
    assembly: Assembly, servers: Servers, horizon: Infrastructure | None
) -> Infrastructure:
    requirement, explains = assembly.requirement, assembly.trace.explains

    def build() -> Infrastructure:
        answers = Requirement.model_construct(**{name: getattr(requirement, name) for name in _ANSWERS})
        alone = Assembly(answers, assembly.catalog, Trace(explains=explains))
        alone.take(parts)
        return _build(alone, servers, horizon)

    parts, said = assembly.parts(), requirement.model_dump_json(include=_ANSWERS, exclude_unset=True)
    built = _built.get(assembly.catalog, (said, parts, servers, horizon, explains), build)
    assembly.take(built.parts)
    assembly.trace.add(built.trace)
    return built


def _build(assembly: Assembly, servers: Servers, horizon: Infrastructure | None) -> Infrastructure:
    oob = oob_switch(assembly.catalog) if servers.is_managed else None
    node = assembly.devices[servers.main_servers]
    add_equipment(assembly)
    add_fabric_managers(assembly, servers.fabric)
    loops = horizon.rack_plan.racks.loops if horizon else ()
    limits = with_housings(assembly, rack_limits(assembly, node, oob), loops)
    planned = horizon.networks if horizon else Networks()
    hosts, customer_ports = add_host_networks(assembly, servers.storage, planned, limits)

    rack_plan = plan_racks(assembly, node, limits, horizon.rack_plan if horizon else None)
    check_site(assembly, rack_plan, node, acts_as_one=servers.acts_as_one)
    out_of_band = wire_oob(assembly, oob, rack_plan.racks) if oob else None
    networks = hosts.model_copy(update={"gpu_fabric": servers.fabric, "oob": out_of_band})
    customer_ports += (management_ports(assembly, rack_plan.racks, has_oob=bool(oob)),)

    assembly.fit_cards_and_cords()
    places = Places(rack_plan.racks, assembly.devices.values())
    links = tuple(group for wiring in assembly.wirings for group in link_groups(assembly, wiring, places))
    inventory = Inventory(devices=tuple(assembly.devices.values()), links=links)
    bill = BillBuilder(assembly.catalog, assembly.made_parts)
    add_inventory(bill, inventory)
    add_racks(bill, rack_plan)
    _note_unused_pins(assembly, rack_plan, networks)
    return Infrastructure(
        networks, rack_plan, customer_ports, inventory, bill, assembly.parts(), assembly.trace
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
