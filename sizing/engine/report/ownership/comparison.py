"""Every platform, the box and renting, side by side."""

from decimal import Decimal

from sizing.engine.common.words import dollars, listing, rough
from sizing.engine.design.advice import Alternative, Headline
from sizing.engine.design.box import BoxOffer
from sizing.engine.design.ownership import Column, Comparison, CostBasis
from sizing.engine.design.result import Design
from sizing.engine.report.ownership.basis import does_the_work
from sizing.engine.report.ownership.costs import Owned
from sizing.engine.report.ownership.verdict import TERMS, cheapest_rent, how_busy, missing_prices, percent

_BOX = "Desk-side box"


def _figures(headline: Headline, price: Decimal, basis: CostBasis) -> dict[str, object]:
    return {
        "price": price,
        "three_year_cost": Owned(basis, headline, price).total(),
        "gpus": headline.gpus,
        "racks": headline.racks,
        "kw": headline.kw,
        "ttft_ms": headline.ttft_ms,
        "itl_ms": headline.itl_ms,
        "spare_gpus": headline.gpus - headline.needed_gpus,
        "lead_time_weeks": headline.lead_time_weeks,
    }


def _own(design: Design, price: Decimal, basis: CostBasis) -> Column:
    names = {"key": "box", "kind": "box", "name": _BOX}
    if design.deployment == "cluster":
        key = design.pools[0].platform if len(design.pools) == 1 else "design"
        names = {
            "key": key,
            "kind": "cluster",
            "name": f"{listing([pool.name for pool in design.pools])} servers",
        }
    blocker = next((finding.message for finding in design.findings if finding.severity == "blocker"), "")
    if not does_the_work(design):
        return Column.model_validate({**names, "status": "ruled_out", "reason": blocker})
    reason = f"{design.box.name}. {design.platform_reason}" if design.box else design.platform_reason
    if blocker:
        reason += f" It can't be built as it stands: {blocker}"
    figures = _figures(design.headline, price, basis)
    return Column.model_validate({**names, "status": "chosen", "reason": reason.strip(), **figures})


def _against(price: Decimal, own: Column, list_price: Decimal) -> str:
    if own.price is None:
        return "Does this work."
    if own.price != list_price:
        quoted = f"this design lists at {dollars(list_price)} and is quoted at {dollars(own.price)}"
        return f"Lists at {dollars(price)}, where {quoted}."
    if price == own.price:
        return "Costs the same to buy."
    return f"Costs {dollars(abs(price - own.price))} {'more' if price > own.price else 'less'} to buy."


def _platform(other: Alternative, own: Column, list_price: Decimal, basis: CostBasis) -> Column:
    key = other.server if other.server_name else other.platform
    names = {"key": key, "kind": "cluster", "name": other.server_name or f"{other.name} servers"}
    if other.reason or not other.headline:
        return Column.model_validate({**names, "status": "ruled_out", "reason": other.reason or ""})
    price = other.headline.total
    reason = _against(price, own, list_price)
    if abs(other.work - 1) >= 0.02:
        reason += f" It does about {rough(other.work)} times the work."
    # Where it is the cheaper server, something other than the price passed it over.
    if own.kind == "cluster" and other.why_not and other.headline.total <= list_price:
        reason += f" {other.why_not}"
    return Column.model_validate(
        {
            **names,
            "status": "possible",
            "reason": reason,
            "work": other.work,
            "adopt": other.offer and other.offer.set,
            **_figures(other.headline, price, basis),
        }
    )


def _box(offer: BoxOffer, own: Column, list_price: Decimal, basis: CostBasis) -> Column:
    names = {"key": "box", "kind": "box", "name": _BOX}
    if not offer.headline:
        return Column.model_validate({**names, "status": "ruled_out", "reason": offer.reason})
    price = offer.headline.total
    reason = " ".join([f"{offer.name}.", _against(price, own, list_price), *offer.caveats])
    figures = _figures(offer.headline, price, basis)
    return Column.model_validate(
        {**names, "status": "possible", "reason": reason, "adopt": offer.adopt, **figures}
    )


