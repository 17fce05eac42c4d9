"""What every device needs in order to be plugged in: its network cards and its power cords."""

from decimal import Decimal
from typing import Literal, NamedTuple, cast

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Nic
from sizing.engine.catalog.parts import GpuServer, Host, Racked, RackSystem
from sizing.engine.catalog.ports import Port, Protocol, port_of, speaks, uplink_of
from sizing.engine.catalog.rack_parts import Cord
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import Bank, BillGroup, Fitting
from sizing.engine.values import ZERO

Use = Literal["frontend", "fabric"]


class Nics(NamedTuple):
    """A server's cards for one network. There is no `nic` where the catalog doesn't name one."""

    port: Port
    nic: Nic | None = None
    quantity: int = 0
    included: bool = False

    @property
    def usd(self) -> Decimal:
        return self.nic.price * self.quantity if self.nic and not self.included else ZERO


def cheapest_nic(catalog: Catalog, ports: int, gbps: int, protocol: Protocol = "ethernet") -> Nic:
    for nic in catalog.on_sale(Nic):
        if nic.ports >= ports and nic.port_gbps == gbps and speaks(nic, protocol):
            return nic
    raise CatalogGapError(f"a {ports} x {gbps}G NIC" + " for InfiniBand" * (protocol == "infiniband"))


@once_per_catalog
def nics_of(catalog: Catalog, sku: str, use: Use, protocol: Protocol = "ethernet") -> Nics:
    """The card that the server names; or another, if that won't do, or must be bought and can't be."""
    host = cast(Host, catalog.by_sku[sku])
    named, included, gbps, ports = host.frontend_nic, host.frontend_nic_included, host.port_gbps, 2
    if use == "fabric" and isinstance(host, GpuServer) and host.fabric_port_gbps:
        named, included = host.fabric_nic, host.fabric_nic_included
        gbps, ports = host.fabric_port_gbps, host.gpu_count
    if not named:
        return Nics(Port(host.name, gbps, protocols="both"))
    nic = catalog.by_sku.get(named)
    if (
        not isinstance(nic, Nic)
        or nic.port_gbps < gbps
        or not speaks(nic, protocol)
        or (nic.retired and not included)
    ):
        nic, included = cheapest_nic(catalog, 2 if use == "frontend" else 1, gbps, protocol), False
    return Nics(port_of(nic), nic, divide_up(ports, nic.ports), included)


@once_per_catalog
def listed_port(catalog: Catalog, sku: str, bank: Bank, fabric: Protocol = "ethernet") -> Port:
    """One of a bank on a switch, or on a server's own cards."""
    if bank in ("port", "uplink"):
        return (port_of if bank == "port" else uplink_of)(catalog.switch(sku))
    return (
        nics_of(catalog, sku, "fabric", fabric) if bank == "fabric" else nics_of(catalog, sku, "frontend")
    ).port


def _cord(catalog: Catalog, part: Racked) -> Cord | None:
    """None only in a catalog that has never listed cords."""
    for cord in catalog.on_sale(Cord):
        if cord.inlet == part.psu_inlet and cord.length_m >= catalog.sizing.cord_m:
            return cord
    if any(isinstance(each, Cord) for each in catalog.parts):
        reach = f"{catalog.sizing.cord_m:g} m"
        raise CatalogGapError(f"a power cord of {reach} for the {part.psu_inlet} inlets of the {part.name}")
    return None


def cords(catalog: Catalog, part: Racked, group: BillGroup) -> tuple[Fitting, ...]:
    cord = None if isinstance(part, RackSystem) else _cord(catalog, part)
    inlets = part.psu_count * part.inlets_per_psu
    return (Fitting(sku=cord.sku, quantity=inlets, group=group, standard=True),) if cord else ()


@once_per_catalog
def standard_fittings(
    catalog: Catalog, sku: str, group: BillGroup, fabric: Protocol | None
) -> tuple[Fitting, ...]:
    """Fabric cards are bought only for a server that joins a `fabric`, and listed whenever it has them."""
    part, cards = cast(Racked, catalog.by_sku[sku]), []
    if isinstance(part, GpuServer) and part.fabric_port_gbps and (fabric or part.fabric_nic_included):
        cards.append((nics_of(catalog, sku, "fabric", fabric or "ethernet"), part.fabric_nic))
    if isinstance(part, Host):
        cards.append((nics_of(catalog, sku, "frontend"), part.frontend_nic))
    fittings = [
        Fitting(
            sku=c.nic.sku, quantity=c.quantity, group=group, included=c.included, standard=c.nic.sku == named
        )
        for c, named in cards
        if c.nic
    ]
    return *fittings, *cords(catalog, part, group)


@once_per_catalog
def least_nics_usd(catalog: Catalog, sku: str, use: Use, protocol: Protocol = "ethernet") -> Decimal:
    try:
        return nics_of(catalog, sku, use, protocol).usd
    except CatalogGapError:
        return ZERO
