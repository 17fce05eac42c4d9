"""A whole design, ready for a template."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.documents.buying.view import BuyingView, buying_view
from sizing.documents.drawings.cost import cost_by_subsystem
from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.sections import premises
from sizing.documents.sections.bill import BillView, bill_view
from sizing.documents.sections.blocks import Drawing, Fact, Section
from sizing.documents.sections.choices import savings_section
from sizing.documents.sections.compute import compute_section
from sizing.documents.sections.facilities import FacilitiesView, facilities_view
from sizing.documents.sections.findings import FindingsView, findings_view
from sizing.documents.sections.growth import growth_section
from sizing.documents.sections.jobs import timeline_panels
from sizing.documents.sections.networks import networks_section
from sizing.documents.sections.racks import racks_section
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.storage import storage_section
from sizing.documents.sections.summary import headline_figures
from sizing.engine.design.bill import GROUP_NAMES
from sizing.engine.design.notes import Step
from sizing.engine.design.result import Design
from sizing.quote.pricing import Quote
from sizing.quote.pricing import quote as make_quote


@dataclass(frozen=True)
class DesignView:
    design: Design
    working: bool
    figures: Sequence[Fact]
    findings: FindingsView
    hardware: Sequence[Section]
    facilities: FacilitiesView | None
    bill: BillView
    costs: Sequence[Drawing]
    price_basis: str
    inclusions: str
    buying: BuyingView
    growth: Section
    savings: Section
    software: Section
    requirement: Section
    assumptions: Section
    other_steps: Sequence[Step]

    @property
    def timeline(self) -> Section:
        """The jobs against their deadlines, for a page that leaves the engineering out."""
        panels = timeline_panels(Source(self.design, Room(), working=False, paper=False))
        return Section("deadlines", "Deadlines", panels)


def design_view(design: Design, quote: Quote | None = None, *, working: bool = True) -> DesignView:
    """For a web page. A live edit leaves out the `working`, which is most of the HTML."""
    return build_view(Source(design, Room(), working=working, paper=False), quote or make_quote(design))


def build_view(source: Source, quote: Quote) -> DesignView:
    buying = buying_view(source, quote)
    return DesignView(
        design=source.design,
        working=source.working,
        figures=headline_figures(source, quote),
        findings=findings_view(source),
        hardware=[section for section in (buying.box, *_hardware(source)) if section],
        facilities=facilities_view(source),
        bill=bill_view(quote, working=source.working, offers=source.room.offers),
        costs=_costs(source, quote),
        price_basis=price_basis(quote),
        inclusions=inclusions(quote),
        buying=buying,
        growth=growth_section(source, adjusted=quote.total != quote.computed_total),
        savings=savings_section(source),
        software=premises.software_section(source),
        requirement=premises.requirement_section(source),
        assumptions=premises.assumptions_section(source),
        # Last, because it takes what the sections above have not.
        other_steps=source.other_steps(),
    )


def _hardware(source: Source) -> list[Section]:
    if not source.design.pools:
        return []
    sections = [compute_section(source)]
    if source.design.deployment == "cluster":
        sections += [networks_section(source), storage_section(source), racks_section(source)]
    return sections


def _costs(source: Source, quote: Quote) -> list[Drawing]:
    subtotals = {
        key: each.subtotal
        for key in GROUP_NAMES
        for each in quote.groups
        if each.group == key and each.subtotal
    }
    if len(subtotals) < 2:
        return []
    caption = "Hardware cost by subsystem" + (
        ", before discount and tax" if quote.total != quote.subtotal else ""
    )
    return source.drawing("cost", caption, lambda width: cost_by_subsystem(subtotals, width, quote.currency))
