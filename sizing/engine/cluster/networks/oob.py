"""The out-of-band network: a switch in every rack, gathered by more of the same model."""

from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import PDUS, End
from sizing.engine.design.networks import Attached, Network
from sizing.engine.design.site import Racks

RACK_SWITCHES, GATHERING_SWITCHES = "oob-leaf", "oob-spine"


def oob_switch(catalog: Catalog) -> Switch:
    for switch in catalog.best_buys(Switch):
        if switch.port_gbps == 1:
            return switch
    raise CatalogGapError("a 1G switch for the out-of-band network")


def gathering_tiers(racks: int, ports: int) -> list[int]:
    """The switches in each tier above the racks. Each keeps one port for its own uplink.

    >>> gathering_tiers(1, 48), gathering_tiers(47, 48), gathering_tiers(48, 48)
    ([], [1], [2, 1])
    """
    tiers = [racks]
    while tiers[-1] > 1:
        tiers.append(divide_up(tiers[-1], ports - 1))
    return tiers[1:]


def add_oob_switches(assembly: Assembly, switch: Switch, name: str, switches: int) -> None:
    label = "out-of-band rack switches" if name == RACK_SWITCHES else "out-of-band gathering switches"
    assembly.add(name, label, "oob", switch, "management", switches)


def _wire_racks(assembly: Assembly, switch: Switch, racks: Racks) -> tuple[int, int]:
    """Every management port to the switch at the top of its rack. Returns the devices and the links."""
    devices = links = pdus = 0
    for kind in racks.types:
        held = [
            (slot.devices, slot.first, slot.count, assembly.devices[slot.devices]) for slot in kind.contents
        ]
        managed = [(name, first, each, g.mgmt_ports) for name, first, each, g in held if g.role != "oob"]
        managed.append((PDUS, pdus, 2 * kind.circuit_pairs, 1))
        pdus += 2 * kind.circuit_pairs * kind.count
        if (in_one := sum(each * ports for *_, each, ports in managed)) >= switch.ports:
            raise CatalogGapError(f"a 1G switch with the {in_one + 1} ports that one rack needs")
        for name, first, each, ports in managed:
            lower = End(devices=name, bank="mgmt", first=first, every=ports)
            upper = End(devices=RACK_SWITCHES, bank="port", first=kind.first - 1, every=each * ports)
            assembly.wirings.append(
                Wiring("oob", "host", kind.count * each * ports, 1, lower, upper, "to_rack_top")
            )
            devices += kind.count * each
        links += kind.count * in_one
    return devices, links


def management_ports(assembly: Assembly, racks: Racks, *, has_oob: bool) -> str:
    """What the customer's network must provide for management."""
    if has_oob:
        return "1 x 1G RJ45 for the out-of-band network"
    # The leaves of a pair spend their management ports on the heartbeat.
    paired = sum(2 * wiring.count for wiring in assembly.wirings if wiring.role == "heartbeat")
    ports = sum(group.count * group.mgmt_ports for group in assembly.devices.values()) - paired
    pdus = sum(2 * kind.circuit_pairs * kind.count for kind in racks.types)
    return f"{ports + pdus} x 1G RJ45 for management ports, with their cables; {pdus} are for the PDUs"


def wire_oob(assembly: Assembly, switch: Switch, racks: Racks) -> Network:
    devices, links = _wire_racks(assembly, switch, racks)
    tiers = gathering_tiers(racks.count, switch.ports)
    lower, below, first, uplinks = End(devices=RACK_SWITCHES, bank="port"), racks.count, 0, 0
    for switches in tiers:
        upper = End(devices=GATHERING_SWITCHES, bank="port", first=first, every=switch.ports - 1)
        assembly.wirings.append(Wiring("oob", "uplink", below, 1, lower, upper, "oob_uplink"))
        uplinks += below
        lower, below, first = (
            End(devices=GATHERING_SWITCHES, bank="port", first=first),
            switches,
            first + switches,
        )

    step, inputs = assembly.trace.step, {"Racks": racks.count}
    step("networks.oob.leaves", "Out-of-band rack switches", "One in every rack", inputs, racks.count)
    rule = f"{switch.ports - 1} switches to one, until one is left"
    step("networks.oob.spines", "Out-of-band gathering switches", rule, inputs, sum(tiers))
    step(
        "networks.oob.host_links",
        "Out-of-band links",
        "One for each management port of every server, switch and PDU",
        {"Devices": devices},
        links,
    )
    return Network(
        switch=switch.sku,
        spine_switch=switch.sku if tiers else None,
        shape="tree",
        description="A 1G switch in every rack reaches the management ports of everything in it.",
        leaves=racks.count,
        spines=sum(tiers),
        hosts=(Attached(label="servers, switches and PDUs", devices=devices, links=links, gbps=1),),
        host_links=links,
        uplinks=uplinks,
        uplink_gbps=1 if tiers else None,
        ports_used=links + 2 * uplinks,
        ports_available=(racks.count + sum(tiers)) * switch.ports,
    )
