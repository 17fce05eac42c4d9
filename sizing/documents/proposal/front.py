"""Page one, for the person who signs: what they get, the price, when, and what they must have ready."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sizing.documents.formats import percent
from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.proposal.offer import Demand, Option, Verdict, Wording
from sizing.documents.sections.blocks import Column, Fact, Row, Table
from sizing.documents.sections.source import sentence
from sizing.engine.common.words import count, kilowatts, listing
from sizing.engine.design.result import Design
from sizing.engine.design.site import Facilities

MOST_BLOCKERS = 3
_TALLIES: dict[Verdict, str] = {
    "met": "met",
    "likely": "likely to be met",
    "partly": "partly met",
    "open": "to confirm",
    "unmet": "not met",
}


@dataclass(frozen=True)
class Front:
    """With one option it has that one's `offer` and `figures`, and with several a table of `options`."""

    blockers: Sequence[str]
    more_blockers: int
    need: str
    offer: str
    figures: Sequence[Fact]
    options: Table | None
    tally: str
    shortfalls: Sequence[str]
    price: Sequence[str]
    arrival: str
    ready: Sequence[str]


def front_view(options: Sequence[Option], wording: Wording, figures: Sequence[Fact]) -> Front:
    first, several, blockers = options[0], len(options) > 1, blockers_of(options)
    return Front(
        blockers=blockers[:MOST_BLOCKERS],
        more_blockers=len(blockers[MOST_BLOCKERS:]),
        need=wording.need,
        offer="" if several else first.design.summary,
        figures=() if several else _to_the_cent(figures, first),
        options=_side_by_side(options, wording) if several else None,
        tally="" if several else _tally_sentence(first, wording),
        shortfalls=[
            _of(option, "This price covers less than the design needs: see under its bill.")
            for option in options
            if option.quote.shortfalls
        ],
        price=[*_by_option(options, [inclusions(o.quote) for o in options]), *_price_terms(options, wording)],
        arrival=_arrival(options),
        ready=_ready_for_any(options) if several else ready_for(first.design),
    )


def _to_the_cent(figures: Sequence[Fact], option: Option) -> list[Fact]:
    """An estimate rounds the price, which is its last figure. A proposal has the sum that is signed for."""
    return [*figures[:-1], *(replace(price, value=option.price) for price in figures[-1:])]


def letter_of(option: Option) -> str:
    """Such as "Option B"."""
    return option.name.partition(":")[0]


def _of(option: Option, words: str) -> str:
    return f"{letter_of(option)}: {words}" if option.name else words


def _by_option(options: Sequence[Option], sentences: Sequence[str]) -> list[str]:
    """What holds for all the options is said once."""
    if len(set(sentences)) == 1:
        return [sentences[0]]
    return [_of(option, words) for option, words in zip(options, sentences, strict=True)]


def blockers_of(options: Sequence[Option]) -> list[str]:
    return [
        _of(option, f"{sentence(finding.message)} {sentence(finding.remedy)}")
        for option in options
        for finding in option.design.findings
        if finding.severity == "blocker"
    ]


def price_bases(options: Sequence[Option]) -> list[str]:
    """Scenarios can be priced from catalogs of different dates."""
    return _by_option(options, [price_basis(option.quote) for option in options])


def _price_terms(options: Sequence[Option], wording: Wording) -> list[str]:
    shares = [f"{percent(each.pct)} {each.when.removesuffix('.')}" for each in wording.payments]
    if len(shares) > 4:
        shares = [f"in {len(shares)} parts, set out under Price and payment"]
    payment = [f"Payment: {listing(shares)}."] if shares else []
    return [*payment, *price_bases(options)]


def _tally(demands: Sequence[Demand]) -> str:
    counts = Counter(demand.verdict for demand in demands)
    if counts.keys() == {"met"}:
        return "Met" if len(demands) == 1 else f"All {len(demands)} met"
    return listing([f"{counts[verdict]} {words}" for verdict, words in _TALLIES.items() if counts[verdict]])


def _tally_sentence(option: Option, wording: Wording) -> str:
    demands = (*option.demands, *wording.tender)
    if not demands or "requirements" not in wording.sections:
        return ""
    return f"Your {'requirement' if len(demands) == 1 else 'requirements'}: {_tally(demands).lower()}."


