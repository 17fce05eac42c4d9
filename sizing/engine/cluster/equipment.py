"""Other equipment that the request names or describes, and the fabric's managers."""

from sizing.engine.catalog.network_parts import FabricManager, Nic
from sizing.engine.catalog.parts import Appliance, Host
from sizing.engine.catalog.ports import Port, port_of, speaks
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count
from sizing.engine.design.networks import Network
from sizing.engine.request.overrides import Equipment
from sizing.engine.values import ZERO

# What one cord is planned to carry when the other feed is lost: 10 A and 16 A plugs at 208 V, derated.
_C14_KW, _C20_KW = 1.6, 2.6


def add_equipment(assembly: Assembly) -> None:
    for index, item in enumerate(assembly.requirement.equipment):
        name, listed = f"equipment{index + 1}", assembly.catalog.by_sku.get(item.sku or "")
        if isinstance(listed, Host):
            assembly.add(name, listed.name, "equipment", listed, "equipment", item.count)
        else:
            _add_described(assembly, name, item, f"equipment.{index}.")


def _add_described(assembly: Assembly, name: str, item: Equipment, path: str) -> None:
    c, label, kw, height_ru = assembly.conventions, item.name or "", item.kw or 0, item.height_ru or 0

    def said(field: str, default: float, what: str, unit: str = "") -> float:
        return float(assembly.trace.field_of(item, path, label, field, default, what, unit))

    appliance = Appliance(
        sku=name,
        name=label,
        price=item.unit_price or ZERO,
        estimated=() if item.weight_kg else ("weight_kg",),
        height_ru=height_ru,
        weight_kg=said("weight_kg", height_ru * c.equipment_kg_a_u, "weight", "kg"),
        power_w=kw * 1000,
        psu_count=2 * round_up(kw / _C20_KW),
        psu_inlet="C14" if kw <= _C14_KW else "C20",
    )
    assembly.made_parts[name] = appliance
    assembly.add(name, label, "equipment", appliance, "equipment", item.count)
    supplies = f"{appliance.psu_count}, with {appliance.psu_inlet} inlets"
    assembly.trace.assume("", f"{label}: power supplies", supplies)
    if item.unit_price is None:
        assembly.amend(name, owned=item.count)
        assembly.trace.assume(path + "unit_price", f"{label}: price", "none, as the customer supplies it")
    ports = int(said("ports", 2, "ports to the front-end"))
    gbps = int(said("port_gbps", c.equipment_port_gbps, "port speed", "Gb/s")) if ports else 0
    assembly.ports[name, "frontend"], assembly.appliance_ports[name] = _port(assembly, label, gbps), ports


def _port(assembly: Assembly, label: str, gbps: int) -> Port:
    """Nobody has said what its cages are, so they are taken to be those of the nearest card on sale."""
    cards = [
        nic for nic in assembly.catalog.on_sale(Nic) if nic.port_gbps >= gbps and speaks(nic, "ethernet")
    ]
    if not (cards and gbps):
        return Port(label, gbps)
    port = port_of(min(cards, key=lambda nic: (nic.port_gbps, -nic.ports)))._replace(owner="other equipment")
    is_exact = port.gbps == gbps
    assembly.trace.find(
        "note" if is_exact else "warning",
        "equipment_ports",
        f"The {gbps}G ports of “{label}” are cabled as {port.label}"
        + ("." if is_exact else ", the nearest that the catalog has parts for."),
        "Confirm the cables against its data sheet before ordering.",
    )
    return port


def add_fabric_managers(assembly: Assembly, fabric: Network | None) -> None:
    """Only when they are chosen. Until then they are an offer beside the bill."""
    models, managers = assembly.catalog.on_sale(FabricManager), assembly.conventions.fabric_managers
    chosen = "fabric_manager" in assembly.requirement.options.extras
    if chosen and models and fabric and fabric.protocol == "infiniband":
        assembly.add("fabric-manager", "fabric managers", "equipment", models[0], "fabric_manager", managers)
        assembly.trace.note(
            "fabric_manager_ports",
            f"The design racks and powers {count(managers, 'fabric manager')}. Their links to the fabric are "
            "not in the cable schedule or on the bill.",
            "Each takes two fabric ports. Where every leaf is full, that costs a GPU server its place.",
        )
