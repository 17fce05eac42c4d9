"""What a design costs to own, against renting, and every choice side by side. Money is US dollars."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from sizing.engine.common.records import record
from sizing.engine.design.advice import Headline
from sizing.engine.request.patch import Patch
from sizing.engine.values import Frozen

RentalTerms = Literal["on_demand", "long_term"]


class CostInput(Frozen):
    field: str = Field(description="The request field that replaces it")
    label: str
    value: float | None = Field(description="Null when it is missing")
    text: str = Field(description="The value with its unit")
    source: str = Field(description="Who gave it, and when")
    stated: bool


class PoolBasis(Frozen):
    platform: str
    name: str
    gpus: int = Field(description="Those that the work needs: spare ones would not be rented")
    standing_gpus: float = Field(
        0, description="Of those, one copy of each live model, rented for every hour"
    )
    cost_share: float
    on_demand_usd_h: float | None
    long_term_usd_h: float | None


class WorkBasis(Frozen):
    """What one unit of a workload's output takes."""

    label: str
    unit: Literal["million_output_tokens", "million_input_tokens", "run"]
    platform: str
    gpu_hours: float


class OpenRuns(Frozen):
    """The jobs whose runs a month were not given. A run here is one of each."""

    jobs: int
    utilization_without: float = Field(description="From the other work alone")
    utilization_a_run: float = Field(description="That one run a month adds")
    most_a_month: float


class CostBasis(Frozen):
    """Everything but the price, so that the costs can be worked out again for a quoted one."""

    utilization: float
    utilization_assumed: bool
    open_runs: OpenRuns | None = None
    electricity_usd_kwh: float
    pue: float
    idle_power_fraction: float
    support_fraction: float
    colo_usd_kw_month: float | None
    colo_years: int | None
    must_own: bool = False
    storage_usd: Decimal = Field(
        Decimal(0), description="The design's shared storage, which renting needs too"
    )
    lean: Headline | None = Field(None, description="The lean build, where it costs less than this design")
    pools: tuple[PoolBasis, ...]
    work: tuple[WorkBasis, ...]
    inputs: tuple[CostInput, ...]


@record
class Monthly:
    support: Decimal
    electricity: Decimal
    colocation: Decimal
    total: Decimal


class UnitCost(Frozen):
    label: str
    unit: Literal["gpu_hour", "million_output_tokens", "million_input_tokens", "run"]
    usd: float


class Period(Frozen):
    years: int
    support: Decimal
    electricity: Decimal
    colocation: Decimal
    total: Decimal = Field(description="With the purchase")
    unit_costs: tuple[UnitCost, ...]
    on_demand: Decimal | None = Field(description="Renting instead; null when the price is missing")
    long_term: Decimal | None
    rent_wins_below: float | None = Field(
        description="The utilisation under which renting on demand costs less; 1 or more means always"
    )


class Rental(Frozen):
    terms: RentalTerms
    monthly: Decimal | None = Field(description="Null when the price is missing")
    break_even_month: int | None = Field(description="From when owning has cost less; null for never")


class Ownership(Frozen):
    purchase: Decimal
    monthly: Monthly
    mean_kw: float = Field(description="At the meter: at this utilisation, times the PUE")
    periods: tuple[Period, ...] = Field(description="1, 3 and 5 years")
    rentals: tuple[Rental, ...] = Field(description="Empty where it must be owned")
    winner: Literal["own", "on_demand", "long_term", "unknown"] = Field(description="Over three years")
    verdict: str
    break_even_runs_per_month: float | None = Field(
        None,
        description="From which owning beats renting on demand, for jobs that don't say how often they run",
    )
    basis: CostBasis


class Column(Frozen):
    """A choice that is ruled out has a reason and no figures."""

    key: str = Field(
        description="A GPU, a server where the GPU has several, `design` for two pools, `box` or `rent`"
    )
    kind: Literal["cluster", "box", "rent"]
    name: str
    status: Literal["chosen", "possible", "ruled_out", "unpriced"]
    reason: str
    lowest_cost: bool = Field(False, description="Over three years")
    price: Decimal | None = None
    three_year_cost: Decimal | None = None
    gpus: int | None = None
    racks: int | None = None
    kw: float | None = None
    ttft_ms: float | None = None
    itl_ms: float | None = None
    work: float = Field(1, description="Against the design's. It differs only where a count sizes the work")
    spare_gpus: int | None = Field(None, description="Headroom: GPUs beyond those that the work needs")
    lead_time_weeks: int | None = None
    adopt: Patch | None = Field(None, description="The request fields that make this the design")


class Comparison(Frozen):
    recommendation: str
    columns: tuple[Column, ...]
