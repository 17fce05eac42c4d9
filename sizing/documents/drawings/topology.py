"""A network as tiers of boxes, hosts at the bottom. A large tier shows its first and last devices."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.lettering import counted, width_of, wrap
from sizing.documents.drawings.svg import Point
from sizing.documents.drawings.wiring import SERVER_ROLES, Box, Tier, joins, tiers_of
from sizing.engine.common.words import count, listing
from sizing.engine.design.inventory import PDUS, DeviceRole, LinkGroup
from sizing.engine.design.networks import NetworkName
from sizing.engine.design.result import Design

NETWORK_NAMES: dict[NetworkName, str] = {
    "gpu_fabric": "GPU fabric",
    "frontend": "Front-end network",
    "storage": "Storage network",
    "oob": "Out-of-band network",
}
_NOUNS: dict[DeviceRole, tuple[str, str]] = {
    "gpu_node": ("GPU server", "GPU servers"),
    "management": ("server", "servers"),
    "storage": ("storage node", "storage nodes"),
    "leaf": ("leaf", "leaves"),
    "spine": ("spine", "spines"),
    "super_spine": ("super-spine", "super-spines"),
    "oob": ("switch", "switches"),
    **dict.fromkeys(("equipment", "cdu", "link_tray", "power_shelf"), ("device", "devices")),
}
_BOX_HEIGHT = 22
_LINE = 13
_WIRE, _FAINT_WIRE = "#8fa3b5", "#ccd6de"


class _Grid:
    def __init__(self, tiers: Sequence[Tier], width: int) -> None:
        self.tiers = tiers
        self.narrow = width < svg.WIDE
        self.left = 100 if self.narrow else 170
        self._room = width - self.left
        self._row = 92 if self.narrow else 80
        self._top = 30 if any(group.role == "square" for group in tiers[1].links_across) else 12
        self.bottom = self.y(0) + _BOX_HEIGHT + 16

    def y(self, tier: int) -> float:
        """The top of a tier's boxes."""
        return self._top + (len(self.tiers) - 1 - tier) * self._row

    def _pitch(self, box: Box) -> float:
        return min(self._room / len(self.tiers[box.tier].boxes), 110)

    def x(self, box: Box) -> float:
        boxes = self.tiers[box.tier].boxes
        return self.left + self._room / 2 + (boxes.index(box) - (len(boxes) - 1) / 2) * self._pitch(box)

    def width(self, box: Box) -> float:
        return min(self._pitch(box) - (7 if self.narrow else 12), 60)


def topology(design: Design, name: NetworkName, width: int = svg.WIDE) -> SafeString:
    tiers = tiers_of(design.inventory, name, slots=5 if width < svg.WIDE else 9)
    grid = _Grid(tiers, width)
    across = tiers[1].links_across
    marks = [*_wires(grid), *_peer_wires(grid, across)]
    said = []
    for level, tier in enumerate(tiers):
        heading, model = _heading(tier, len(tiers)), _model(design, tier)
        marks += _boxes(grid, tier)
        marks += _margin(grid, level, heading, model)
        said += [f"{heading} ({model})" if model else heading, _links(tier.links_up)]
    keys = [*_host_keys(tiers[0]), *_peer_keys(across)]
    key_marks, bottom = legend(keys, grid.bottom + 4, width)
    description = f"From the bottom up: {', '.join(filter(None, said))}. "
    description += " ".join(f"{key.label}." for key in keys)
    return svg.drawing(
        f"{NETWORK_NAMES[name]} topology", description.strip(), width, bottom, marks + key_marks
    )


def _heading(tier: Tier, tiers: int) -> str:
    roles = {group.role for group in tier.groups}
    devices = sum(group.count for group in tier.groups)
    if len(roles) > 1:
        return count(devices, "server" if roles <= set(SERVER_ROLES) else "device")
    if all(group.sold_in > 1 for group in tier.groups) and roles == {"gpu_node"}:
        return count(devices, "tray")
    lone_switch = roles == {"leaf"} and devices == 1 and tiers == 2
    return count(devices, *_NOUNS["oob" if lone_switch else roles.pop()])


def _model(design: Design, tier: Tier) -> str:
    skus = {group.sku for group in tier.groups}
    return design.parts[skus.pop()].name if len(skus) == 1 else ""


def _links(groups: Sequence[LinkGroup]) -> str:
    if not groups:
        return ""
    speeds = sorted({group.gbps for group in groups})
    links = count(sum(group.count for group in groups), "link")
    return f"{links} at {listing([f'{gbps}G' for gbps in speeds], 'or')}"


