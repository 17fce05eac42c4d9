"""Ports and what joins them. NetBox lets a port take one cable, so each lane of a shared one is listed."""

from math import ceil

from sizing.documents.drawings.topology import NETWORK_NAMES
from sizing.documents.files.cables import cable_of
from sizing.documents.files.csv_text import as_text
from sizing.documents.files.netbox.equipment import PLANNED, Table
from sizing.engine.design.result import Design
from sizing.engine.report.cable_schedule import links
from sizing.engine.report.power_schedule import pdus, power_links

_PDU_INPUT = "Input"
_BY_CAGE = {
    ("OSFP", 400): "400gbase-x-osfp",
    ("OSFP flat-top", 400): "400gbase-x-osfp-rhs",
    ("QSFP112", 400): "400gbase-x-qsfp112",
    ("QSFP-DD", 800): "800gbase-x-qsfpdd",
    ("QSFP-DD", 400): "400gbase-x-qsfpdd",
    ("QSFP-DD", 200): "200gbase-x-qsfpdd",
    ("QSFP-DD", 100): "100gbase-x-qsfpdd",
}
# NetBox has no type for most lanes of a faster cage, so those take the usual one for their speed.
_BY_SPEED = {
    800: "800gbase-x-osfp",
    400: "400gbase-x-qsfpdd",
    200: "200gbase-x-qsfp56",
    100: "100gbase-x-qsfp28",
    25: "25gbase-x-sfp28",
    1: "1000base-t",
}
_INFINIBAND = {200: "infiniband-hdr", 400: "infiniband-ndr", 800: "infiniband-xdr"}
_CABLE_TYPES = {
    "dac": "dac-passive",
    "acc": "dac-active",
    "aec": "dac-active",
    "aoc": "aoc",
    "cat6": "cat6",
    "multimode": "mmf-om4",
    "single-mode": "smf-os2",
}
_CABLE_HEADINGS = (
    *(f"side_{side}_{field}" for side in "ab" for field in ("site", "device", "type", "name")),
    "type",
    "status",
    "label",
    "length",
    "length_unit",
    "description",
)


def interfaces(design: Design) -> Table:
    yield "device", "name", "type", "speed", "mgmt_only", "description"
    for link in links(design):
        group = link.group
        ends = (link.lower, group.lower_cage, group.per_link), (link.upper, group.upper_cage, group.per_port)
        for end, cage, modules in ends:
            kind = _BY_CAGE.get((cage or "", group.gbps)) or _BY_SPEED.get(group.gbps, "other")
            if group.protocol == "infiniband":
                kind = _INFINIBAND.get(group.gbps, "other")
            about = " with ".join([NETWORK_NAMES[group.network], *(module.sku for module in modules)])
            yield end.spot.name, end.name, kind, group.gbps * 10**6, str(end.bank == "mgmt").lower(), about


def cables(design: Design, site: str) -> Table:
    yield _CABLE_HEADINGS
    bought = {id(group): cable_of(design, group) for group in design.inventory.links}
    for link in links(design):
        cable, quantity = bought[id(link.group)], link.group.per_cable[0].quantity
        yield (
            *(
                cell
                for end in (link.lower, link.upper)
                for cell in (site, end.spot.name, "dcim.interface", end.name)
            ),
            _CABLE_TYPES[cable.medium],
            PLANNED,
            f"C{link.cable}",
            f"{cable.length_m:.2f}",
            "m",
            f"{quantity} x {cable.sku}",
        )


def _iec(connector: str) -> str:
    return f"iec-60320-{connector.lower()}"


def power_ports(design: Design) -> Table:
    """A supply draws most when the other feed is lost, and half of its typical share while both are up."""
    yield "device", "name", "type", "maximum_draw", "allocated_draw"
    for link in power_links(design):
        most_w = ceil(round(link.kw * 1000, 6))
        usual_w = ceil(most_w * link.typical_share / 2)
        yield link.spot.name, link.supply, _iec(link.inlet) if link.outlet else "", most_w, usual_w
    for spot, _ in pdus(design):
        yield spot.name, _PDU_INPUT, "", "", ""


def power_outlets(design: Design) -> Table:
    yield "device", "name", "type", "power_port"
    for spot, pdu in pdus(design):
        for outlet, outlets in ("C13", pdu.c13_outlets), ("C19", pdu.c19_outlets):
            for number in range(1, outlets + 1):
                yield spot.name, f"{outlet}-{number}", _iec(outlet), _PDU_INPUT


def power_cables(design: Design, site: str) -> Table:
    """A power shelf plugs into the building's circuit, which is no device, so it has no cable here."""
    yield _CABLE_HEADINGS
    for number, link in enumerate(power_links(design), start=1):
        if not link.outlet:
            continue
        ends = (
            site,
            link.spot.name,
            "dcim.powerport",
            link.supply,
            site,
            link.pdu,
            "dcim.poweroutlet",
            link.outlet,
        )
        cord = (f"{link.cord.length_m:.2f}", "m", as_text(link.cord.sku)) if link.cord else ("", "", "")
        yield *ends, "power", PLANNED, f"P{number}", *cord
