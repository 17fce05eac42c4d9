"""What else the buyer could do, now and later."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from sizing.engine.common.records import record
from sizing.engine.design.bill import Bill
from sizing.engine.design.changes import Change
from sizing.engine.request.requirement import Outlook
from sizing.engine.values import BuildName, Frozen


@record
class Support:
    """The one figure for support, on the bill and in the cost of ownership."""

    a_year: Decimal
    years: Annotated[int, Field(description="The term that is offered")]
    in_total: Annotated[Decimal, Field(description="What the total already pays for it")]


@record
class Headline:
    """A design in a few figures."""

    gpus: int
    nodes: int
    racks: int
    kw: float
    typical_kw: float
    total: Decimal
    needed_gpus: int
    lead_time_weeks: int
    ttft_ms: Annotated[float | None, Field(description="Of the slowest serving workload")] = None
    itl_ms: float | None = None
    support: Support | None = None


NO_HARDWARE = Headline(
    gpus=0, nodes=0, racks=0, kw=0.0, typical_kw=0.0, total=Decimal("0.00"), needed_gpus=0, lead_time_weeks=0
)


class Alternative(Frozen):
    """The same requirement on another platform: its price, or the reason why it can't serve."""

    platform: str
    name: str = Field(description="The GPU's name")
    server: str | None = Field(None, description="SKU")
    server_name: str | None = Field(None, description="Given where the GPU is sold in several servers")
    gpus: int | None = None
    total: Decimal | None = None
    reason: str | None = None
    why_not: str | None = Field(None, description="For one that can serve, why it was not recommended")
    headline: Headline | None = None
    work: float = Field(1, description="Against the design's. It differs only where a count sizes the work")
    offer: Change | None = Field(None, description="What makes it the design")


class BuildOption(Frozen):
    """The same work, inside the same limits, in one of the three builds."""

    build: BuildName
    purpose: str
    buildable: bool
    gpus: int
    total: Decimal
    hardware: str = Field(description="Its servers, in words")
    headline: Headline
    gives_up: tuple[str, ...] = Field((), description="Against the other builds, the gravest first")
    reason: str | None = Field(None, description="Why it can't be built")
    same_as: BuildName | None = Field(None, description="Where two come out alike, the one to show")
    offer: Change | None = Field(None, description="What makes it the design; null for the one that is")


class Saving(Frozen):
    """What one change to the answers would save. `change` says so if the platform changes with it."""

    code: str
    change: str
    caveat: str
    gpus_freed: int = Field(description="Servers ship full, so freed GPUs may save no money")
    total: Decimal
    saves: Decimal
    offer: Change | None = Field(None, description="Null where it saves nothing")


class GrowthPlan(Frozen):
    outlook: Outlook
    months: int
    first_limit: str = Field(description="The first limit that growth will meet")
    to_replace: tuple[str, ...] = Field((), description="To grow a proof of concept")
    expansion: Bill | None = Field(None, description="What is bought after day one to reach the horizon")


class AcceptanceStep(Frozen):
    test: str
    pass_mark: str
