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
    "racks": "Racks and power",
    "spares": "Spares",
    "support": "Support",
    "installation": "Installation",
    "licences": "Licences",
}


class Line(Frozen):
    group: BillGroup
    sku: str
    description: str
    manufacturer: str | None = Field(None, description="Null for a generic part, and for work")
    model: str | None = None
    part_number: str | None = Field(
        None, description="Of a server that is configured to order, its chassis's"
    )
    or_compatible: bool = Field(False, description="The price is for a third party's equivalent")
    specification: str = Field("", description="What to ask for, where a part number doesn't say it all")
    included: bool = Field(False, description="It comes in a server, whose price covers it")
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
