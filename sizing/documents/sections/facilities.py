"""What the buyer settles with their building before ordering. In a PDF it is a sheet that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sizing.documents.sections.blocks import Drawing, Fact, Panel
from sizing.documents.sections.racks import POWER_FIELDS, rack_table
from sizing.documents.sections.schedule import schedule_chart
from sizing.documents.sections.source import Source, capital, sentence
from sizing.engine.common.words import count, dollars, kilowatts
from sizing.engine.design.result import Design
from sizing.engine.design.site import Check, Colocation, Facilities

_STATUSES = {"blocked": ("Blocks the order", "blocker"), "open": ("To settle", "warning")}


@dataclass(frozen=True)
class CheckView:
    title: str
    status: str
    tone: str
    facts: str
    actions: Sequence[str]


@dataclass(frozen=True)
class FacilitiesView:
    scope: str
    figures: Panel
    checks: Sequence[CheckView]
    schedule: Sequence[Drawing]
    horizon: str
    colocation: str


def facilities_view(source: Source) -> FacilitiesView | None:
    site, racks = source.design.facilities, source.design.racks
    if site is None or racks is None:
        return None
    design, facts = source.design, [*_facts(source, site), *_liquid_facts(source, site)]
    cdus = f", beside {count(racks.floor_cdus, 'CDU')}" * bool(racks.floor_cdus)
    return FacilitiesView(
        scope=(
            f"The design is {count(design.headline.nodes, f'GPU {design.node_noun}')} and other equipment in "
            f"{count(racks.count, 'rack')}{cdus}, needing {kilowatts(racks.site_kw)} at {racks.voltage} V."
        ),
        figures=Panel(
            "", facts=facts, tables=[rack_table(source, racks)], steps=source.other_steps("facilities")
        ),
        checks=[_check(check) for check in site.checks],
        schedule=source.drawing(
            "schedule", "From the decision to buy", partial(schedule_chart, site.schedule)
        ),
        horizon=_horizon(source.design),
        colocation=_colocation(site.colocation) if site.colocation else "",
    )


def _facts(source: Source, site: Facilities) -> list[Fact]:
    load, weight = source.any_estimated(*POWER_FIELDS), source.any_estimated("weight_kg")
    plugs = "; ".join(f"{need.count:,} × {need.plug}" for need in site.circuits)
    return [
        Fact(
            "Heat to remove",
            kilowatts(site.heat_kw),
            f"{site.heat_btu_h:,} BTU/h",
            source.steps("facilities.heat_kw", "facilities.heat_btu_h"),
            load,
        ),
        Fact(
            "Densest rack",
            kilowatts(site.densest_rack_kw),
            capital(site.cooling_class),
            source.steps("facilities.densest_rack_kw", "facilities.cooling_class"),
            load,
        ),
        Fact(
            "Heaviest rack",
            f"{site.heaviest_rack_kg:,.0f} kg",
            f"{site.floor_kg_m2:,.0f} kg/m² on the floor",
            source.steps("facilities.heaviest_rack_kg", "facilities.floor_kg_m2"),
            weight,
        ),
        Fact(
            "Circuits",
            f"{sum(need.count for need in site.circuits):,}",
            plugs,
            source.other_steps("facilities.circuits"),
        ),
    ]


def _liquid_facts(source: Source, site: Facilities) -> list[Fact]:
    if site.air_kw is None:
        return []
    split = source.any_estimated("liquid_share", *POWER_FIELDS)
    steps = source.steps("facilities.cdus")
    return [
        Fact("Heat to your water", kilowatts(site.water_kw), estimated=split),
        Fact("Heat to the room’s air", kilowatts(site.air_kw), estimated=split),
        Fact(
            "Coolant flow",
            f"{site.coolant_lpm:,.0f} l/min",
            "From the CDUs to the racks",
            steps,
            estimated=True,
        ),
    ]


def _check(check: Check) -> CheckView:
    status, tone = _STATUSES.get(check.status, ("In order", "success"))
    facts = " ".join(sentence(fact) for fact in check.facts)
    return CheckView(check.title, status, tone, facts, [sentence(action) for action in check.actions])


def _horizon(design: Design) -> str:
    """The sheet is forwarded alone, and the building must be ready for more than day one."""
    later = design.horizon
    if not (design.growth and later and later.facilities):
        return ""
    site = later.facilities
    return (
        f"These figures are for day one. By month {design.growth.months} the design grows to "
        f"{count(later.headline.racks, 'rack')} and {kilowatts(later.headline.kw)} "
        f"({site.heat_btu_h:,} BTU/h), with up to {kilowatts(site.densest_rack_kw)} and "
        f"{site.heaviest_rack_kg:,.0f} kg in one rack."
    )


def _colocation(colo: Colocation) -> str:
    monthly, rate, total = (
        dollars(usd, cents=True) for usd in (colo.monthly, colo.usd_per_kw_month, colo.total)
    )
    return (
        f"Colocation, apart from the purchase and from electricity: {monthly} a month at "
        f"{rate} a kW, which is {total} over {count(colo.years, 'year')}."
    )
