"""The racks of a design, and what they ask of the building."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.common.exact import exact
from sizing.engine.common.records import record
from sizing.engine.request.requirement import RacksFrom
from sizing.engine.values import Frozen

RackRole = Literal["compute", "network", "central", "storage", "management", "mixed"]


@record
class Slot:
    """Each rack of a type holds `count` devices of a group, carrying on from the rack before."""

    devices: str
    first: Annotated[int, Field(description="The first rack's first device, from 0")]
    count: int
    low_u: Annotated[
        int | None, Field(description="Given where a gap may be kept below them, for growth")
    ] = None


@record(kw_only=True)
class RackType:
    role: RackRole
    count: int
    first: Annotated[int, Field(description="The number of its first rack, from 1")]
    used_ru: int
    kw: float
    weight_kg: Annotated[float, Field(description="With the cabinet")]
    floor_kg_m2: float
    circuit: str
    circuit_pairs: int
    pdu: Annotated[str | None, Field(description="There is one on each circuit")] = None
    contents: Annotated[tuple[Slot, ...], Field(description="From the bottom up")]
    system: Annotated[str | None, Field(description="A rack-scale system: its own cabinet, with no PDU")] = (
        None
    )
    height_ru: Annotated[int | None, Field(description="Of that cabinet")] = None
    liquid_kw: Annotated[float, Field(description="The heat that goes to coolant")] = 0.0
    manifolds: int = 0

    @property
    def pdus(self) -> int:
        """In one rack."""
        return 0 if self.system else 2 * self.circuit_pairs


@record
class Loop:
    """The liquid cooling of one group of servers."""

    devices: str
    racks: int
    cdu: str
    cdus: Annotated[int, Field(description="With the spare")]
    spare_cdus: int
    in_rack: Annotated[
        bool, Field(description="Otherwise each CDU stands in the row, with a supply of its own")
    ]
    needs_water: Annotated[bool, Field(description="Otherwise the CDUs put the heat into the room's air")]
    manifold: Annotated[str | None, Field(description="Null where the racks have their own")]
    heat_kw: Annotated[float, Field(description="What the coolant carries")]
    flow_lpm: float
    floor_kw: Annotated[float, Field(description="What the CDUs in the row draw, which no rack's figure has")]


class FloorPlan(Frozen):
    racks_per_row: int
    positions: tuple[int, ...] = Field(
        description="Rack numbers, row by row from the left. 0 is an empty place, and below 0 is a CDU"
    )
    rack_width_m: float
    rack_depth_m: float
    row_pitch_m: float
    tray_height_m: float
    dressing_m: float = Field(description="Added to each run")
    slack: float = Field(description="Each run is multiplied by this")


@record
class Racks:
    count: int
    nodes_per_rack: Annotated[int, Field(description="What a rack can hold, of the largest pool")]
    bound_by: Literal["power", "space"]
    total_kw: Annotated[float, Field(description="To provision")]
    typical_kw: float
    limit_kw: Annotated[float, Field(description="The site's limit for one rack")]
    voltage: int
    cabinet: str
    height_ru: int
    supplied_by: RacksFrom
    types: tuple[RackType, ...]
    floor_plan: Annotated[
        FloorPlan | None, Field(description="Null until `site.racks_per_row` is stated")
    ] = None
    loops: tuple[Loop, ...] = ()

    @property
    def floor_kw(self) -> float:
        return sum(loop.floor_kw for loop in self.loops)

    @property
    def site_kw(self) -> float:
        """With the CDUs that stand beside the racks."""
        return exact(self.total_kw + self.floor_kw)

    @property
    def floor_kg_m2(self) -> float:
        """Under the heaviest rack."""
        return max(kind.floor_kg_m2 for kind in self.types)

    @property
    def floor_loops(self) -> list[Loop]:
        return [loop for loop in self.loops if not loop.in_rack]

    @property
    def floor_cdus(self) -> int:
        return sum(loop.cdus for loop in self.floor_loops)

    @property
    def positions(self) -> int:
        """The places on the floor that the racks and those CDUs take."""
        return self.count + self.floor_cdus


class Check(Frozen):
    """One thing that the buyer settles before ordering."""

    topic: Literal["power", "cooling", "floor", "fabric", "storage", "lead_time"]
    title: str
    status: Literal["blocked", "open", "fine"]
    facts: tuple[str, ...]
    actions: tuple[str, ...]


class Phase(Frozen):
    name: str
    start_week: int = Field(description="From the decision to buy")
    end_week: int


class CircuitNeed(Frozen):
    circuit: str
    name: str
    plug: str
    count: int = Field(description="A and B feeds together")


class Colocation(Frozen):
    """Apart from the purchase, and from electricity."""

    years: int
    usd_per_kw_month: Decimal
    monthly: Decimal
    total: Decimal


class Facilities(Frozen):
    heat_kw: float
    heat_btu_h: int
    cooling_class: str
    water_kw: float = Field(0, description="The part of the heat that the building's water must take")
    air_kw: float | None = Field(None, description="The rest, where there is liquid cooling")
    coolant_lpm: float = 0
    densest_rack_kw: float
    heaviest_rack_kg: float
    floor_kg_m2: float
    circuits: tuple[CircuitNeed, ...]
    lead_time_weeks: int
    schedule: tuple[Phase, ...]
    checks: tuple[Check, ...]
    colocation: Colocation | None = None
