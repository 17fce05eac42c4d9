"""What the templates in `documents/buying/` read."""

from dataclasses import dataclass

from sizing.documents.buying.box import box_section
from sizing.documents.buying.comparison import ComparisonView, comparison_view
from sizing.documents.buying.ownership import OwnershipView, ownership_view
from sizing.documents.formats import whole_dollars
from sizing.documents.quote import Quote
from sizing.documents.sections.blocks import Section
from sizing.documents.sections.source import Source, capital
from sizing.engine.design.result import Design
from sizing.engine.ownership.advice import at_price


@dataclass(frozen=True)
class Tip:
    """A cheaper way to the same work, said beside the recommendation. `adopt` is its column."""

    title: str
    text: str
    adopt: str = ""
    action: str = ""


@dataclass(frozen=True)
class BuyingView:
    box: Section
    tips: list[Tip]
    ownership: OwnershipView | None
    comparison: ComparisonView | None


def buying_view(source: Source, quote: Quote) -> BuyingView:
    """Owning is costed at the quoted price, before tax."""
    design = at_price(source.design, quote.net)
    adjusted = quote.net != source.design.bom.total
    return BuyingView(
        box=box_section(source),
        tips=tips(design),
        ownership=ownership_view(source, design.ownership) if design.ownership else None,
        comparison=comparison_view(design.comparison, adjusted=adjusted) if design.comparison else None,
    )


def tips(design: Design) -> list[Tip]:
    found, offer, ownership = [], design.box_offer, design.ownership
    if offer and offer.total is not None:
        title = f"A desk-side box does this work for {whole_dollars(offer.total)}"
        text = " ".join([f"{offer.name}: {offer.description}.", *offer.caveats])
        found.append(Tip(title, text, "box", "Use the box instead"))
    if not design.pools and design.comparison:
        priced = [(c.price, c) for c in design.comparison.columns if c.adopt and c.price is not None]
        if priced:
            price, column = min(priced, key=lambda each: each[0])
            text = f"{column.gpus:,} × {column.name} cost {whole_dollars(price)}."
            found.append(Tip("Servers do this work", capital(text), column.key, "Size the cluster instead"))
    if ownership and ownership.winner in ("on_demand", "long_term"):
        found.append(Tip("Consider renting", ownership.verdict))
    return found
