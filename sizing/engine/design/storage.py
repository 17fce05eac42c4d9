"""The shared storage of a design."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.common.records import record
from sizing.engine.request.requirement import Protection

StorageBound = Literal["protection", "read", "write", "capacity"]


@record
class Checkpoints:
    write_s: Annotated[float, Field(description="On the tier as built")]
    interval_min: float
    lost_fraction: Annotated[float, Field(description="GPU time lost to writing them")]
    best_interval_min: float


@record
class Tier:
    """A tier that the customer supplies has its demand only: no nodes."""

    read_gb_s: Annotated[float, Field(description="Demand")]
    write_gb_s: Annotated[float, Field(description="Demand")]
    checkpoint_gb: float
    needed_tb: float
    protection: Protection
    description: str
    quoted: bool = True
    nodes: int = 0
    node: str | None = None
    drive: str | None = None
    drive_tb: float | None = None
    raw_tb: float = 0.0
    plannable_tb: float = 0.0
    built_read_gb_s: float = 0.0
    built_write_gb_s: float = 0.0
    bound_by: StorageBound | None = None
    checkpoints: Checkpoints | None = None
    layout: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
