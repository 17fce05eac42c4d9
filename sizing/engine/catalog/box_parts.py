"""The parts of a desk-side box."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.catalog.parts import Count, CountOrNone, DimmType, Figure, Part, PricedPart
from sizing.engine.values import real


class Chassis(PricedPart):
    kind: Literal["chassis"] = "chassis"
    max_gpus: Count = Field(title="Most GPUs")
    expansion_slots: Count
    drive_bays: CountOrNone = Field(title="Hard drive bays")


class Board(PricedPart):
    """A motherboard with its CPU."""

    kind: Literal["board"] = "board"
    dimm_type: DimmType = Field(title="DIMM type")
    cpu_cores: Count = Field(title="CPU cores")
    cpu_tdp_w: Figure = Field(title="CPU power (W)")
    pcie_lanes: Count = Field(title="Usable PCIe lanes")
    x16_slots: Count = Field(title="PCIe 5 x16 slots")
    max_gpus: Count = Field(title="Most GPUs")
    dimm_slots: Count = Field(title="DIMM slots")
    max_ram_gb: Figure = Field(title="Most RAM (GB)")
    memory_channels: Count
    m2_slots: Count = Field(title="M.2 slots")


class Cooler(PricedPart):
    kind: Literal["cooler"] = "cooler"
    max_cpu_w: Figure = Field(title="Most CPU power (W)")


class PowerSupply(PricedPart):
    kind: Literal["power_supply"] = "power_supply"
    output_w: Figure = Field(title="Output (W)")
    min_input_v: Count = Field(title="Lowest input (V)")
    efficiency: Annotated[float, real(0.5, 1)]


class WallCircuit(Part):
    kind: Literal["wall_circuit"] = "wall_circuit"
    volts: Count
    breaker_a: Count = Field(title="Breaker (A)")
    continuous_w: Figure = Field(title="Continuous load (W)")


BoxPart = Chassis | Board | Cooler | PowerSupply | WallCircuit
