"""Network cards, switches, and the modules and cables between them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sizing.engine.catalog.parts import UNCHECKED, Count, CountOrNone, Figure, Gbps, PricedPart, Racked, Watts
from sizing.engine.values import Flag, Name, refuse, whole

Fibre = Literal["multimode", "single-mode"]
Protocols = Literal["ethernet", "infiniband", "both"]

_CAGES = "OSFP (finned), OSFP flat-top, QSFP-DD, QSFP112, QSFP56, QSFP28, SFP28 or RJ45"
_FIBRE_ENDS = "MPO-12 APC, MPO-12 UPC or LC"


class Caged(PricedPart):
    """A card or a switch: something with cages for plugs."""

    cage_lanes: Annotated[int, whole(1, 16)] | None = Field(
        None, title="Lanes in a cage", description=UNCHECKED
    )
    lane_gbps: Gbps | None = Field(None, title="Fastest lane (Gb/s)", description=UNCHECKED)
    slowest_lane_gbps: Gbps | None = Field(
        None, title="Slowest lane (Gb/s)", description="Empty if its lanes have one speed"
    )
    protocols: Protocols = "ethernet"


class Nic(Caged):
    kind: Literal["nic"] = "nic"
    ports: Count
    port_gbps: Gbps = Field(title="Port speed (Gb/s)")
    cage: Name | None = Field(None, description=_CAGES)
    power_w: Watts = Field(title="Power (W)")


class Switch(Caged, Racked):
    kind: Literal["switch"] = "switch"
    ports: Annotated[int, whole(16, 1024)] = Field(multiple_of=4)
    port_gbps: Gbps = Field(title="Port speed (Gb/s)")
    cage: Name = Field(description=_CAGES)
    ports_per_cage: Annotated[int, whole(1, 2)] = Field(
        1, title="Ports in a cage", description="2 on InfiniBand switches, which take twin-port modules"
    )
    logical_ports: Count | None = Field(None, title="Most links, with breakouts")
    uplink_ports: CountOrNone = Field(0, title="Separate uplink ports")
    uplink_gbps: Gbps | None = Field(None, title="Uplink speed (Gb/s)")
    uplink_cage: Name | None = None
    power_w: Figure = Field(title="Power with optics (W)")
    only_when_pinned: Flag = Field(False, description="Never chosen unasked, whatever its price")

    @model_validator(mode="after")
    def _uplinks_have_a_speed(self) -> Self:
        if self.uplink_ports and not self.uplink_gbps:
            raise refuse("uplink_gbps", "A switch with separate uplink ports needs their speed")
        return self


class FabricManager(Racked):
    """Offered beside an InfiniBand fabric, outside the total."""

    kind: Literal["fabric_manager"] = "fabric_manager"
    power_w: Figure = Field(title="Power (W)")


class LinkPart(PricedPart):
    """A module or a cable. One whose fit can't be checked is used only where no other will do."""

    lane_gbps: Gbps | None = Field(
        None, title="Electrical lane (Gb/s)", description=f"{UNCHECKED}. Plain fibre has none"
    )
    protocols: Protocols = "ethernet"
    withdrawn: Flag = Field(False, title="Withdrawn by its maker", description="It is a last choice")
    or_compatible: Flag = Field(
        False,
        title="Priced as a third party's equivalent",
        description="The bill says “or compatible” after the part number",
    )


class Optic(LinkPart):
    kind: Literal["optic"] = "optic"
    speed_gbps: Gbps = Field(title="Speed (Gb/s)")
    cage: Name = Field(description=_CAGES)
    side: Literal["any", "switch", "server"] = Field(
        "any", title="Fits", description="Read only where its fit can't be checked"
    )
    signal: Name | None = Field(
        None, description="Of one optical port, such as 400G-SR4. Both ends must agree"
    )
    fibre: Fibre
    connector: Literal["mpo", "lc"]
    fibre_end: Name | None = Field(None, title="Fibre that it takes", description=_FIBRE_ENDS)
    fibres: Annotated[int, whole(1, 4)] = Field(1, title="Optical ports", description="2 for a twin port")
    lanes: Count = Field(title="Optical lanes", description="Over all its optical ports")
    splits: Flag = Field(False, title="Works at either end of a 1:2 splitter")
    reach_m: Figure = Field(title="Reach (m)")
    power_w: Watts = Field(title="Power (W)")


class Cable(LinkPart):
    kind: Literal["cable"] = "cable"
    medium: Literal["dac", "acc", "aec", "aoc", "cat6", "multimode", "single-mode"]
    length_m: Figure = Field(title="Length (m)")
    speed_gbps: Gbps | None = Field(None, title="Speed (Gb/s)", description="Empty for plain fibre")
    connector: Literal["mpo", "lc"] | None = Field(None, description="For plain fibre")
    fanout: Annotated[int, whole(1, 16)] = Field(1, description="Ends on the far side: over 1 on a breakout")
    end_a: Name | None = Field(
        None, title="Near end", description=f"A breakout's single end. {_CAGES}; on fibre, {_FIBRE_ENDS}"
    )
    end_b: Name | None = Field(None, title="Far end", description="Each leg of a breakout")
