"""What the engineer knows better than the engine: pinned parts, owned servers and other equipment."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from sizing.engine.values import WHOLE, Frozen, Money, Name, real, refuse, whole

MAX_OWNED = 8
MAX_EQUIPMENT = 16
PinName = Literal["server", "fabric_switch", "frontend_switch", "storage_node", "drive", "pdu"]
PIN_NAMES: tuple[PinName, ...] = get_args(PinName)
DESCRIBING = ("name", "height_ru", "kw", "weight_kg", "ports", "port_gbps", "unit_price")
NEEDED_TO_DESCRIBE = DESCRIBING[:3]


class Pins(Frozen):
    """Parts that the request chooses itself, by SKU. Everything else is derived around them."""

    server: Name | None = Field(None, description="A GPU server. It implies its GPU as the `platform`")
    fabric_switch: Name | None = Field(None, description="For every tier. It implies its protocol")
    frontend_switch: Name | None = Field(None, description="The front-end's leaf")
    storage_node: Name | None = Field(
        None, description="For the fast tier if NVMe, and otherwise the archive"
    )
    drive: Name | None = Field(None, description="The data drive of the tier that takes its kind")
    pdu: Name | None = Field(None, description="It implies its circuit and voltage")


class Owned(Frozen):
    """GPU servers that the customer has. They carry work first, and are not billed."""

    server: Name = Field(description="Its SKU")
    count: Annotated[int, whole(1, 8192), WHOLE] = Field(
        1, description="Servers, or whole rack-scale systems"
    )


class Equipment(Frozen):
    """From the catalog by `sku`, or described. It is racked, powered, cabled to the front-end and billed."""

    count: Annotated[int, whole(1, 4096), WHOLE] = 1
    sku: Name | None = None
    name: Name | None = None
    height_ru: Annotated[int, whole(1, 40), WHOLE] | None = None
    kw: Annotated[float, real(0.01, 50)] | None = None
    weight_kg: Annotated[float, real(0.1, 1000)] | None = None
    ports: Annotated[int, whole(0, 16), WHOLE] | None = Field(None, description="To the front-end, on each")
    port_gbps: Annotated[int, whole(1, 800), WHOLE] | None = None
    unit_price: Money | None = Field(None, description="USD. Without one, the customer supplies it")

    @model_validator(mode="after")
    def _is_listed_or_described(self) -> Self:
        for field in DESCRIBING:
            if self.sku and getattr(self, field) is not None:
                raise refuse(field, "Give a sku or describe the equipment, not both")
            if not self.sku and field in NEEDED_TO_DESCRIBE and getattr(self, field) is None:
                raise refuse(field, "Equipment with no sku needs its name, height_ru and kw")
        return self