def _rent(columns: list[Column], basis: CostBasis) -> Column:
    if not basis.pools:
        reason = "No GPU in the catalog does this work, so there is none to rent."
        return Column(key="rent", kind="rent", name="Renting", status="ruled_out", reason=reason)
    cheapest = cheapest_rent(basis)
    if not cheapest:
        return Column(
            key="rent", kind="rent", name="Renting", status="unpriced", reason=missing_prices(basis)
        )
    cost, terms = cheapest
    rented = listing([f"{pool.gpus:,} × {pool.name}" for pool in basis.pools])
    paid = f"for {percent(basis.utilization)} of all hours" if terms == "on_demand" else "for every hour"
    if terms == "on_demand" and any(pool.standing_gpus for pool in basis.pools):
        always = all(pool.standing_gpus == pool.gpus for pool in basis.pools)
        paid = "for every hour, to stay up" if always else f"{paid}, with one copy of each model always up"
    storage = ", and the same shared storage" if basis.storage_usd else ""
    same = next(c for c in columns if c.status == "chosen" or c.kind == "cluster")
    return Column(
        key="rent",
        kind="rent",
        name=f"Renting {TERMS[terms]}",
        status="possible",
        reason=f"{rented} from a cloud provider, paid {paid}{storage}. Data transfer costs extra.",
        price=Decimal("0.00"),
        three_year_cost=cost,
        gpus=sum(pool.gpus for pool in basis.pools),
        ttft_ms=same.ttft_ms,
        itl_ms=same.itl_ms,
    )


def _name(column: Column) -> str:
    if column.kind != "cluster":
        return "the desk-side box"
    return column.name if " servers" in column.name else f"the {column.name}"


def _best_buy(design: Design, priced: list[Column]) -> tuple[Column, str]:
    """The box is put forward over a design only where nothing is given up for it."""
    own = next((column for column in priced if column.status == "chosen"), None)
    if not own:
        best = min(priced, key=_cost)
        return best, f"Of what can do this work, the best buy is {_name(best)}."
    box = next((column for column in priced if column.kind == "box"), own)
    offer, box_saves = design.box_offer, _cost(own) - _cost(box)
    for_less = f"does this work for {dollars(box_saves)} less over three years"
    if offer and not offer.caveats and box_saves > 0:
        return box, f"The best buy is {_name(box)}: it {for_less}."
    if not design.buildable:
        return own, f"This design needs changes to the site first. It uses {_name(own)}."
    if offer and offer.only_needs_circuit and box_saves > 0:
        return own, (
            f"This design uses {_name(own)}. The desk-side box {for_less}, given a circuit of its own."
        )
    cheapest = min((column for column in priced if column.kind == own.kind), key=_cost)
    if cheapest is not own:
        same_work = " for the same work" * (cheapest.work != 1)
        return own, (
            f"This design uses {_name(own)}. Over three years, {_name(cheapest)} would cost "
            f"{dollars(_cost(own) - _cost(cheapest))} less{same_work}: see below why that was not chosen."
        )
    return (
        own,
        f"The best buy is this design, with {_name(own)}."
        if own.kind == "cluster"
        else "The best buy is this box.",
    )


def _cost(column: Column) -> Decimal:
    """Over three years, for as much work as the design does."""
    return (column.three_year_cost or Decimal(0)) / Decimal(str(column.work or 1))


def _recommendation(design: Design, columns: list[Column], basis: CostBasis, *, is_open: bool) -> str:
    priced = [column for column in columns if column.price is not None and column.kind != "rent"]
    rent = columns[-1]
    if not priced:
        return "Nothing in the catalog does this work as it is asked. Each reason is given below."
    best, advice = _best_buy(design, priced)
    if basis.must_own:
        return advice
    if is_open:
        return f"{advice} Whether to buy at all, or to rent, depends on how often the work runs."
    if rent.three_year_cost is None or _cost(rent) >= _cost(best):
        return advice
    saved = dollars(_cost(best) - _cost(rent))
    less = (
        "less again"
        if best.kind == "box" and design.ownership and not design.box
        else "less over three years"
    )
    return f"{advice} But at {how_busy(basis)}, {rent.name.lower()} costs {saved} {less}."


def compare(design: Design, price: Decimal, basis: CostBasis, *, is_open: bool) -> Comparison:
    """`price` is the design's own; the other columns are at list prices. If `is_open`, none is the lowest."""
    own = _own(design, price, basis)
    others = [_platform(other, own, design.headline.total, basis) for other in design.alternatives]
    columns = [own, *others]
    if design.box_offer and own.kind == "cluster":
        columns.append(_box(design.box_offer, own, design.headline.total, basis))
    elif design.box_offer and design.box_offer.fits:
        columns[0] = _box(design.box_offer, own, design.headline.total, basis)
    if not basis.must_own:
        columns.append(_rent([c for c in columns if c.status != "ruled_out"], basis))
    costs = [_cost(column) for column in columns if column.three_year_cost is not None]
    lowest = min(costs) if len(costs) > 1 and not is_open else -1
    columns = [
        c.model_copy(update={"lowest_cost": True}) if c.three_year_cost and _cost(c) == lowest else c
        for c in columns
    ]
    return Comparison(
        recommendation=_recommendation(design, columns, basis, is_open=is_open), columns=tuple(columns)
    )
