"""The out-of-band network: a switch in every rack, gathered by more of the same model."""

from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import End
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


def wire_oob(assembly: Assembly, switch: Switch, racks: Racks) -> Network:
    managed = {name: group for name, group in assembly.devices.items() if group.role != "oob"}
    for kind in racks.types:
        for slot in kind.contents:
            if slot.devices in managed:
                lower = End(devices=slot.devices, bank="mgmt", first=slot.first)
                upper = End(devices=RACK_SWITCHES, bank="port", first=kind.first - 1, every=slot.count)
                assembly.wirings.append(
                    Wiring("oob", "host", kind.count * slot.count, 1, lower, upper, "in_rack")
                )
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

    links = sum(group.count for group in managed.values())
    step, inputs = assembly.trace.step, {"Racks": racks.count}
    step("networks.oob.leaves", "Out-of-band rack switches", "One in every rack", inputs, racks.count)
    rule = f"{switch.ports - 1} switches to one, until one is left"
    step("networks.oob.spines", "Out-of-band gathering switches", rule, inputs, sum(tiers))
    step(
        "networks.oob.host_links",
        "Out-of-band links",
        "One for every server and switch",
        {"Devices": links},
        links,
    )
    return Network(
        switch=switch.sku,
        spine_switch=switch.sku if tiers else None,
        shape="tree",
        description="A 1G switch in every rack reaches each server's and switch's management port.",
        leaves=racks.count,
        spines=sum(tiers),
        hosts=(Attached(label="servers and switches", devices=links, links=links, gbps=1),),
        host_links=links,
        uplinks=uplinks,
        uplink_gbps=1 if tiers else None,
        ports_used=links + 2 * uplinks,
        ports_available=(racks.count + sum(tiers)) * switch.ports,
    )
