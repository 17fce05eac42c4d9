"""What the templates in `documents/buying/` read."""

from dataclasses import dataclass

from sizing.documents.buying.box import box_section
from sizing.documents.buying.builds import builds_section
from sizing.documents.buying.comparison import ComparisonView, comparison_view
from sizing.documents.buying.ownership import OwnershipView, ownership_view
from sizing.documents.sections.blocks import Section
from sizing.documents.sections.source import Source
from sizing.engine.common.words import count, dollars
from sizing.engine.design.box import BoxOffer
from sizing.engine.design.ownership import Comparison
from sizing.engine.design.result import Design
from sizing.quote.pricing import Quote
from sizing.quote.support import as_quoted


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
    builds: Section
    tips: list[Tip]
    ownership: OwnershipView | None
    comparison: ComparisonView | None


def buying_view(source: Source, quote: Quote) -> BuyingView:
    """Owning is costed at the quoted price, before tax."""
    design = as_quoted(source.design, quote)
    adjusted, compared = quote.usd.net != source.design.bom.total, design.comparison
    return BuyingView(
        box=box_section(source),
        builds=builds_section(design),
        tips=tips(design),
        ownership=ownership_view(source, design.ownership) if design.ownership else None,
        comparison=comparison_view(compared, adjusted=adjusted, paper=source.paper) if compared else None,
    )


def _box_tip(offer: BoxOffer, *, is_box: bool) -> Tip | None:
    if offer.total is None:
        return None
    price = dollars(offer.total)
    title = f"{'Another' if is_box else 'A desk-side'} box does this work for {price}"
    if offer.caveats and not is_box:
        title = f"This also fits a desk-side box, at {price}"
    return Tip(
        title, " ".join([f"{offer.name}: {offer.description}.", *offer.caveats]), "box", "Use this box"
    )


def _cluster_tip(comparison: Comparison) -> Tip | None:
    priced = [(c.price, c) for c in comparison.columns if c.kind == "cluster" and c.price is not None]
    if not priced:
        return None
    price, column = min(priced, key=lambda each: each[0])
    title = f"Servers do this work for {dollars(price)}"
    text = f"{column.name}: {count(column.gpus or 0, 'GPU')} in {count(column.racks or 0, 'rack')}."
    return Tip(title, text, column.key, "Size this cluster")


def tips(design: Design) -> list[Tip]:
    offer, comparison = design.box_offer, design.comparison
    found = [_box_tip(offer, is_box=design.deployment == "workstation") if offer else None]
    if comparison and not design.pools:
        found.append(_cluster_tip(comparison))
    return [tip for tip in found if tip]
