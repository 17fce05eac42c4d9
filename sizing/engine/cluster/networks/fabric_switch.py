"""Which switches can make a pool's fabric, with which protocol and in how many planes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.ports import Port, Protocol, port_of, speaks
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.cluster.fittings import nics_of
from sizing.engine.cluster.networks.clos import Tier, switches_from
from sizing.engine.cluster.networks.kits import Need, fitting_kits
from sizing.engine.request.requirement import Requirement

PROTOCOL_NAMES: dict[Protocol, str] = {"ethernet": "RoCE Ethernet", "infiniband": "InfiniBand"}


@dataclass(frozen=True, eq=False)
class Fabric:
    """A catalog makes each once, so they compare by identity."""

    protocol: Protocol
    nic: Port
    tiers: list[Tier]  # the switches to choose from, cheapest first

    def needs(self, tier: Tier) -> tuple[Need, Need]:
        """A link from a server, and one between switches."""
        port, shares = port_of(tier.switch), tier.per_cage
        uplink = Need(port, port, tier.gbps, shares, shares, self.protocol, fabric=True, copper=False)
        host = uplink._replace(lower=self.nic, lower_fanout=tier.planes, to_server=True)
        return host._replace(may_split=shares * tier.planes == 1), uplink._replace(may_split=shares == 1)


def wanted_protocol(requirement: Requirement, catalog: Catalog) -> Protocol:
    options, pinned = requirement.options, catalog.by_sku.get(requirement.pins.fabric_switch or "")
    if options.infiniband_required:
        return "infiniband"
    implied = pinned and isinstance(pinned, Switch) and not speaks(pinned, "ethernet")
    return options.fabric or ("infiniband" if implied else "ethernet")


def fabric_for(platform: Platform, requirement: Requirement, catalog: Catalog) -> Fabric:
    """What was asked for; failing that one plane, and then Ethernet. Raises `CatalogGapError`."""
    protocol, pin = wanted_protocol(requirement, catalog), requirement.pins.fabric_switch
    return _nearest(catalog, platform, protocol, requirement.options.planes, pin)


@once_per_catalog
def _nearest(
    catalog: Catalog, platform: Platform, protocol: Protocol, most_planes: int, pin: str | None
) -> Fabric:
    for each in [protocol] if pin else dict.fromkeys((protocol, "ethernet")):
        for planes in range(most_planes if each == "ethernet" else 1, 0, -1):
            if fabric := _cabled(catalog, platform, each, planes, pin):
                return fabric
    gbps = platform.fabric_gbps or 0
    if pin:
        raise PinError(catalog.switch(pin), _fault(catalog.switch(pin), protocol, gbps))
    # None can be cabled, so the gap will name the ports of the nearest.
    if tiers := _slowest([Tier(switch, gbps) for switch in _offered(catalog, gbps, "ethernet")]):
        return Fabric("ethernet", nics_of(catalog, platform.server.sku, "fabric").port, tiers)
    raise CatalogGapError(f"a switch with {gbps}G ports")


def _fault(switch: Switch, protocol: Protocol, gbps: int) -> str:
    if not speaks(switch, protocol):
        return f"does not run {PROTOCOL_NAMES[protocol]}, which was asked for"
    if switch.port_gbps < gbps:
        return f"has {switch.port_gbps}G ports, and each GPU has {gbps}G"
    return f"has no optics on sale that join it to these servers' {gbps}G ports"


def _offered(catalog: Catalog, gbps: int, protocol: Protocol) -> list[Switch]:
    return [switch for switch in switches_from(catalog, gbps, protocol) if not switch.uplink_ports]


def _slowest(tiers: list[Tier]) -> list[Tier]:
    gbps = min((tier.switch.port_gbps for tier in tiers), default=None)
    return [tier for tier in tiers if tier.switch.port_gbps == gbps]


def _ways(switch: Switch, gbps: int, planes: int) -> Iterator[Tier]:
    """Two links in each cage, if it has that many logical ports; or else one."""
    twin = Tier(switch, gbps, 2, planes)
    if 2 * gbps <= port_of(switch).gbps and twin.ports <= (switch.logical_ports or switch.ports):
        yield twin
    if gbps <= switch.port_gbps:
        yield Tier(switch, gbps, 1, planes)


def _cabled(
    catalog: Catalog, platform: Platform, protocol: Protocol, planes: int, pin: str | None
) -> Fabric | None:
    """The switches with the slowest ports that will do, among those that parts on sale can join."""
    try:
        fabric = Fabric(protocol, nics_of(catalog, platform.server.sku, "fabric", protocol).port, [])
    except CatalogGapError:
        if protocol == "ethernet":
            raise
        return None
    gbps = platform.fabric_gbps or 0
    for switch in [catalog.switch(pin)] if pin else _offered(catalog, gbps, protocol):
        ways = _ways(switch, gbps // planes, planes)
        cabled = (way for way in ways if all(fitting_kits(catalog, need) for need in fabric.needs(way)))
        if tier := next(cabled, None):
            fabric.tiers.append(tier)
    return replace(fabric, tiers=_slowest(fabric.tiers)) if fabric.tiers else None
