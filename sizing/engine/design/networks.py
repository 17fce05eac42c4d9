"""The networks of a design."""

from typing import Literal

from pydantic import Field

from sizing.engine.catalog.ports import Protocol
from sizing.engine.values import Frozen

NetworkName = Literal["gpu_fabric", "frontend", "storage", "oob"]
Shape = Literal["one_switch", "fat_tree", "rail_optimized", "mlag_pair", "mlag_square", "leaf_spine", "tree"]


class Attached(Frozen):
    label: str
    devices: int
    links: int
    gbps: int


class Network(Frozen):
    """In the out-of-band tree, the leaves are the racks' switches and the spines gather them."""

    switch: str = Field(description="The leaf's SKU")
    spine_switch: str | None = None
    shape: Shape
    description: str
    protocol: Protocol = "ethernet"
    planes: int = Field(1, description="Every count is of all planes. Switches take them in turn: A, B, A")
    leaves: int
    spines: int = 0
    super_spines: int = 0
    pods: int = Field(0, description="0 unless there are three tiers")
    hosts: tuple[Attached, ...]
    host_links: int
    uplinks: int = Field(0, description="Leaf to spine")
    core_links: int = Field(0, description="Spine to super-spine")
    uplink_gbps: int | None = None
    ports_used: int = Field(description="Over all its switches; a breakout uses one")
    ports_available: int = Field(description="All the ports of its switches, used or not")
    quoted: bool = Field(True, description="False when the customer supplies it")


class Networks(Frozen):
    gpu_fabric: Network | None = None
    frontend: Network | None = None
    storage: Network | None = None
    oob: Network | None = None
