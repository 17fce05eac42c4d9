"""The out-of-band switches. Their number follows from the racks, so they are added before they are wired."""

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.common.exact import divide_up

RACK_SWITCHES, GATHERING_SWITCHES = "oob-leaf", "oob-spine"
BUSBAR_SWITCHES = "oob"  # after the id of a rack-scale system's trays


@once_per_catalog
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
