"""What is sold beside the hardware."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.catalog.parts import PricedPart
from sizing.engine.values import whole


class Service(PricedPart):
    """Installation work. The cheapest for each unit is offered."""

    kind: Literal["service"] = "service"
    unit: Literal["gpu_server", "small_device", "rack", "liquid_rack", "cable", "server", "day"] = Field(
        title="Charged for each",
        description="A small device is a switch or any other server; “server” counts every kind",
    )


class Licence(PricedPart):
    """Priced for each GPU."""

    kind: Literal["licence"] = "licence"
    software_stack: Literal["cuda", "rocm"] = Field("cuda", title="For GPUs that run")
    term_years: Annotated[int, whole(1, 10)] = Field(title="Term (years)")
