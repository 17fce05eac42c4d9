"""What a sales engineer changes about a bill. Kept apart from the design, it outlives a resizing."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sizing.engine.values import Flag, Frozen, Money, Name, Whole

MAX_ADJUSTED_LINES = 300
MAX_CUSTOM_LINES = 50
MAX_QUANTITY = 10_000_000
MAX_TERMS_CHARS = 20_000

CustomKind = Literal["services", "installation", "support", "licences", "freight", "other"]
CUSTOM_KINDS: dict[CustomKind, str] = {
    "services": "Services",
    "installation": "Installation",
    "support": "Support",
    "licences": "Licences",
    "freight": "Freight",
    "other": "Other",
}

Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=2)]
# Sales tax comes in eighths of a percent, such as 8.875.
TaxPercent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=3)]
Quantity = Annotated[Whole, Field(ge=0, le=MAX_QUANTITY)]
LineKey = Annotated[str, Field(pattern=r"^[a-z_]+:[^\x00]+$", max_length=160)]


def line_key(group: str, sku: str) -> str:
    """The same part can be in two groups, at two prices.

    >>> line_key("gpu_fabric", "SW-400-64")
    'gpu_fabric:SW-400-64'
    """
    return f"{group}:{sku}"


class LineAdjustment(Frozen):
    """Changes to one computed line. Null leaves the computed value."""

    unit_price: Money | None = None
    quantity: Quantity | None = None
    discount_pct: Percent = Decimal(0)
    optional: Flag = False


class CustomLine(Frozen):
    """Something that the catalog doesn't list. Its key in a quote is `custom:<id>`."""

    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
    kind: CustomKind = "services"
    description: Name
    quantity: Quantity = 1
    unit_price: Money
    discount_pct: Percent = Decimal(0)
    optional: Flag = False


def _distinct(lines: tuple[CustomLine, ...]) -> tuple[CustomLine, ...]:
    if len({line.id for line in lines}) < len(lines):
        raise ValueError("Two custom lines have the same id")
    return lines


class Adjustments(Frozen):
    format: Literal[1] = 1
    discount_pct: Percent = Field(Decimal(0), description="Off the subtotal, after line discounts")
    lines: dict[LineKey, LineAdjustment] = Field({}, max_length=MAX_ADJUSTED_LINES)
    custom_lines: Annotated[
        tuple[CustomLine, ...], Field(max_length=MAX_CUSTOM_LINES), AfterValidator(_distinct)
    ] = ()
    tax_pct: TaxPercent | None = Field(None, description="Null: tax is excluded")
    validity_days: Annotated[Whole, Field(ge=1, le=3650)] = 30
    terms: Annotated[str, Field(max_length=MAX_TERMS_CHARS, pattern=r"^[^\x00]*$")] = ""
    region: str = Field("", description="Where the prices hold")
