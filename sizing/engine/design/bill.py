"""The priced bill of materials."""

from datetime import date
from decimal import Decimal

from pydantic import Field

from sizing.engine.design.inventory import BillGroup
from sizing.engine.values import Frozen

GROUP_NAMES: dict[BillGroup, str] = {
    "compute": "Compute",
    "gpu_fabric": "GPU fabric",
    "frontend": "Front-end network",
    "storage_network": "Storage network",
    "storage": "Storage",
    "management": "Management",
    "racks": "Racks and power",
}


class Line(Frozen):
    group: BillGroup
    sku: str
    description: str
    quantity: int
    unit_price: Decimal
    total: Decimal
    price_estimated: bool = Field(description="No vendor's price was found for it")
    basis: tuple[str, ...] = Field((), description="Where the quantity comes from")


class Bill(Frozen):
    """In US dollars."""

    total: Decimal
    subtotals: dict[BillGroup, Decimal]
    lines: tuple[Line, ...]
    price_date: date
    planning_prices: bool