def _side_by_side(options: Sequence[Option], wording: Wording) -> Table:
    designs = [option.design for option in options]
    cells = {
        "GPUs": [listing([f"{pool.gpus:,} × {pool.name}" for pool in each.pools]) for each in designs],
        "Built as": [_built_as(each) for each in designs],
        "Power": [kilowatts(each.headline.kw) for each in designs],
        "If a server fails": [_on_losing_a_server(each) for each in designs],
        "Delivery": [f"In about {count(_delivery_week(each), 'week')}" for each in designs],
    }
    if "requirements" in wording.sections:
        cells["Your requirements"] = [_tally((*option.demands, *wording.tender)) for option in options]
    rows = [Row(label, values) for label, values in cells.items() if any(values)]
    taxes = ["tax excluded" if option.quote.tax_pct is None else "with tax" for option in options]
    label = "Estimated price" if any(option.quote.planning_prices for option in options) else "Price"
    if len(set(taxes)) == 1:
        rows.append(Row(f"{label}, {taxes[0]}", [option.price for option in options], total=True))
    else:
        rows += [Row("Tax", taxes), Row(label, [option.price for option in options], total=True)]
    return Table("The options", [Column("Choose one"), *(Column(option.name) for option in options)], rows)


def _built_as(design: Design) -> str:
    if design.box:
        return "One desk-side machine"
    return (
        f"{count(design.headline.nodes, f'GPU {design.node_noun}')} in {count(design.headline.racks, 'rack')}"
    )


def _on_losing_a_server(design: Design) -> str:
    losses = dict.fromkeys(pool.node_loss.partition(" fails, ")[2] or pool.node_loss for pool in design.pools)
    return " ".join(map(sentence, losses))


def _delivery_week(design: Design) -> int:
    """The schedule's last phase is the installation, which starts on delivery."""
    return design.facilities.schedule[-1].start_week if design.facilities else design.headline.lead_time_weeks


def arrival_of(design: Design) -> str:
    words = f"Delivery is about {count(_delivery_week(design), 'week')} after you decide"
    if design.facilities:
        words += f", and it can be in service by week {design.facilities.schedule[-1].end_week}"
    return f"{words}."


def _arrival(options: Sequence[Option]) -> str:
    arrivals = {arrival_of(option.design) for option in options}
    when = arrivals.pop() if len(arrivals) == 1 else "The table counts the weeks from your decision."
    return f"{when} Dates are estimates, and are confirmed on order."


def ready_for(design: Design) -> list[str]:
    if box := design.box:
        outlet = design.parts[box.circuit].name
        return [
            f"An outlet for it alone: {outlet}. It draws up to {box.wall_w:,} W.",
            f"A room that can shed {box.heat_btu_h:,} BTU/h of heat.",
        ]
    site, racks = design.facilities, design.racks
    if site is None or racks is None:
        return []
    circuits = count(sum(need.count for need in site.circuits), "circuit")
    standing = count(racks.count, "rack") + f" and {count(racks.floor_cdus, 'CDU')}" * bool(racks.floor_cdus)
    circuits += " and a supply for each CDU" * bool(racks.floor_cdus)
    cabinets = "Space for" if racks.supplied_by == "upstation" else "Your own cabinets and power strips for"
    densest = f", with up to {kilowatts(site.densest_rack_kw)} in one rack" * (racks.count > 1)
    fabric, tiers = design.networks.gpu_fabric, (design.storage, design.archive)
    own = ["the GPU fabric"] * bool(fabric and not fabric.quoted)
    own += ["the shared storage"] * any(tier and not tier.quoted for tier in tiers)
    return [
        f"{cabinets} {standing}, on a floor that takes {site.floor_kg_m2:,.0f} kg/m².",
        f"{kilowatts(racks.site_kw)} of power at {racks.voltage} V, on {circuits}{densest}.",
        _cooling(site),
        *([sentence(f"On your network: {'; '.join(design.customer_ports)}")] * bool(design.customer_ports)),
        *([sentence(f"{listing(own)}, which you supply")] * bool(own)),
    ]


def _cooling(site: Facilities) -> str:
    if site.water_kw and site.air_kw:
        return (
            f"Water piped to the CDUs, to take {kilowatts(site.water_kw)} of heat, and air cooling for "
            f"{kilowatts(site.air_kw)} more."
        )
    how = "all on air, as the CDUs use no water" if site.air_kw else site.cooling_class.lower()
    return f"Cooling for {site.heat_btu_h:,} BTU/h: {how}."


def _ready_for_any(options: Sequence[Option]) -> list[str]:
    def in_short(design: Design) -> str:
        if not (site := design.facilities):
            return " ".join(ready_for(design))
        racks = design.headline.racks
        densest = f" ({kilowatts(site.densest_rack_kw)} in one)" * (racks > 1)
        water = f", and water to take {kilowatts(site.water_kw)} of the heat" * bool(site.water_kw)
        return (
            f"Space for {count(racks, 'rack')} at {site.floor_kg_m2:,.0f} kg/m², with "
            f"{kilowatts(design.headline.kw)} of power and cooling{densest}{water}."
        )

    return _by_option(options, [in_short(option.design) for option in options])
