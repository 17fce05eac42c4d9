"""The room from above. It is not to scale: racks are drawn wide enough for their numbers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.rack_names import RACK_ROLES
from sizing.engine.common.exact import divide_up
from sizing.engine.common.words import count, kilowatts, number
from sizing.engine.design.inventory import LinkGroup
from sizing.engine.design.result import Design
from sizing.engine.design.site import FloorPlan, RackRole, Racks, RackType

_COLOURS: dict[RackRole, str] = {
    "compute": palette.GREEN,
    "mixed": palette.GREEN,
    "network": palette.BLUE,
    "central": palette.INK,
    "storage": palette.AMBER,
    "management": palette.VIOLET,
}
_CDU = palette.MUTED
_WIDEST_RACK, _WIDEST_PITCH, _TALLEST = 60, 58, 640
_RACK_SHARE = 0.62  # of the pitch; the rest is the aisle
_SMALLEST_LETTERED = 23, 38  # a rack's width, and the pitch


class _Grid(NamedTuple):
    floor: FloorPlan
    rows: int
    rack_width: float
    pitch: float

    @property
    def aisle(self) -> float:
        return self.pitch * (1 - _RACK_SHARE)

    @property
    def is_lettered(self) -> bool:
        return self.rack_width >= _SMALLEST_LETTERED[0] and self.pitch >= _SMALLEST_LETTERED[1]

    def corner(self, position: int) -> svg.Point:
        """A rack's top left. There is an aisle above the first row."""
        row, place = divmod(position, self.floor.racks_per_row)
        return place * self.rack_width, self.aisle + row * self.pitch


def longest_run(design: Design) -> LinkGroup | None:
    measured = (group for group in design.inventory.links if group.longest_between)
    return max(measured, key=lambda group: group.length_m, default=None)


def floor_plan(design: Design, racks: Racks, floor: FloorPlan, width: int = svg.WIDE) -> SafeString:
    rows = divide_up(len(floor.positions), floor.racks_per_row)
    grid = _Grid(
        floor, rows, min(_WIDEST_RACK, width / floor.racks_per_row), min(_WIDEST_PITCH, _TALLEST / rows)
    )
    kinds = {kind.first + index: kind for kind in racks.types for index in range(kind.count)}
    marks = [*_aisles(grid), *_racks(grid, kinds)]
    keys = list(_role_keys(racks, lettered=grid.is_lettered))
    if (longest := longest_run(design)) and longest.longest_between:
        near, far = longest.longest_between
        marks += _run(grid, near, far)
        keys.append(Key(f"Longest run: {number(longest.length_m)} m, R{near} to R{far}", palette.RED, "line"))
    key_marks, bottom = legend(keys, grid.aisle + rows * grid.pitch + 4, width)
    description = f"{count(racks.count, 'rack')} in {count(rows, 'row')}. " + " ".join(
        f"{k.label}." for k in keys
    )
    return svg.drawing("Floor plan", description, width, bottom, marks + key_marks)


def _aisles(grid: _Grid) -> Iterator[str]:
    """Rows stand front to front and back to back, so cold and hot aisles take turns."""
    length = grid.rack_width * grid.floor.racks_per_row
    yield svg.rect(0, 0, length, grid.aisle + grid.rows * grid.pitch, palette.SUNKEN, rx=3)
    for aisle in range(grid.rows + 1) if grid.is_lettered and length >= 56 else ():
        y = aisle * grid.pitch + grid.aisle / 2 + 3.5
        yield svg.text(4, y, "Hot aisle" if aisle % 2 else "Cold aisle", size=10, colour=palette.MUTED)


def _racks(grid: _Grid, kinds: dict[int, RackType]) -> Iterator[str]:
    faces: dict[str, list[list[svg.Point]]] = defaultdict(list)
    lettering, height, gap = [], grid.pitch - grid.aisle, min(1, grid.rack_width / 8)
    for position, rack in enumerate(grid.floor.positions):
        if not rack:
            continue
        (x, y), kind = grid.corner(position), kinds.get(rack)
        left, right = x + gap, x + grid.rack_width - gap
        colour = _COLOURS[kind.role] if kind else _CDU
        faces[colour].append([(left, y), (right, y), (right, y + height), (left, y + height)])
        if grid.is_lettered:
            name, load = "CDU", str(-rack)
            if kind:
                is_roomy = grid.rack_width >= 50
                name, load = f"R{rack}", kilowatts(round(kind.kw, 1)) if is_roomy else f"{kind.kw:.0f}"
            for words, down, bold in (name, 0.44, True), (load, 0.84, False):
                at, size = (x + grid.rack_width / 2, y + height * down), min(11, grid.rack_width / 2.9)
                lettering.append(
                    svg.text(*at, words, anchor="middle", size=size, colour=palette.WHITE, bold=bold)
                )
    for colour, outlines in faces.items():
        yield svg.element("path", d=svg.outline(outlines), fill=colour)
    yield from lettering


def _run(grid: _Grid, near: int, far: int) -> list[str]:
    """Along one row and then across the others, as it is measured. It keeps clear of the racks' numbers."""
    (x, y), (far_x, far_y) = (grid.corner(grid.floor.positions.index(rack)) for rack in (near, far))
    middle = grid.rack_width / 2
    way = [(x + middle, y), (far_x, y), (far_x, far_y), (far_x + middle, far_y)]
    if y == far_y:
        way = [way[0], way[-1]]
    ends = [svg.element("circle", cx=cx, cy=cy, r=3.5, fill=palette.RED) for cx, cy in (way[0], way[-1])]
    return [svg.lines([way], palette.WHITE, 4), svg.lines([way], palette.RED, 2), *ends]


def _role_keys(racks: Racks, *, lettered: bool) -> Iterator[Key]:
    for role in dict.fromkeys(kind.role for kind in racks.types):
        kinds = [kind for kind in racks.types if kind.role == role]
        label = count(sum(kind.count for kind in kinds), f"{RACK_ROLES[role].lower()} rack")
        most = "" if lettered else f", up to {kilowatts(max(kind.kw for kind in kinds))}"
        yield Key(label + most, _COLOURS[role])
    if racks.floor_cdus:
        yield Key(f"{count(racks.floor_cdus, 'CDU')}, drawn a rack wide", _CDU)
