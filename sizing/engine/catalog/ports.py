"""The ports of cards and switches, and which plugs go into them."""

from typing import Literal, NamedTuple

from sizing.engine.catalog.network_parts import Caged, LinkPart, Nic, Protocols, Switch

Protocol = Literal["ethernet", "infiniband"]


class Cage(NamedTuple):
    lanes: int
    older_plugs: tuple[str, ...] = ()


# Finned and flat-top OSFP plugs differ in height, so neither goes into the other's cage.
CAGES = {
    "OSFP": Cage(8),
    "OSFP flat-top": Cage(8),
    "QSFP-DD": Cage(8, ("QSFP56", "QSFP28")),
    "QSFP112": Cage(4, ("QSFP56", "QSFP28")),
    "QSFP56": Cage(4, ("QSFP28",)),
    "QSFP28": Cage(4),
    "SFP28": Cage(1, ("SFP",)),
    "SFP": Cage(1),
    "RJ45": Cage(1),
}
FIBRE_ENDS = ("MPO-12 APC", "MPO-12 UPC", "LC")


class Plug(NamedTuple):
    """A module, or one end of a cable that has its own plugs. None is what the catalog doesn't say."""

    form: str | None
    gbps: int
    lane_gbps: int | None


class Port(NamedTuple):
    """One cage, which carries `gbps` in all. `owner` is the name of its card or switch."""

    owner: str
    gbps: int
    cage: str | None = None
    lanes: int | None = None
    lane_gbps: int | None = None
    slowest_lane_gbps: int | None = None
    protocols: Protocols = "ethernet"

    @property
    def label(self) -> str:
        return f"{self.gbps}G {self.cage or ''}".rstrip()

    def takes(self, plug: Plug) -> bool | None:
        """Its form, the speed of its lanes and their number must all suit. None if either isn't described.

        >>> connectx7 = Port("ConnectX-7", 400, "OSFP flat-top", 4, 100, 25)
        >>> connectx7.takes(Plug("OSFP flat-top", 400, 100)), connectx7.takes(Plug("OSFP flat-top", 800, 100))
        (True, False)
        """
        if not (self.cage and self.lanes and self.lane_gbps and plug.form and plug.lane_gbps):
            return None
        older = CAGES[self.cage].older_plugs if self.cage in CAGES else ()
        return (
            plug.form in (self.cage, *older)
            and (self.slowest_lane_gbps or self.lane_gbps) <= plug.lane_gbps <= self.lane_gbps
            and plug.gbps <= self.lanes * plug.lane_gbps
        )


MANAGEMENT_PORT = Port("management controller", 1, "RJ45", 1, 1)


def speaks(part: Caged | LinkPart | Port, protocol: Protocol) -> bool:
    return part.protocols in (protocol, "both")


def port_of(part: Nic | Switch) -> Port:
    lanes = part.cage_lanes, part.lane_gbps, part.slowest_lane_gbps
    gbps = part.port_gbps * (part.ports_per_cage if isinstance(part, Switch) else 1)
    return Port(part.name, gbps, part.cage, *lanes, part.protocols)


def uplink_of(switch: Switch) -> Port:
    """One of its separate uplink ports, which runs on every lane of its cage."""
    port = Port(switch.name, switch.uplink_gbps or switch.port_gbps, switch.uplink_cage)
    if not (cage := CAGES.get(switch.uplink_cage or "")):
        return port
    return port._replace(lanes=cage.lanes, lane_gbps=port.gbps // cage.lanes, protocols=switch.protocols)
