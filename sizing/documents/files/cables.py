"""The cable schedule: both ends of every link, as streamed CSV."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sizing.documents.drawings.topology import NETWORK_NAMES
from sizing.documents.files.csv_text import as_text, csv_chunks
from sizing.engine.catalog.network_parts import Cable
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
    "From U",
    "To U",
    "From cage",
    "To cage",
    "From module",
    "To module",
    "Cable SKU",
    "From label",
    "To label",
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
    "acc": "ACC",
    "aec": "AEC",
    "aoc": "AOC",
    "cat6": "Cat6",
    "multimode": "Multimode fibre",
    "single-mode": "Single-mode fibre",
}


class _Alike(NamedTuple):
    """The cells that all the links of a group share."""

    facts: tuple[object, ...]
    plugs: tuple[str, ...]
    parts: dict[tuple[bool, bool], str]  # by whether a link is the first of its port, and of its cable


def cable_schedule(design: Design) -> Iterator[bytes]:
    return csv_chunks(_rows(design))


def cable_of(design: Design, group: LinkGroup) -> Cable:
    """In a design that was stored before modules had ends of their own, they are listed beside it."""
    return next(part for each in group.per_cable if isinstance(part := design.parts[each.sku], Cable))


def _rows(design: Design) -> Iterator[tuple[object, ...]]:
    """What links share is under Parts on their first row only, so that the parts add up to the bill's."""
    yield _COLUMNS
    groups = {id(group): _alike(design, group) for group in design.inventory.links}
    for link in links(design):
        alike, lower, upper, cable = groups[id(link.group)], link.lower, link.upper, f"C{link.cable}"
        near, far = _place(lower), _place(upper)
        yield (
            cable,
            *_end(lower),
            *_end(upper),
            *alike.facts,
            alike.parts[link.starts_port, link.starts_cable],
            lower.spot.u or "",
            upper.spot.u or "",
            *alike.plugs,
            f"{cable} {near} > {far}",
            f"{cable} {far} > {near}",
        )


def _end(port: LinkEnd) -> tuple[str, str, str]:
    return f"R{port.rack}", port.spot.name, port.name


def _place(port: LinkEnd) -> str:
    return f"{port.spot.label} {port.name}"


def _parts(fittings: Iterable[Fitting]) -> str:
    quantities: Counter[str] = Counter()
    for fitting in fittings:
        quantities[fitting.sku] += fitting.quantity
    return "; ".join(f"{quantity} × {sku}" for sku, quantity in quantities.items())


def _alike(design: Design, group: LinkGroup) -> _Alike:
    cable = cable_of(design, group)
    medium = _MEDIA[group.medium] + (f", 1-to-{cable.fanout} breakout" if cable.fanout > 1 else "")
    # The length to order is the cable's own, which may be more than the run it covers.
    length_m, on_bill = f"{cable.length_m:g}", "Yes" if group.quoted else "No"
    modules = (next((each.sku for each in end), "") for end in (group.per_link, group.per_port))
    plugs = group.lower_cage or "", group.upper_cage or "", *modules, cable.sku
    return _Alike(
        (NETWORK_NAMES[group.network], _PURPOSES[group.role], group.gbps, medium, length_m, on_bill),
        tuple(map(as_text, plugs)),
        {
            (True, True): _parts(group.fittings),
            (False, True): _parts(group.per_cable + group.per_link),
            (False, False): _parts(group.per_link),
        },
    )
