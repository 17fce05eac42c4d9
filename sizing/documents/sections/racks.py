"""The racks and their power."""

from functools import partial

from sizing.documents.drawings.elevation import elevations
from sizing.documents.drawings.power import rack_power
from sizing.documents.formats import power
from sizing.documents.sections.blocks import Column, Drawing, Fact, Panel, Row, Section, Table
from sizing.documents.sections.source import Source
from sizing.engine.design.site import Racks, RackType
from sizing.engine.words import count, number

POWER_FIELDS = ("provisioned_kw", "power_w")
_SUPPLIERS = {
    "upstation": "Racks, PDUs and power whips are on the bill.",
    "customer": "You supply the racks, PDUs and power whips, so they are not on the bill.",
    "colo": "The colocation site supplies the racks, PDUs and power whips, so they are not on the bill.",
}
_ROLES = {"central": "Spines", "mixed": "Mixed"}


def racks_section(source: Source) -> Section:
    racks = source.design.racks
    panels = [_panel(source, racks)] if racks else []
    return Section("racks", "Racks and power", panels, _SUPPLIERS[racks.supplied_by] if racks else "")


def _panel(source: Source, racks: Racks) -> Panel:
    facts = [
        Fact("Racks", f"{racks.count:,}", source.name(racks.cabinet), source.steps("racks.count")),
        Fact(
            "Most nodes a rack",
            str(racks.nodes_per_rack),
            f"Limited by {racks.bound_by}, at {power(racks.limit_kw)} a rack",
            source.steps("racks.nodes_per_rack"),
        ),
        Fact(
            "Power to provision",
            power(racks.total_kw),
            f"A and B feeds at {racks.voltage} V",
            source.steps("racks.total_kw"),
            source.any_estimated(*POWER_FIELDS),
        ),
        Fact(
            "Typical draw",
            power(racks.typical_kw),
            steps=source.steps("racks.typical_kw"),
            estimated=source.any_estimated("typical_kw"),
        ),
    ]
    draw = partial(rack_power, racks)
    drawings = source.drawing("rack_power", "Power a rack, against the site’s limit", draw)
    if source.draws("elevations"):
        drawings += [Drawing("", drawn, narrow=True) for drawn in elevations(source.design)]
    return Panel("", facts=facts, drawings=drawings, steps=source.other_steps("racks"))


def rack_table(source: Source, racks: Racks) -> Table:
    """What each kind of rack asks of the room."""
    load = " (est.)" if source.any_estimated(*POWER_FIELDS) else ""
    weight = " (est.)" if source.any_estimated("weight_kg") else ""
    figures = ("Racks", "Height used", f"Power{load}", f"Weight{weight}", "Floor load")
    columns = [Column("Kind"), *(Column(name, numeric=True) for name in figures), Column("Circuits")]
    return Table(
        "What one rack of each kind needs",
        columns,
        [_rack_row(source, kind) for kind in racks.types],
        folded=True,
    )


def _rack_row(source: Source, kind: RackType) -> Row:
    cells = [
        f"{kind.count:,}",
        f"{kind.used_ru} U",
        power(kind.kw),
        f"{kind.weight_kg:,.0f} kg",
        f"{number(round(kind.floor_kg_m2))} kg/m²",
        f"{count(kind.circuit_pairs, 'pair')} of {source.name(kind.circuit)}",
    ]
    return Row(_ROLES.get(kind.role, kind.role.title()), cells)
