"""The site, its racks and what stands in them. Each table starts with its headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sizing.documents.drawings import palette
from sizing.documents.drawings.rack_names import RACK_ROLES
from sizing.documents.files.csv_text import as_text
from sizing.engine.catalog.parts import Part, Racked, RackSystem
from sizing.engine.catalog.rack_parts import Pdu, Rack
from sizing.engine.common.words import kilowatts
from sizing.engine.design.inventory import PDUS, DeviceGroup
from sizing.engine.design.result import Design
from sizing.engine.report.cable_schedule import placements
from sizing.engine.report.power_schedule import pdus

Table = Iterator[tuple[object, ...]]
PLANNED = "planned"
_LONGEST_NAME = 100
_TRAYS = {"gpu_node": "compute tray", "link_tray": "link switch tray", "power_shelf": "power shelf"}
_ROLES = {
    "gpu_node": "GPU server",
    "management": "Management node",
    "storage": "Storage node",
    "leaf": "Leaf switch",
    "spine": "Spine switch",
    "super_spine": "Super-spine switch",
    "oob": "Out-of-band switch",
    "cdu": "CDU",
    "link_tray": "Link switch tray",
    PDUS: "PDU",
}


class _Type(NamedTuple):
    maker: str
    model: str
    part: Part


def _slugs(names: list[str]) -> list[str]:
    """NetBox takes only ASCII, and no two alike.

    >>> _slugs(["Sw 3.2", "sw-3-2", "华为"])
    ['sw-3-2', 'sw-3-2-2', 'item']
    """
    slugs: list[str] = []
    for name in names:
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:90] or "item"
        slugs.append(f"{slug}-{len(slugs) + 1}" if slug in slugs else slug)
    return slugs


def _types(parts: list[Part]) -> dict[str, _Type]:
    """By SKU. Parts that are built on the same model are told apart by their SKUs."""
    models = [(part.model or part.name)[:_LONGEST_NAME] for part in parts]
    return {
        part.sku: _Type(
            as_text((part.manufacturer or "Generic")[: _LONGEST_NAME - 1]),
            as_text(model[: _LONGEST_NAME - 1] if models.count(model) == 1 else f"{model[:32]} ({part.sku})"),
            part,
        )
        for part, model in zip(parts, models, strict=True)
    }


def _part_of(design: Design, group: DeviceGroup) -> Part:
    """A rack-scale system is one part on the bill, and here a type of device for each kind of tray."""
    part = design.parts[group.sku]
    if not isinstance(part, RackSystem):
        return part
    model = f"{(part.model or part.name)[:80]} {_TRAYS[group.role]}"
    return Part(sku=f"{part.sku[:50]}-{group.role}", name=model, manufacturer=part.manufacturer)


def _role(role: str) -> str:
    return _ROLES.get(role, role.replace("_", " ").capitalize())


class Equipment:
    def __init__(self, design: Design, site: str) -> None:
        self._design, self._site = design, site
        self._groups = {group.id: group for group in design.inventory.devices}
        self._kinds = design.racks.types if design.racks else ()
        self._parts = {name: _part_of(design, group) for name, group in self._groups.items()}
        parts = [*self._parts.values(), *(design.parts[kind.pdu] for kind in self._kinds if kind.pdu)]
        self._types = _types(list({part.sku: part for part in parts}.values()))

    def sites(self) -> Table:
        yield "name", "slug", "status"
        yield self._site, *_slugs([self._site]), PLANNED

    def manufacturers(self) -> Table:
        yield "name", "slug"
        makers = sorted({each.maker for each in self._types.values()})
        yield from zip(makers, _slugs(makers), strict=True)

    def roles(self) -> Table:
        yield "name", "slug", "color"
        colours: dict[str, str] = {group.role: palette.DEVICES[group.role] for group in self._groups.values()}
        for role, colour in (colours | {PDUS: palette.MUTED}).items():
            yield _role(role), *_slugs([_role(role)]), colour.removeprefix("#").lower()

    def types(self) -> Table:
        yield (
            "manufacturer",
            "model",
            "slug",
            "u_height",
            "part_number",
            "is_full_depth",
            "weight",
            "weight_unit",
        )
        for each, slug in zip(self._types.values(), _slugs(list(self._types)), strict=True):
            part = each.part
            number = as_text(part.part_number or getattr(part, "chassis_part_number", None) or "")[:50]
            if isinstance(part, Racked):
                yield (
                    each.maker,
                    each.model,
                    slug,
                    part.height_ru,
                    number,
                    "true",
                    f"{part.weight_kg:.2f}",
                    "kg",
                )
            elif isinstance(part, Pdu):
                yield each.maker, each.model, slug, 0, number, "false", "", ""
            else:
                yield each.maker, each.model, slug, 1, number, "true", "", ""

    def racks(self) -> Table:
        yield (
            "site",
            "name",
            "status",
            "width",
            "u_height",
            "outer_width",
            "outer_depth",
            "outer_unit",
            "description",
        )
        racks = self._design.racks
        for kind in self._kinds:
            if racks and isinstance(
                cabinet := self._design.parts[kind.system or racks.cabinet], Rack | RackSystem
            ):
                size = 19, cabinet.height_ru, round(cabinet.width_mm), round(cabinet.depth_mm), "mm"
                for rack in range(kind.first, kind.first + kind.count):
                    yield (
                        self._site,
                        f"R{rack}",
                        PLANNED,
                        *size,
                        f"{RACK_ROLES[kind.role]}: {kilowatts(kind.kw)}",
                    )

    def devices(self) -> Table:
        yield "name", "role", "manufacturer", "device_type", "status", "site", "rack", "position", "face"
        for spot, devices in placements(self._design):
            group = self._groups[devices]
            what = _role(group.role), *self._types[self._parts[devices].sku][:2]
            yield spot.name, *what, PLANNED, self._site, f"R{spot.rack}", spot.u, "front"
        for spot, pdu in pdus(self._design):
            yield (
                spot.name,
                _role(PDUS),
                *self._types[pdu.sku][:2],
                PLANNED,
                self._site,
                f"R{spot.rack}",
                "",
                "",
            )
