"""The power schedule: both ends of every cord, as streamed CSV."""

from collections.abc import Iterator

from sizing.documents.files.csv_text import as_text, csv_chunks
from sizing.engine.design.result import Design
from sizing.engine.report.power_schedule import power_links

_COLUMNS = (
    "Cord",
    "Rack",
    "U",
    "Device",
    "Supply",
    "Inlet",
    "Feed",
    "PDU",
    "Outlet",
    "Cord SKU",
    "Load on one feed (kW)",
    "Label",
)


def power_schedule(design: Design) -> Iterator[bytes]:
    return csv_chunks(_rows(design))


def _rows(design: Design) -> Iterator[tuple[object, ...]]:
    yield _COLUMNS
    for number, link in enumerate(power_links(design), start=1):
        spot, cord = link.spot, as_text(link.cord.sku) if link.cord else ""
        ends = f"R{spot.rack}", spot.u, spot.name, link.supply, link.inlet, link.feed, link.pdu, link.outlet
        label = f"P{number} {spot.label} {link.supply} > {link.pdu} {link.outlet}".rstrip()
        yield f"P{number}", *ends, cord, f"{link.kw:.3f}", label
