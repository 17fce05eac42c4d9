"""The size request. None means "not said": the design lists the default that it took."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from sizing.engine.request.box import BoxAnswers, OwnershipAnswers
from sizing.engine.request.overrides import MAX_EQUIPMENT, MAX_OWNED, Equipment, Owned, Pins
from sizing.engine.request.workloads import GpuCount, ModelWork, Workload
from sizing.engine.values import (
    MAX_GPUS,
    WHOLE,
    BuildName,
    Flag,
    Frozen,
    Name,
    RequestError,
    real,
    refuse,
    whole,
)

MAX_NODES = 8192
MAX_WORKLOADS = 32
_GROWS_TOO_LARGE = f"The cluster can grow to {MAX_GPUS:,} GPUs at most"

Outlook = Literal["fixed", "proof_of_concept", "platform"]
Protection = Literal["erasure", "replica3", "nas", "raid"]
DataKind = Literal["text", "compressed_media", "uncompressed_vision", "unknown"]
RacksFrom = Literal["upstation", "customer", "colo"]
Extra = Literal["spares", "support", "installation", "licences", "fabric_manager"]
EXTRAS: tuple[Extra, ...] = get_args(Extra)
Terabytes = Annotated[float, real(0, 10_000_000)]


class Growth(Frozen):
    outlook: Outlook | None = None
    extra_gpus: GpuCount | None = None
    load_factor: Annotated[float, real(1, 1000)] | None = None
    months: Annotated[int, whole(1, 120), WHOLE] | None = None

    @model_validator(mode="after")
    def _platform_has_one_size(self) -> Self:
        if self.extra_gpus and self.load_factor:
            raise refuse("load_factor", "Give extra_gpus or load_factor, not both")
        sized = bool(self.extra_gpus or self.load_factor)
        if self.outlook == "platform" and not sized:
            raise refuse("extra_gpus", "A growing platform needs extra_gpus or load_factor")
        if sized and self.outlook not in (None, "platform"):
            raise refuse("outlook", "Only the outlook 'platform' grows")
        return self

    @property
    def is_proof_of_concept(self) -> bool:
        return self.outlook == "proof_of_concept"


class StorageAnswers(Frozen):
    dataset_tb: Terabytes | None = None
    growth_tb: Terabytes | None = None
    archive_tb: Terabytes | None = None
    data_kind: DataKind | None = None
    read_gb_s: Annotated[float, real(0, 100_000)] | None = None
    checkpoint_pause_s: Annotated[float, real(1, 86_400)] | None = None
    checkpoint_interval_min: Annotated[float, real(1, 10_080)] | None = None
    retained_checkpoints: Annotated[int, whole(1, 5), WHOLE] | None = None
    milestone_checkpoints: Annotated[int, whole(0, 100_000), WHOLE] | None = Field(
        None, description="Of each job, kept for good in the object tier"
    )
    model_versions: Annotated[int, whole(1, 1000), WHOLE] | None = None
    async_checkpoints: Flag = False
    protection: Protection | None = None
    supplied_by: Literal["upstation", "customer"] = "upstation"
    fast_tier: Flag | None = Field(None, description="Ask for a shared fast tier, or leave it out")
    parallel_file_system: Literal["standalone", "converged"] | None = Field(
        None, description="On storage nodes, or on the GPU nodes' own drives"
    )


class Site(Frozen):
    rack_kw: Annotated[float, real(0.5, 1000)] | None = None
    voltage: Literal[208, 400, 415] | None = None
    total_kw: Annotated[float, real(0.5, 1_000_000)] | None = Field(None, description="For the whole design")
    facility_water: Flag = Field(
        True, description="Whether the building can bring cooling water to the racks"
    )
    rack_positions: Annotated[int, whole(1, 100_000), WHOLE] | None = None
    floor_kg_m2: Annotated[float, real(10, 50_000)] | None = None
    racks_from: RacksFrom = "upstation"
    colo_years: Annotated[Literal[1, 3, 5], WHOLE] | None = None
    racks_per_row: Annotated[int, whole(1, 200), WHOLE] | None = Field(
        None, description="With this, a floor plan is drawn, and cable lengths are measured on it"
    )
    tray_height_m: Annotated[float, real(2, 8)] | None = None
    row_pitch_m: Annotated[float, real(1.5, 10)] | None = Field(
        None, description="A rack's depth and an aisle"
    )


class Options(Frozen):
    build: BuildName = Field("standard", description="It sets defaults, which any stated answer beats")
    redundant_fabric: Flag = False
    fat_tree: Flag = False
    even_spines: Flag = False
    fabric: Literal["ethernet", "infiniband"] | None = Field(
        None, description="Ethernet, unless an InfiniBand switch is pinned"
    )
    infiniband_required: Flag = Field(False, description="The same as a `fabric` of InfiniBand")
    planes: Annotated[Literal[1, 2], WHOLE] = Field(
        1, description="With 2, each half of an 800G Ethernet port goes to a fabric of its own"
    )
    gpu_fabric: Flag = True
    fabric_supplied_by: Literal["upstation", "customer"] = "upstation"
    spare_nodes: Annotated[int, whole(0, 256), WHOLE] | None = Field(
        None, description="In each pool. Unsaid, the build and the work decide"
    )
    management_nodes: Annotated[int, whole(1, 3), WHOLE] | None = None
    host_ram_ratio: Annotated[float, real(1, 2), Field(multiple_of=0.5)] | None = None
    local_nvme_tb: Annotated[float, real(1, 2000)] | None = Field(None, description="Wanted in each GPU node")
    copper: Flag = Field(False, description="Copper for the fabric links that it is known to reach")
    extras: tuple[Extra, ...] = Field((), max_length=len(EXTRAS), description="To put in the total")

    def flag(self, name: str, *, unsaid: bool) -> bool:
        """A flag whose default depends on the build."""
        return bool(getattr(self, name)) if name in self.model_fields_set else unsaid

    @property
    def has_fabric(self) -> bool:
        """Ours or the customer's."""
        return self.gpu_fabric or self.fabric_supplied_by == "customer"


