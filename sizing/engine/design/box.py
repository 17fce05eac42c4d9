"""A desk-side box, and the offer of one beside a cluster."""

from decimal import Decimal

from pydantic import Field

from sizing.engine.design.advice import Headline
from sizing.engine.request.box import Oversize, Priority
from sizing.engine.request.patch import Patch
from sizing.engine.values import Frozen


class StorageNeed(Frozen):
    label: str
    tb: float
    hot: bool = Field(description="On NVMe; otherwise on hard drives")


class Way(Frozen):
    """One way to run a model that is larger than a card: its speed, or why it can't be done."""

    way: Oversize
    chosen: bool
    description: str
    cards: int | None = None
    offloaded_gb: float = 0
    ttft_ms: float | None = None
    itl_ms: float | None = None
    tokens_per_s: float | None = Field(None, description="Written or trained on, by all its cards")
    meets_limits: bool = False


class Oversized(Frozen):
    """A workload whose model does not fit one card."""

    label: str
    card: str
    needed_gb: float = Field(description="On one card, margin included")
    ways: tuple[Way, ...]


class Box(Frozen):
    """Parts are named by SKU; `Design.parts` has their entries."""

    name: str
    priority: Priority
    gpu: str
    cards: int
    vram_gb: float = Field(description="Of all the cards, as labelled")
    board: str
    lanes_used: int
    chassis: str
    cooler: str
    dimm: str
    dimms: int
    ram_gb: int
    ram_gb_s: float
    hot_drive: str
    hot_drives: int
    hot_tb: float
    cold_drive: str | None
    cold_drives: int
    cold_tb: float
    stored: tuple[StorageNeed, ...]
    power_supply: str
    load_w: int = Field(description="The parts' peak draw from the supply")
    psu_spare: float = Field(description="The share of the supply's rating that is left at that peak")
    wall_w: int
    circuit: str = Field(description="The wall circuit that it must be plugged into")
    heat_btu_h: int
    cooling: str
    advice: tuple[str, ...] = ()
    oversized: tuple[Oversized, ...] = ()


class BoxOffer(Frozen):
    """The box that would do a cluster's work, or the reason why there is none."""

    fits: bool
    reason: str | None = None
    name: str | None = None
    description: str | None = None
    total: Decimal | None = None
    headline: Headline | None = None
    caveats: tuple[str, ...] = ()
    only_needs_circuit: bool = Field(False, description="Its one caveat is that it needs a larger outlet")
    adopt: Patch | None = None