def _margin(grid: _Grid, level: int, heading: str, model: str) -> Iterator[str]:
    room, y = grid.left - 6, grid.y(level) + (8 if model else 15)
    size = svg.SMALL_SIZE if grid.narrow else svg.TEXT_SIZE
    headings = wrap(heading, room, size)
    for words in headings:
        yield svg.text(0, y, words, size=size, bold=True, colour=palette.INK)
        y += _LINE
    for words in wrap(model, room, svg.SMALL_SIZE)[: 3 - len(headings)] if model else ():
        yield svg.caption(0, y, words)
        y += _LINE
    rows = wrap(_links(grid.tiers[level].links_up), room, svg.SMALL_SIZE)
    y = (grid.y(level) + grid.y(level + 1)) / 2 + 22 - len(rows) * _LINE / 2
    for words in filter(None, rows):
        yield svg.text(0, y, words, size=svg.SMALL_SIZE, colour=palette.BLUE)
        y += _LINE


def _wires(grid: _Grid) -> Iterator[str]:
    shown: list[list[Point]] = []
    faint: list[list[Point]] = []
    for lower, upper in pairwise(grid.tiers):
        for low, high in joins(lower, upper, lower.links_up):
            run = [(grid.x(low), grid.y(low.tier)), (grid.x(high), grid.y(high.tier) + _BOX_HEIGHT)]
            (faint if "rest" in (low.stands_for, high.stands_for) else shown).append(run)
    yield svg.lines(sorted(faint), _FAINT_WIRE, 0.9)
    yield svg.lines(sorted(shown), _WIRE, 0.9)


def _peer_wires(grid: _Grid, links: Sequence[LinkGroup]) -> Iterator[str]:
    """Straight between the leaves of a pair, and arched over the row between the pairs of a square."""
    leaves, y = grid.tiers[1], grid.y(1)
    for role, colour in (("peer", palette.INK), ("square", palette.TEAL)):
        pairs = joins(leaves, leaves, [group for group in links if group.role == role])
        xs = sorted((grid.x(a), grid.x(b)) for a, b in pairs if a.stands_for == b.stands_for == "device")
        if role == "peer":
            yield svg.lines([[(x, y + _BOX_HEIGHT / 2) for x in pair] for pair in xs], colour, 2.5)
        elif xs:
            data = "".join(f"M{a:.1f} {y}Q{(a + b) / 2:.1f} {y - (b - a) / 6:.1f} {b:.1f} {y}" for a, b in xs)
            yield svg.element("path", d=data, fill="none", stroke=colour, stroke_width=1.5)


def _colour(tier: Tier, box: Box) -> str:
    group, _ = tier.device_at(box.places[0])
    if box.stands_for == "kind" and group.role not in SERVER_ROLES:
        return palette.BLUE
    # A second pool, or the object tier beside the file tier, needs a colour of its own in the key.
    first = next(other for other in tier.groups if other.role == group.role)
    if box.stands_for == "kind" and first is not group:
        return palette.INK if group.role == "gpu_node" else palette.MUTED
    return palette.DEVICES[group.role]


def _boxes(grid: _Grid, tier: Tier) -> Iterator[str]:
    for box in tier.boxes:
        x, y, width = grid.x(box), grid.y(box.tier), grid.width(box)
        if box.stands_for == "rest":
            yield svg.rect(x - width / 2, y, width, _BOX_HEIGHT, palette.SUNKEN, rx=4)
            yield svg.text(x, y + 12, "…", anchor="middle", bold=True, colour=palette.MUTED)
            continue
        words = str(box.places[0] + 1) if box.stands_for == "device" else f"×{len(box.places):,}"
        size = min(svg.SMALL_SIZE, (width - 2) / width_of(words, 1))
        yield svg.rect(x - width / 2, y, width, _BOX_HEIGHT, _colour(tier, box), rx=4)
        yield svg.text(x, y + 15, words, anchor="middle", size=size, bold=True, colour=palette.WHITE)


def _host_keys(hosts: Tier) -> Iterator[Key]:
    for box in hosts.boxes:
        if box.stands_for == "kind":
            group, _ = hosts.device_at(box.places[0])
            others = "switches and PDUs" if hosts.groups[-1].id.startswith(PDUS) else "switches"
            if any(each.role in ("cdu", "power_shelf") for each in hosts.groups):
                others = "switches, power and cooling units"
            label = group.label if group.role in SERVER_ROLES else others
            devices = len(box.places)
            words = f"{devices} × {label}" if label == group.label and group.group == "equipment" else ""
            yield Key(words or counted(devices, label), _colour(hosts, box))


def _peer_keys(links: Sequence[LinkGroup]) -> Iterator[Key]:
    for role, name, colour in (("peer", "MLAG peers", palette.INK), ("square", "Pair to pair", palette.TEAL)):
        if groups := [group for group in links if group.role == role]:
            yield Key(f"{name}: {_links(groups)}", colour, "line")
