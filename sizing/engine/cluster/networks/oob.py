"""The out-of-band network: a switch in every rack, gathered by more of the same model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.oob_switches import GATHERING_SWITCHES, gathering_tiers
from sizing.engine.design.inventory import PDUS, DeviceGroup, End, Inventory
from sizing.engine.design.networks import Attached, Network
from sizing.engine.design.site import Racks


def _count_ports(assembly: Assembly, switch: Switch, racks: Racks) -> tuple[int, int]:
    """The devices and PDUs that have management ports, and those ports."""
    devices = links = 0
    groups, switch_ports = assembly.devices, switch.ports
    for kind in racks.types:
        managed = ports = kind.pdus
        for slot in kind.contents:
            if (group := groups[slot.devices]).role != "oob":
                managed, ports = managed + slot.count, ports + slot.count * group.mgmt_ports
        if ports >= kind.contents[-1].count * switch_ports:
            raise CatalogGapError(f"a 1G switch with the {ports + 1} ports that one rack needs")
        devices, links = devices + kind.count * managed, links + kind.count * ports
    return devices, links


def with_oob_by_rack(inventory: Inventory, racks: Racks) -> Inventory:
    """Links to the tops of racks take one kind of cable, so they are priced as one group. This splits it."""
    groups, links = {group.id: group for group in inventory.devices}, []
    for alike in inventory.links:
        if (alike.network, alike.role) == ("oob", "host"):
            ends = _rack_ends(groups, racks)
            links += [replace(alike, count=n, among=n, lower=lower, upper=upper) for n, lower, upper in ends]
        else:
            links.append(alike)
    return Inventory(inventory.devices, tuple(links))


def _rack_ends(groups: Mapping[str, DeviceGroup], racks: Racks) -> Iterator[tuple[int, End, End]]:
    """How many links go from each group in each type of rack to the switch at its top, and their ends."""
    pdus = 0
    for kind in racks.types:
        held = [(slot.devices, slot.first, slot.count, groups[slot.devices]) for slot in kind.contents]
        managed = [(name, first, each, g.mgmt_ports) for name, first, each, g in held if g.role != "oob"]
        if kind.pdus:
            managed.append((PDUS, pdus, kind.pdus, 1))
        pdus += kind.pdus * kind.count
        top = kind.contents[-1]
        for name, first, each, ports in managed:
            if top.count > 1:
                upper = End(top.devices, "port", top.first, cycle=top.count, block=each * ports)
            else:
                upper = End(top.devices, "port", top.first, every=each * ports)
            yield kind.count * each * ports, End(name, "mgmt", first, every=ports), upper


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
    devices, links = _count_ports(assembly, switch, racks)
    tops = [group for group in assembly.with_role("oob") if group.id != GATHERING_SWITCHES]
    any_device, any_top = End(PDUS, "mgmt"), End(tops[0].id, "port")  # see `with_oob_by_rack`
    assembly.wirings.append(Wiring("oob", "host", links, 1, any_device, any_top, "to_rack_top"))
    leaves = sum([group.count for group in tops])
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

    network = Network(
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
    if assembly.trace.explains:
        _explain(assembly, network, switch, racks)
    return network


def _explain(assembly: Assembly, network: Network, switch: Switch, racks: Racks) -> None:
    leaves = network.leaves
    step, inputs = assembly.trace.step, {"Racks": racks.count}
    rule = "One in every rack" + ", and as many as a rack-scale system's ports need" * (leaves > racks.count)
    step("networks.oob.leaves", "Out-of-band rack switches", rule, inputs, leaves)
    rule = f"{switch.ports - 1} switches to one, until one is left"
    step("networks.oob.spines", "Out-of-band gathering switches", rule, inputs, network.spines)
    step(
        "networks.oob.host_links",
        "Out-of-band links",
        "One for each management port of every server, switch and PDU",
        {"Devices": network.hosts[0].devices},
        network.host_links,
    )
