"""The prices on every document: a design's bill with the sales engineer's adjustments.

Only percentages, and unit prices in another currency, are rounded. All else is exact sums and products.
"""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from sizing.engine.design.bill import GROUP_NAMES, Line, Offer, Orderable
from sizing.engine.design.result import Design
from sizing.engine.request.requirement import EXTRAS
from sizing.engine.values import Frozen
from sizing.quote.adjustments import (
    CUSTOM_KINDS,
    Adjustments,
    CustomKind,
    CustomLine,
    LineAdjustment,
    line_key,
)
from sizing.quote.currency import USD, Currency

CUSTOM_GROUP = "custom"
ZERO = Decimal("0.00")
_GROUP_NAMES: dict[str, str] = dict([*GROUP_NAMES.items(), (CUSTOM_GROUP, "Services and other items")])
_TO_ORDER_BY = tuple(Orderable.model_fields)
_UNCHANGED, _AS_LISTED = LineAdjustment(), Adjustments()


class QuoteLine(Orderable):
    key: str
    group: str
    sku: str = Field(description="Empty on a custom line")
    kind: CustomKind | None = Field(
        None, description="Of a custom line, or of an extra that is work or a licence"
    )
    description: str
    quantity: int
    unit_price: Decimal
    discount_pct: Decimal
    discount: Decimal
    total: Decimal = Field(description="Quantity x unit price, less the discount")
    computed_quantity: int | None = Field(None, description="What the design needs; null on a custom line")
    computed_unit_price: Decimal | None = None
    price_estimated: bool = False
    optional: bool = False
    basis: tuple[str, ...] = ()

    @property
    def quantity_overridden(self) -> bool:
        return self.computed_quantity not in {None, self.quantity}

    @property
    def price_overridden(self) -> bool:
        return self.computed_unit_price not in {None, self.unit_price}


class QuoteGroup(Frozen):
    group: str
    name: str
    lines: tuple[QuoteLine, ...]
    subtotal: Decimal


class QuoteOffer(Frozen):
    """An extra that was not chosen, at list prices."""

    name: str
    description: str
    lines: tuple[QuoteLine, ...]
    total: Decimal


class Shortfall(Frozen):
    """The total covers less of a part than the design needs."""

    key: str
    message: str


class Orphan(Frozen):
    """An adjustment whose part has left the design. It applies again if the part comes back."""

    key: str
    adjustment: LineAdjustment
    message: str


class Totals(Frozen):
    net: Decimal
    total: Decimal


class Quote(Frozen):
    """Every amount is in its `currency`. It holds no cost or margin, so it is safe to show to a customer."""

    format: Literal[1] = 1
    groups: tuple[QuoteGroup, ...]
    optional_lines: tuple[QuoteLine, ...] = Field(description="Outside the total, its discount and its tax")
    optional_total: Decimal
    offers: tuple[QuoteOffer, ...] = ()
    subtotal: Decimal
    discount_pct: Decimal
    discount: Decimal
    net: Decimal = Field(description="After the discount, before tax")
    tax_pct: Decimal | None = Field(description="Null: tax is excluded")
    tax: Decimal
    total: Decimal
    computed_total: Decimal = Field(description="The design's own bill, before any adjustment")
    shortfalls: tuple[Shortfall, ...]
    orphans: tuple[Orphan, ...]
    price_date: date
    planning_prices: bool
    validity_days: int
    terms: str
    currency: Currency = USD
    in_dollars: Totals | None = Field(None, description="Null where the quote itself is in dollars")
    region: str | None = Field(None, description="Where the prices hold. Null in the first release's quotes")

    @property
    def usd(self) -> Totals:
        return self.in_dollars or Totals(net=self.net, total=self.total)

    @property
    def lines(self) -> tuple[QuoteLine, ...]:
        """Those in the total."""
        return tuple(line for group in self.groups for line in group.lines)


