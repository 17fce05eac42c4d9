"""The cable schedule: both ends of every link, as streamed CSV."""

from collections.abc import Iterator

from sizing.documents.drawings.topology import NETWORK_NAMES
from sizing.documents.files.csv_text import as_text, csv_chunks
from sizing.engine.catalog.parts import Cable
from sizing.engine.design.inventory import LinkGroup, LinkRole
from sizing.engine.design.result import Design
from sizing.engine.schedule import Port, links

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
    "Parts for the cable",
    "Parts for this link",
    "Supplied by",
)
_PURPOSES: dict[LinkRole, str] = {
    "host": "Device to switch",
    "peer": "MLAG peer link",
    "heartbeat": "MLAG heartbeat",
    "square": "Pair to pair",
    "uplink": "Uplink",
    "core": "Spine to super-spine",
}


def cable_schedule(design: Design) -> Iterator[bytes]:
    return csv_chunks(_rows(design))


def _rows(design: Design) -> Iterator[tuple[object, ...]]:
    yield _COLUMNS
    group, shared = None, tuple[object, ...]()
    for link in links(design):
        if link.group is not group:
            group, shared = link.group, _shared_cells(design, link.group)
        yield f"C{link.cable}", *_end(link.lower), *_end(link.upper), *shared


def _end(port: Port) -> tuple[str, str, str]:
    return port.rack_name, port.device_name, port.name


def _shared_cells(design: Design, group: LinkGroup) -> tuple[object, ...]:
    parts = [design.parts.get(fitting.sku) for fitting in group.per_cable]
    # The length to cut or order is the cable's own, which may be more than the run it covers.
    length_m = next((part.length_m for part in parts if isinstance(part, Cable)), group.length_m)
    return (
        NETWORK_NAMES[group.network],
        _PURPOSES[group.role],
        group.gbps,
        as_text(group.medium),
        f"{length_m:g}",
        *(
            "; ".join(f"{fitting.quantity} × {fitting.sku}" for fitting in fittings)
            for fittings in (group.per_cable, group.per_link)
        ),
        "On the bill" if group.quoted else "Customer",
    )
