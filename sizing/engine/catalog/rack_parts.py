"""Cabinets, and what powers and cools them."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.catalog.parts import (
    Count,
    CountOrNone,
    Figure,
    Height,
    Inlet,
    Part,
    PricedPart,
    Racked,
    Sku,
)
from sizing.engine.values import Flag, Name, whole

Outlet = Literal["C13", "C19"]
OUTLET_FOR: dict[Inlet, Outlet] = {"C14": "C13", "C16": "C13", "C20": "C19", "C22": "C19"}


class Rack(PricedPart):
    kind: Literal["rack"] = "rack"
    height_ru: Annotated[int, whole(12, 60)] = Field(title="Height (U)")
    width_mm: Figure = Field(title="Width (mm)")
    depth_mm: Figure = Field(title="Depth (mm)")
    weight_kg: Figure = Field(title="Weight, empty (kg)")
    static_load_kg: Figure = Field(title="Load it carries (kg)")


class Circuit(Part):
    kind: Literal["circuit"] = "circuit"
    volts: Count
    phases: Annotated[int, whole(1, 3)]
    breaker_a: Count = Field(title="Breaker (A)")
    usable_kw: Figure = Field(title="Continuous load (kW)")
    plug: Name


class Pdu(PricedPart):
    kind: Literal["pdu"] = "pdu"
    circuit: Sku = Field(title="Circuit SKU")
    rated_kw: Figure = Field(title="Rating (kW)")
    c13_outlets: CountOrNone = Field(title="C13 outlets")
    c19_outlets: CountOrNone = Field(title="C19 outlets")

    def outlets(self, outlet: Outlet) -> int:
        return self.c13_outlets if outlet == "C13" else self.c19_outlets


class Whip(PricedPart):
    kind: Literal["whip"] = "whip"
    circuit: Sku = Field(title="Circuit SKU")
    length_m: Figure = Field(title="Length (m)")


class Cord(PricedPart):
    kind: Literal["cord"] = "cord"
    inlet: Inlet = Field(title="Inlet that it fits")
    length_m: Figure = Field(title="Length (m)")


class RearDoor(PricedPart):
    kind: Literal["rear_door"] = "rear_door"
    capacity_kw: Figure = Field(title="Heat it removes (kW)")


class Cdu(Racked):
    """A coolant distribution unit, which pumps the racks' loop and passes its heat on."""

    kind: Literal["cdu"] = "cdu"
    placement: Literal["rack", "row"] = Field(
        title="Stands in the", description="One in the row takes a rack's place, and has its own supply"
    )
    height_ru: Height = Field(4, title="Height, in a rack (U)")
    needs_water: Flag = Field(True, title="Needs facility water", description="Off for liquid-to-air")
    capacity_kw: Figure = Field(title="Heat it removes (kW)")
    flow_lpm: Figure = Field(title="Coolant flow (l/min)")
    racks_served: Count = Field(1, title="Most racks it serves")
    busbar_part_number: Name | None = Field(
        None, title="Part number of its busbar version", description="For a rack-scale system"
    )
    power_w: Figure = Field(title="Power (W)")


class Manifold(PricedPart):
    kind: Literal["manifold"] = "manifold"
    servers: Count = Field(title="Servers it serves")
    weight_kg: Figure = Field(title="Weight (kg)")