class Requirement(Frozen):
    """Every field is optional, but there must be a workload, a count, a budget or owned servers."""

    workloads: tuple[Workload, ...] = Field((), max_length=MAX_WORKLOADS)
    sharing: Literal["dedicated", "time_shared"] = "dedicated"
    gpus: GpuCount | None = None
    nodes: Annotated[int, whole(1, MAX_NODES), WHOLE] | None = Field(
        None, description="Servers, of whichever size is chosen"
    )
    coupled: Flag | None = Field(None, description="With no workload: whether the GPUs must work as one")
    budget_usd: Annotated[float, real(1, 1e12)] | None = None
    platform: Name | None = None
    deployment: Literal["cluster", "workstation"] = "cluster"
    growth: Growth = Growth()
    storage: StorageAnswers = StorageAnswers()
    site: Site = Site()
    options: Options = Options()
    pins: Pins = Pins()
    owned: tuple[Owned, ...] = Field((), max_length=MAX_OWNED)
    equipment: tuple[Equipment, ...] = Field((), max_length=MAX_EQUIPMENT)
    box: BoxAnswers = BoxAnswers()
    ownership: OwnershipAnswers = OwnershipAnswers()

    @property
    def is_budget_alone(self) -> bool:
        return bool(self.budget_usd) and not (self.workloads or self.stated_gpus(1))

    def stated_gpus(self, server_gpus: int) -> int | None:
        """The stated count, on servers that hold this many GPUs."""
        if self.deployment == "workstation" and self.nodes == 1:
            # One node is the box itself, which says nothing of its cards.
            return None if self.workloads or self.budget_usd else 1
        return self.gpus or (self.nodes * server_gpus if self.nodes else None)

    def check_growth(self, server_gpus: int) -> None:
        """A count of nodes can be checked only once their size is known."""
        if (self.stated_gpus(server_gpus) or 0) + (self.growth.extra_gpus or 0) > MAX_GPUS:
            raise RequestError.at("growth.extra_gpus", _GROWS_TOO_LARGE)

    @model_validator(mode="after")
    def _is_answerable(self) -> Self:
        owned = self.owned and self.deployment == "cluster"
        if not (self.workloads or self.stated_gpus(1) or self.budget_usd or owned):
            raise refuse("workloads", "Give a workload, a GPU or node count, or a budget")
        if self.gpus and self.nodes:
            raise refuse("nodes", "Give gpus or nodes, not both")
        if (self.gpus or 0) + (self.growth.extra_gpus or 0) > MAX_GPUS:
            raise refuse("growth.extra_gpus", _GROWS_TOO_LARGE)
        for index, work in enumerate(self.workloads):
            measured = isinstance(work, ModelWork) and work.measured_tokens_per_s_per_gpu
            if measured and not (getattr(work, "measured_on", None) or self.platform or self.pins.server):
                raise refuse(f"workloads.{index}.measured_on", "Say which GPU this was measured on")
        return self
