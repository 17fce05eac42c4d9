"""The extra answers that a desk-side box and the cost of ownership take."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.values import Frozen, Name, real


class BoxAnswers(Frozen):
    priority: Literal["throughput", "latency"] | None = None
    outlet: Name | None = Field(None, description="The SKU of the wall circuit in the room")


class OwnershipAnswers(Frozen):
    electricity_usd_kwh: Annotated[float, real(0, 2)] | None = None
    pue: Annotated[float, real(1, 3)] | None = None
