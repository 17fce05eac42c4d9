"""The cable schedule: both ends of every link, as streamed CSV."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sizing.documents.drawings.topology import NETWORK_NAMES
from sizing.documents.files.csv_text import csv_chunks
from sizing.engine.catalog.parts import Cable
from sizing.engine.design.inventory import Fitting, LinkGroup, LinkRole
from sizing.engine.design.result import Design
from sizing.engine.report.cable_schedule import LinkEnd, links

_COLUMNS = (
    "Cable",
    "From rack",
    "From device",
    "From port",
    "To rack",
    "To device",
    "To port",
    "Network",
    "Purpose",
    "Speed (Gb/s)",
    "Medium",
    "Length (m)",
    "On the bill",
    "Parts",
)
_PURPOSES: dict[LinkRole, str] = {
    "host": "Device to switch",
    "peer": "MLAG peer link",
    "heartbeat": "MLAG heartbeat",
    "square": "Pair to pair",
    "uplink": "Uplink",
    "core": "Spine to super-spine",
}
_MEDIA = {
    "dac": "DAC",
    "aec": "AEC",
    "aoc": "AOC",
    "cat6": "Cat6",
    "multimode": "Multimode fibre",
    "single-mode": "Single-mode fibre",
}


def cable_schedule(design: Design) -> Iterator[bytes]:
    return csv_chunks(_rows(design))


def _rows(design: Design) -> Iterator[tuple[object, ...]]:
    """A breakout's shared parts are on its first row only, so that the parts add up to the bill's."""
    yield _COLUMNS
    group, facts, first_parts, other_parts = None, tuple[object, ...](), "", ""
    for link in links(design):
        if link.group is not group:
            group, facts = link.group, _facts(design, link.group)
            first_parts, other_parts = _parts(group.per_cable + group.per_link), _parts(group.per_link)
        parts = first_parts if link.upper.lane in (None, 1) else other_parts
        yield f"C{link.cable}", *_end(link.lower), *_end(link.upper), *facts, parts


def _end(port: LinkEnd) -> tuple[str, str, str]:
    return port.rack_name, port.device_name, port.name


def _parts(fittings: Iterable[Fitting]) -> str:
    quantities: Counter[str] = Counter()
    for fitting in fittings:
        quantities[fitting.sku] += fitting.quantity
    return "; ".join(f"{quantity} × {sku}" for sku, quantity in quantities.items())


def _facts(design: Design, group: LinkGroup) -> tuple[object, ...]:
    parts = [design.parts.get(fitting.sku) for fitting in group.per_cable]
    # The length to order is the cable's own, which may be more than the run it covers.
    length_m = next((part.length_m for part in parts if isinstance(part, Cable)), group.length_m)
    medium = _MEDIA[group.medium] + (f", 1-to-{group.fanout} breakout" if group.fanout > 1 else "")
    on_bill = "Yes" if group.quoted else "No"
    return NETWORK_NAMES[group.network], _PURPOSES[group.role], group.gbps, medium, f"{length_m:g}", on_bill