def quote(design: Design, adjustments: Adjustments | None = None, currency: Currency = USD) -> Quote:
    """With no adjustments, the quote is the design's own bill.

    Only unit prices are converted, so that the bill adds up in its own currency.
    """
    changes = adjustments or Adjustments()
    lines = [_computed_line(line, changes, currency) for line in design.bom.lines]
    lines += [_custom_line(line, currency) for line in changes.custom_lines]
    groups = _groups([line for line in lines if not line.optional])
    optional = tuple(line for line in lines if line.optional)
    subtotal = sum((group.subtotal for group in groups), ZERO)
    discount = currency.percent_of(subtotal, changes.discount_pct)
    net = subtotal - discount
    tax = currency.percent_of(net, changes.tax_pct or ZERO)
    # The sales engineer's own line for support, say, takes the place of the one that is worked out.
    own_kinds = {line.kind for line in changes.custom_lines}
    return Quote(
        groups=groups,
        optional_lines=optional,
        optional_total=sum((line.total for line in optional), ZERO),
        offers=tuple(_offer(offer, currency) for offer in design.bom.offers if offer.extra not in own_kinds),
        subtotal=subtotal,
        discount_pct=changes.discount_pct,
        discount=discount,
        net=net,
        tax_pct=changes.tax_pct,
        tax=tax,
        total=net + tax,
        computed_total=sum(
            (line.quantity * currency.from_dollars(line.unit_price) for line in design.bom.lines), ZERO
        ),
        shortfalls=tuple(shortfall for line in lines if (shortfall := _shortfall(line))),
        orphans=_orphans(changes, {line.key for line in lines}),
        price_date=design.bom.price_date,
        planning_prices=design.bom.planning_prices,
        validity_days=changes.validity_days,
        terms=changes.terms,
        currency=currency,
        in_dollars=None if currency.is_dollars else quote(design, changes).usd,
        region=changes.region,
    )


def _offer(offer: Offer, currency: Currency) -> QuoteOffer:
    lines = tuple(_computed_line(line, _AS_LISTED, currency) for line in offer.lines)
    total = sum((line.total for line in lines), ZERO)
    return QuoteOffer(name=offer.name, description=offer.description, lines=lines, total=total)


def _computed_line(line: Line, changes: Adjustments, currency: Currency) -> QuoteLine:
    # A card can come with one of a design's servers and be bought for the other.
    key = line_key(line.group, f"{line.sku[:55]}+included" if line.included else line.sku)
    change = changes.lines.get(key, _UNCHANGED)
    quantity = line.quantity if change.quantity is None else change.quantity
    unit_price = currency.from_dollars(line.unit_price if change.unit_price is None else change.unit_price)
    discount = currency.percent_of(quantity * unit_price, change.discount_pct)
    return QuoteLine(
        **{name: getattr(line, name) for name in _TO_ORDER_BY},
        key=key,
        group=line.group,
        kind=line.group if line.group in CUSTOM_KINDS else None,
        sku=line.sku,
        description=line.description,
        quantity=quantity,
        unit_price=unit_price,
        discount_pct=change.discount_pct,
        discount=discount,
        total=quantity * unit_price - discount,
        computed_quantity=line.quantity,
        computed_unit_price=currency.from_dollars(line.unit_price),
        price_estimated=line.price_estimated and change.unit_price is None,
        optional=change.optional,
        basis=line.basis,
    )


def _custom_line(line: CustomLine, currency: Currency) -> QuoteLine:
    unit_price = currency.from_dollars(line.unit_price)
    discount = currency.percent_of(line.quantity * unit_price, line.discount_pct)
    return QuoteLine(
        key=line_key(CUSTOM_GROUP, line.id),
        group=CUSTOM_GROUP,
        sku="",
        kind=line.kind,
        description=line.description,
        quantity=line.quantity,
        unit_price=unit_price,
        discount_pct=line.discount_pct,
        discount=discount,
        total=line.quantity * unit_price - discount,
        optional=line.optional,
    )


def _groups(lines: list[QuoteLine]) -> tuple[QuoteGroup, ...]:
    return tuple(
        QuoteGroup(group=group, name=name, lines=members, subtotal=sum((m.total for m in members), ZERO))
        for group, name in _GROUP_NAMES.items()
        if (members := tuple(line for line in lines if line.group == group))
    )


def _shortfall(line: QuoteLine) -> Shortfall | None:
    needed = 0 if line.group in EXTRAS else line.computed_quantity or 0
    if needed and line.optional:
        gap = f"the design needs {needed:,}, and as an optional line they are outside the total"
    elif line.quantity < needed:
        gap = f"the design needs {needed:,}, and this quote has {line.quantity:,}"
    else:
        return None
    return Shortfall(key=line.key, message=f"{line.description}: {gap}.")


def _orphans(changes: Adjustments, keys: set[str]) -> tuple[Orphan, ...]:
    return tuple(
        Orphan(key=key, adjustment=change, message=_orphan_message(key))
        for key, change in changes.lines.items()
        if key not in keys and change != _UNCHANGED
    )


def _orphan_message(key: str) -> str:
    group, _, sku = key.partition(":")
    return (
        f"{sku} ({_GROUP_NAMES.get(group, group)}) is no longer in the design. "
        "Its adjustment is kept, and applies again if the part comes back."
    )
