"""The networks of a design."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.catalog.ports import Protocol
from sizing.engine.common.records import record

NetworkName = Literal["gpu_fabric", "frontend", "storage", "oob"]
Shape = Literal["one_switch", "fat_tree", "rail_optimized", "mlag_pair", "mlag_square", "leaf_spine", "tree"]


@record
class Attached:
    label: str
    devices: int
    links: int
    gbps: int


@record(kw_only=True)
class Network:
    """In the out-of-band tree, the leaves are the racks' switches and the spines gather them."""

    switch: Annotated[str, Field(description="The leaf's SKU")]
    spine_switch: str | None = None
    shape: Shape
    description: str
    protocol: Protocol = "ethernet"
    planes: Annotated[
        int, Field(description="Every count is of all planes. Switches take them in turn: A, B, A")
    ] = 1
    leaves: int
    spines: int = 0
    super_spines: int = 0
    pods: Annotated[int, Field(description="0 unless there are three tiers")] = 0
    hosts: tuple[Attached, ...]
    host_links: int
    uplinks: Annotated[int, Field(description="Leaf to spine")] = 0
    core_links: Annotated[int, Field(description="Spine to super-spine")] = 0
    uplink_gbps: int | None = None
    ports_used: Annotated[int, Field(description="Over all its switches; a breakout uses one")]
    ports_available: Annotated[int, Field(description="All the ports of its switches, used or not")]
    quoted: Annotated[bool, Field(description="False when the customer supplies it")] = True


@record
class Networks:
    gpu_fabric: Network | None = None
    frontend: Network | None = None
    storage: Network | None = None
    oob: Network | None = None
