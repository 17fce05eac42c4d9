"""The racks and their power."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from sizing.documents.drawings.elevation import elevations
from sizing.documents.drawings.floor import floor_plan
from sizing.documents.drawings.power import rack_power
from sizing.documents.drawings.rack_names import RACK_ROLES
from sizing.documents.sections.blocks import Column, Drawing, Fact, Panel, Row, Section, Table
from sizing.documents.sections.source import Source, joined
from sizing.engine.catalog.rack_parts import Cdu
from sizing.engine.common.words import count, kilowatts, number
from sizing.engine.design.site import Loop, Racks, RackType

POWER_FIELDS = ("provisioned_kw", "power_w")
_SUPPLIERS = {
    "upstation": "Racks, PDUs and power whips are on the bill.",
    "customer": "You supply the racks, PDUs and power whips, so they are not on the bill.",
    "colo": "The colocation site supplies the racks, PDUs and power whips, so they are not on the bill.",
}
_OWN_CABINETS = " A rack-scale system comes in its own cabinet, with power shelves in place of PDUs."
_MOST_TYPES = 7
_ELEVATIONS_ON_A_PAGE = 3


def racks_section(source: Source) -> Section:
    racks = source.design.racks
    if racks is None:
        return Section("racks", "", [])
    figures, drawn = _panel(source, racks), _elevation_panels(source, racks)
    if drawn and len(racks.types) == 1:
        figures = replace(figures, drawings=[*drawn.pop().drawings, *figures.drawings])
    return Section(
        "racks",
        "Racks and power",
        [figures, *_floor_panel(source, racks), *drawn],
        _SUPPLIERS[racks.supplied_by] + _OWN_CABINETS * any(kind.system for kind in racks.types),
    )


def _cabinets(source: Source, racks: Racks) -> str:
    kinds: Counter[str] = Counter()
    for kind in racks.types:
        kinds[source.name(kind.system or racks.cabinet)] += kind.count
    names = [f"{each:,} × {name}" for name, each in kinds.items()] if len(kinds) > 1 else list(kinds)
    return joined([*names, f"and {count(racks.floor_cdus, 'CDU')}" if racks.floor_cdus else ""])


def _panel(source: Source, racks: Racks) -> Panel:
    is_whole = any(kind.system for kind in racks.types) and source.design.node_noun == "tray"
    bound = "As its maker builds it" if is_whole else f"Limited by {racks.bound_by}"
    beside = f"With {kilowatts(racks.floor_kw)} for CDUs" if racks.floor_kw else ""
    facts = [
        Fact("Racks", f"{racks.count:,}", _cabinets(source, racks), source.steps("racks.count")),
        Fact(
            "Trays a rack" if is_whole else "Most nodes a rack",
            str(racks.nodes_per_rack),
            bound if is_whole else f"{bound}, at {kilowatts(racks.limit_kw)} a rack",
            source.steps("racks.nodes_per_rack"),
        ),
        Fact(
            "Power to provision",
            kilowatts(racks.site_kw),
            joined([f"A and B feeds at {racks.voltage} V", beside]),
            source.steps("racks.total_kw"),
            source.any_estimated(*POWER_FIELDS),
        ),
        Fact(
            "Typical draw",
            kilowatts(source.design.headline.typical_kw),
            steps=source.steps("racks.typical_kw"),
            estimated=source.any_estimated("typical_kw"),
        ),
    ]
    return Panel("", facts=facts, drawings=_power_chart(source, racks), steps=source.other_steps("racks"))


def _floor_panel(source: Source, racks: Racks) -> list[Panel]:
    floor = racks.floor_plan
    if not floor or racks.positions == 1:
        return []
    lede = (
        f"Rows of {floor.racks_per_row} racks, {number(floor.row_pitch_m)} m apart, under a cable tray at "
        f"{number(floor.tray_height_m)} m. Cables are measured on this plan: keep each rack in its place."
    )
    draw = partial(floor_plan, source.design, racks, floor)
    return [
        Panel(
            "Floor plan", lede, drawings=source.drawing("floor_plan", "Racks and their kW, from above", draw)
        )
    ]


def _main_types(racks: Racks) -> list[RackType]:
    """The densest type of each role."""
    return [max(kinds, key=lambda kind: kind.kw) for kinds in _by_role(racks)]


def _by_role(racks: Racks) -> list[list[RackType]]:
    roles = dict.fromkeys(kind.role for kind in racks.types)
    return [[kind for kind in racks.types if kind.role == role] for role in roles]


def _only(racks: Racks, kinds: Sequence[RackType]) -> Racks:
    return replace(racks, types=tuple(kinds))


def _power_chart(source: Source, racks: Racks) -> list[Drawing]:
    many = len(racks.types) > _MOST_TYPES
    caption = "Power a rack, against the site’s limit" + ": the densest of each kind" * many
    draw = partial(rack_power, _only(racks, _main_types(racks)) if many else racks)
    return source.drawing("rack_power", caption, draw)


def _elevations(source: Source, racks: Racks, kinds: Sequence[RackType]) -> list[Drawing]:
    drawn = elevations(source.design.model_copy(update={"racks": _only(racks, kinds)}))
    return [Drawing("", svg, narrow=True) for svg in drawn]


def _elevation_panels(source: Source, racks: Racks) -> list[Panel]:
    """A large cluster has dozens of types. A page folds the lesser ones away, and a live edit skips them."""
    if not source.draws("elevations"):
        return []
    limit = source.room.elevations if source.paper else _ELEVATIONS_ON_A_PAGE
    shown = list(racks.types) if len(racks.types) <= limit else _main_types(racks)[:limit]
    rest = [kind for kind in racks.types if kind not in shown]
    lede = f"The main {len(shown)} of {len(racks.types)} layouts." if rest else ""
    panels = [Panel("Rack elevations", lede, drawings=_elevations(source, racks, shown))]
    if rest and source.working:
        panels.append(Panel("The other layouts", drawings=_elevations(source, racks, rest), folded=True))
    return panels


def rack_table(source: Source, racks: Racks) -> Table:
    """What each type of rack asks of the room; or, where there are many, the most that each role asks."""
    load = " (est.)" if source.any_estimated(*POWER_FIELDS) else ""
    weight = " (est.)" if source.any_estimated("weight_kg") else ""
    figures = ("Racks", "Height used", f"Power{load}", f"Weight{weight}", "Floor load")
    columns = [Column("Kind"), *(Column(name, numeric=True) for name in figures), Column("Circuits")]
    many = len(racks.types) > _MOST_TYPES
    rows = [_rack_row(source, kinds) for kinds in (_by_role(racks) if many else [[t] for t in racks.types])]
    rows += [_cdu_row(source, loop) for loop in racks.floor_loops]
    return Table("What one rack of each kind needs" + ", at most" * many, columns, rows, folded=True)


def _rack_row(source: Source, kinds: Sequence[RackType]) -> Row:
    densest = max(kinds, key=lambda kind: kind.kw)
    cells = [
        f"{sum(kind.count for kind in kinds):,}",
        f"{max(kind.used_ru for kind in kinds)} U",
        kilowatts(densest.kw),
        f"{max(kind.weight_kg for kind in kinds):,.0f} kg",
        f"{max(kind.floor_kg_m2 for kind in kinds):,.0f} kg/m²",
        f"{count(densest.circuit_pairs, 'pair')} of {source.name(densest.circuit)}",
    ]
    return Row(source.name(densest.system) or RACK_ROLES[densest.role], cells)


def _cdu_row(source: Source, loop: Loop) -> Row:
    cdu = cast(Cdu, source.design.parts[loop.cdu])
    power, weight = kilowatts(cdu.power_w / 1000), f"{cdu.weight_kg:,.0f} kg"
    return Row("CDU in the row", [f"{loop.cdus:,}", "", power, weight, "", "Its own, as its maker specifies"])
