"""Every platform, the box and renting, side by side."""

from decimal import Decimal

from sizing.engine.box.offer import CLOUD_PRICES_CLEARED
from sizing.engine.design.box import BoxOffer
from sizing.engine.design.choices import Alternative, Headline
from sizing.engine.design.ownership import Column, Comparison, CostBasis
from sizing.engine.design.result import Design
from sizing.engine.ownership.basis import does_the_work
from sizing.engine.ownership.costs import Owned
from sizing.engine.ownership.verdict import TERMS, cheapest_rent, missing_prices, percent
from sizing.engine.words import dollars, listing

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
        names = {"key": key, "kind": "cluster", "name": listing([pool.name for pool in design.pools])}
    blocker = next((finding.message for finding in design.findings if finding.severity == "blocker"), "")
    if not does_the_work(design):
        return Column.model_validate({**names, "status": "ruled_out", "reason": blocker})
    reason = f"{design.box.name}. {design.platform_reason}" if design.box else design.platform_reason
    if blocker:
        reason += f" It can't be built as it stands: {blocker}"
    figures = _figures(design.headline, price, basis)
    return Column.model_validate({**names, "status": "chosen", "reason": reason.strip(), **figures})


def _against(price: Decimal, own: Column) -> str:
    if own.price is None:
        return "It does this work."
    if price == own.price:
        return "It costs the same to buy."
    return f"It costs {dollars(abs(price - own.price))} {'more' if price > own.price else 'less'} to buy."


def _platform(other: Alternative, own: Column, basis: CostBasis) -> Column:
    names = {"key": other.platform, "kind": "cluster", "name": other.name}
    if other.reason or not other.headline:
        return Column.model_validate({**names, "status": "ruled_out", "reason": other.reason or ""})
    price = other.headline.total
    # The platform's own reason compares it with the other servers, at list prices.
    reason = other.why_not if own.kind == "cluster" and own.price is not None else None
    return Column.model_validate(
        {
            **names,
            "status": "possible",
            "reason": reason or _against(price, own),
            "adopt": {"deployment": "cluster", "platform": other.platform, **CLOUD_PRICES_CLEARED},
            **_figures(other.headline, price, basis),
        }
    )


def _box(offer: BoxOffer, own: Column, basis: CostBasis) -> Column:
    names = {"key": "box", "kind": "box", "name": _BOX}
    if not offer.headline:
        return Column.model_validate({**names, "status": "ruled_out", "reason": offer.reason})
    price = offer.headline.total
    reason = " ".join([f"{offer.name}.", _against(price, own), *offer.caveats])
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
    same = next(c for c in columns if c.status == "chosen" or c.key == basis.pools[0].platform)
    return Column(
        key="rent",
        kind="rent",
        name=f"Renting {TERMS[terms]}",
        status="possible",
        reason=f"{rented} from a cloud provider, paid {paid}. Its storage and data transfer cost extra.",
        price=Decimal("0.00"),
        three_year_cost=cost,
        gpus=sum(pool.gpus for pool in basis.pools),
        ttft_ms=same.ttft_ms,
        itl_ms=same.itl_ms,
    )


def _name(column: Column) -> str:
    return f"the {column.name} design" if column.kind == "cluster" else f"a {_BOX.lower()}"


def _recommendation(design: Design, columns: list[Column], basis: CostBasis) -> str:
    """The box is put forward only where nothing is given up for it."""
    own, rent = columns[0], columns[-1]
    costs = {c.key: c.three_year_cost for c in columns if c.three_year_cost is not None}
    buyable = [column for column in columns[:-1] if column.key in costs]
    if not buyable:
        return "Nothing in the catalog does this work as it is asked. Each reason is given below."
    best = own if own.key in costs else min(buyable, key=lambda column: costs[column.key])
    offer = design.box_offer
    if offer and "box" in costs and not offer.caveats and costs["box"] < costs[best.key]:
        saved, best = costs[best.key] - costs["box"], next(c for c in columns if c.key == "box")
        buy = f"{_name(best)}: it does this work for {dollars(saved)} less than servers over three years."
    elif best is own:
        buy = f"{_name(own)}{'' if design.buildable else ', once the site can take it'}."
    else:
        buy = f"{_name(best)}, which costs the least over three years of those that do this work."
    if "rent" in costs and costs["rent"] < costs[best.key]:
        saved = costs[best.key] - costs["rent"]
        return (
            f"{rent.name} is the cheaper way: at {percent(basis.utilization)} utilisation it saves "
            f"{dollars(saved)} over three years. If you would rather own, choose {buy}"
        )
    return f"Choose {buy}"


def compare(design: Design, price: Decimal, basis: CostBasis) -> Comparison:
    """`price` is the design's own; the other columns are at list prices."""
    own = _own(design, price, basis)
    others = [_platform(other, own, basis) for other in design.alternatives if other.platform != own.key]
    columns = [own, *sorted(others, key=lambda column: (column.price is None, column.price or 0))]
    if design.box_offer:
        columns.append(_box(design.box_offer, own, basis))
    columns.append(_rent([c for c in columns if c.status != "ruled_out"], basis))
    costs = [column.three_year_cost for column in columns if column.three_year_cost is not None]
    lowest = min(costs) if len(costs) > 1 else -1
    columns = [
        c.model_copy(update={"lowest_cost": True}) if c.three_year_cost == lowest else c for c in columns
    ]
    return Comparison(recommendation=_recommendation(design, columns, basis), columns=tuple(columns))
