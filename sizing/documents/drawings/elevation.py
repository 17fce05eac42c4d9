"""The front of each type of rack."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.lettering import counted, shorten, wrap
from sizing.documents.drawings.rack_names import RACK_ROLES, rack_numbers
from sizing.engine.catalog.parts import GpuServer
from sizing.engine.common.words import count, kilowatts
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.places import stacks_of
from sizing.engine.design.result import Design
from sizing.engine.design.site import Racks, RackType

_TOP = 58
_HEIGHT = 189
_LEFT, _RIGHT = 22, 90
_BRACKET = _RIGHT + 10
_LABELS = 120
_LINE = 13


class _Stack(NamedTuple):
    """Identical devices, one on another. Units count from 0 at the floor."""

    group: DeviceGroup
    devices: int
    low_ru: int
    gpus: int  # in each device

    @property
    def height_ru(self) -> int:
        return self.devices * self.group.height_ru

    @property
    def label(self) -> str:
        if self.group.group == "equipment":
            return f"{self.devices} × {self.group.label}"  # it has its own name, which is no plural
        return counted(self.devices, self.group.label)


def elevations(design: Design) -> list[SafeString]:
    racks = design.racks
    return [_elevation(design, racks, kind) for kind in racks.types] if racks else []


def _stacks(design: Design, kind: RackType, cabinet_ru: int) -> list[_Stack]:
    groups = {group.id: group for group in design.inventory.devices}
    stacks = []
    for stack in stacks_of(kind, groups, cabinet_ru):
        part = design.parts.get(groups[stack.devices].sku)
        gpus = (
            part.gpu_count if isinstance(part, GpuServer) and groups[stack.devices].role == "gpu_node" else 0
        )
        stacks.append(_Stack(groups[stack.devices], stack.each, stack.low_u - 1, gpus))
    return stacks


def _elevation(design: Design, racks: Racks, kind: RackType) -> SafeString:
    cabinet_ru = max(kind.height_ru or racks.height_ru, kind.used_ru)
    stacks = _stacks(design, kind, cabinet_ru)
    title = count(kind.count, f"{RACK_ROLES[kind.role].lower()} rack") + f", {rack_numbers(kind, kind)}"
    load = f"{kilowatts(kind.kw)} · {kind.weight_kg:,.0f} kg · {kind.used_ru} of {cabinet_ru} U"
    load += " each" if kind.count > 1 else ""
    circuit = design.parts[kind.circuit].name if kind.circuit in design.parts else kind.circuit
    feeds = f"A and B feeds: {2 * kind.circuit_pairs} × {circuit}"
    unit = _HEIGHT / cabinet_ru
    marks = [
        svg.text(0, 13, title, size=13, bold=True, colour=palette.INK),
        svg.text(0, 30, load, colour=palette.RED if kind.kw > racks.limit_kw else palette.TEXT),
        svg.caption(0, 46, shorten(feeds, svg.NARROW, svg.SMALL_SIZE)),
        *_cabinet(cabinet_ru, unit),
        *(mark for stack, colour in _coloured(stacks) for mark in _devices(stack, colour, unit)),
        *_labels(stacks, unit),
    ]
    contents = ", ".join(stack.label for stack in stacks)
    description = f"{load}. {feeds}. From the bottom up: {contents}."
    return svg.drawing(title, description, svg.NARROW, _TOP + _HEIGHT + 8, marks)


def _y(ru: float, unit: float) -> float:
    return _TOP + _HEIGHT - ru * unit


def _cabinet(cabinet_ru: int, unit: float) -> Iterator[str]:
    width = _RIGHT - _LEFT
    yield svg.rect(_LEFT - 4, _TOP - 4, width + 8, _HEIGHT + 8, palette.SUNKEN, rx=3, stroke=palette.RULE)
    rails = [[(_LEFT, _y(ru, unit)), (_RIGHT, _y(ru, unit))] for ru in range(0, cabinet_ru + 1, 2)]
    yield svg.lines(rails, palette.GRID, 0.75)
    for ru in (1, cabinet_ru):
        y = _y(ru - 0.5, unit) + 3.5
        yield svg.text(_LEFT - 8, y, str(ru), anchor="end", size=10, colour=palette.MUTED)


def _coloured(stacks: Sequence[_Stack]) -> Iterator[tuple[_Stack, str]]:
    """A stack takes its role's colour, or a lighter one where it would merge with the stack below."""
    below = ""
    for stack in stacks:
        colour = palette.DEVICES[stack.group.role]
        below = palette.LIGHTER[colour] if colour == below else colour
        yield stack, below


def _devices(stack: _Stack, colour: str, unit: float) -> Iterator[str]:
    height = stack.group.height_ru * unit
    top = _y(stack.low_ru + stack.height_ru, unit)
    tops = [top + index * height for index in range(stack.devices)]
    faces = [
        [(_LEFT, y + 0.5), (_RIGHT, y + 0.5), (_RIGHT, y + height - 0.5), (_LEFT, y + height - 0.5)]
        for y in tops
    ]
    yield svg.element("path", d=svg.outline(faces), fill=colour)
    if stack.gpus:
        pitch = (_RIGHT - _LEFT) / (stack.gpus + 1)
        cards = [
            [(_LEFT + pitch * card, y + height * 0.25), (_LEFT + pitch * card, y + height * 0.75)]
            for y in tops
            for card in range(1, stack.gpus + 1)
        ]
        yield svg.element(
            "path", d=svg.outline(cards), stroke=palette.WHITE, stroke_width=4, stroke_opacity=0.3
        )


def _labels(stacks: Sequence[_Stack], unit: float) -> Iterator[str]:
    """Each label stands beside its devices, or as near as its neighbours allow."""
    room = svg.NARROW - _LABELS
    rows = [wrap(stack.label, room, svg.SMALL_SIZE) for stack in stacks]
    if sum(len(row) * _LINE + 4 for row in rows) > _HEIGHT:
        rows = [[shorten(stack.label, room, svg.SMALL_SIZE)] for stack in stacks]
    heights = [min(len(row) * _LINE + 4, _HEIGHT * len(row) / sum(map(len, rows))) for row in rows]
    floor, leaders = _TOP + _HEIGHT + 6.0, []
    for index, stack in enumerate(stacks):
        middle = _y(stack.low_ru + stack.height_ru / 2, unit)
        highest = _TOP - 6 + sum(heights[index + 1 :])
        top = floor = max(min(middle - _LINE / 2 - 2, floor - heights[index]), highest)
        leaders.append([(_BRACKET, middle), (_BRACKET + 3, middle), (_LABELS - 4, top + _LINE / 2 + 2)])
        low, high = _y(stack.low_ru, unit) - 1, _y(stack.low_ru + stack.height_ru, unit) + 1
        leaders.append([(_BRACKET - 3, low), (_BRACKET, low), (_BRACKET, high), (_BRACKET - 3, high)])
        for line, words in enumerate(rows[index], start=1):
            yield svg.text(_LABELS, top + line * _LINE - 0.5, words, size=svg.SMALL_SIZE)
    yield svg.lines(leaders, palette.RULE, 0.75)
