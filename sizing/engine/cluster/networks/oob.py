"""The out-of-band network: a switch in every rack, gathered by more of the same model."""

from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.oob_switches import GATHERING_SWITCHES, gathering_tiers
from sizing.engine.design.inventory import PDUS, End
from sizing.engine.design.networks import Attached, Network
from sizing.engine.design.site import Racks


def _wire_racks(assembly: Assembly, switch: Switch, racks: Racks) -> tuple[int, int]:
    """Every management port to the switch at the top of its rack. Returns the devices and the links."""
    devices = links = pdus = 0
    for kind in racks.types:
        held = [
            (slot.devices, slot.first, slot.count, assembly.devices[slot.devices]) for slot in kind.contents
        ]
        managed = [(name, first, each, g.mgmt_ports) for name, first, each, g in held if g.role != "oob"]
        if kind.pdus:
            managed.append((PDUS, pdus, kind.pdus, 1))
        pdus += kind.pdus * kind.count
        top = kind.contents[-1]
        in_one = sum(each * ports for *_, each, ports in managed)
        if in_one >= top.count * switch.ports:
            raise CatalogGapError(f"a 1G switch with the {in_one + 1} ports that one rack needs")
        for name, first, each, ports in managed:
            lower = End(devices=name, bank="mgmt", first=first, every=ports)
            upper = End(devices=top.devices, bank="port", first=top.first, every=each * ports)
            if top.count > 1:
                upper = upper.model_copy(update={"every": 1, "cycle": top.count, "block": each * ports})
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
    pdus = sum(kind.pdus * kind.count for kind in racks.types)
    return f"{ports + pdus} x 1G RJ45 for management ports, with their cables; {pdus} are for the PDUs"


def wire_oob(assembly: Assembly, switch: Switch, racks: Racks) -> Network:
    devices, links = _wire_racks(assembly, switch, racks)
    tops = [group for group in assembly.with_role("oob") if group.id != GATHERING_SWITCHES]
    leaves = sum(group.count for group in tops)
    tiers, first, uplinks = gathering_tiers(leaves, switch.ports), 0, 0
    below = [(End(devices=group.id, bank="port"), group.count) for group in tops]
    for switches in tiers:
        shift = 0
        for lower, links_up in below:
            upper = End(
                devices=GATHERING_SWITCHES, bank="port", first=first, shift=shift, every=switch.ports - 1
            )
            assembly.wirings.append(Wiring("oob", "uplink", links_up, 1, lower, upper, "oob_uplink"))
            shift += links_up
        uplinks += shift
        below, first = (
            [(End(devices=GATHERING_SWITCHES, bank="port", first=first), switches)],
            first + switches,
        )

    step, inputs = assembly.trace.step, {"Racks": racks.count}
    rule = "One in every rack" + ", and as many as a rack-scale system's ports need" * (leaves > racks.count)
    step("networks.oob.leaves", "Out-of-band rack switches", rule, inputs, leaves)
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
        leaves=leaves,
        spines=sum(tiers),
        hosts=(Attached(label="servers, switches and PDUs", devices=devices, links=links, gbps=1),),
        host_links=links,
        uplinks=uplinks,
        uplink_gbps=1 if tiers else None,
        ports_used=links + 2 * uplinks,
        ports_available=(leaves + sum(tiers)) * switch.ports,
    )
