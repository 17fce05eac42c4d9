"""The priced bill of materials."""

from datetime import date
from decimal import Decimal

from pydantic import Field

from sizing.engine.design.inventory import BillGroup
from sizing.engine.request.requirement import Extra
from sizing.engine.values import Frozen

GROUP_NAMES: dict[BillGroup, str] = {
    "compute": "Compute",
    "gpu_fabric": "GPU fabric",
    "frontend": "Front-end network",
    "storage_network": "Storage network",
    "storage": "Storage",
    "management": "Management",
    "equipment": "Other equipment",
    "cooling": "Liquid cooling",
    "racks": "Racks and power",
    "spares": "Spares",
    "support": "Support",
    "installation": "Installation",
    "licences": "Licences",
    "fabric_manager": "Fabric manager",
}


class Orderable(Frozen):
    """What a buyer orders a line by."""

    manufacturer: str | None = Field(None, description="Null for a generic part, and for work")
    model: str | None = None
    part_number: str | None = Field(
        None, description="Of a server that is configured to order, its chassis's"
    )
    or_compatible: bool = Field(False, description="The price is for a third party's equivalent")
    generic: bool = Field(False, description="Any maker's will do")
    specification: str = Field("", description="What to ask for, where a part number doesn't say it all")
    included: bool = Field(False, description="It comes in a server, whose price covers it")

    @property
    def order_number(self) -> str:
        return f"{self.part_number or ''}{' or compatible' * self.or_compatible}"

    @property
    def to_order(self) -> str:
        """
        >>> Orderable(manufacturer="Dell", model="R6615", specification="1U, 48 cores").to_order
        'Dell R6615: 1U, 48 cores'
        """
        model = "" if (self.model or "") in self.order_number else self.model
        maker = " ".join(filter(None, ["Generic" if self.generic else self.manufacturer, model]))
        named = (", " if model else " ").join(filter(None, [maker, self.order_number]))
        return ": ".join(filter(None, [named, self.specification]))


class Line(Orderable):
    group: BillGroup
    sku: str
    description: str
    quantity: int
    unit_price: Decimal
    total: Decimal
    price_estimated: bool = Field(description="No vendor's price was found for it")
    basis: tuple[str, ...] = Field((), description="Where the quantity comes from")


class Offer(Frozen):
    """An extra that is outside the total. `options.extras` puts it in."""

    extra: Extra
    name: str
    description: str
    total: Decimal
    lines: tuple[Line, ...]


class Bill(Frozen):
    """In US dollars."""

    total: Decimal
    subtotals: dict[BillGroup, Decimal]
    lines: tuple[Line, ...]
    offers: tuple[Offer, ...] = ()
    price_date: date
    planning_prices: bool
