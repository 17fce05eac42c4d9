"""What every part has, and the servers with their GPUs, memory and drives.

Fields are flat, here and in the other kinds' modules, so that each is one form field and one column.
"""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sizing.engine.values import Flag, Frozen, Money, Name, Note, real, refuse, whole

Sku = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._+-]*$", max_length=64)]
Gbps = Annotated[int, whole(1, 12_800)]
Count = Annotated[int, whole(1, 4096)]
CountOrNone = Annotated[int, whole(0, 4096)]
Figure = Annotated[float, real(0.01, 1_000_000)]
Watts = Annotated[float, real(0, 100_000)]
Height = Annotated[int, whole(1, 40)]
DimmType = Literal["rdimm", "udimm"]
Inlet = Literal["C14", "C16", "C20", "C22"]
DriveForm = Literal["U.2", "E1.S", "E3.S", "3.5-inch"]
UNCHECKED = "While it is empty, fit can't be checked"


class Part(Frozen):
    sku: Sku = Field(title="SKU")
    name: Name
    manufacturer: Name | None = Field(None, title="Maker", description="Empty for a generic part")
    model: Name | None = Field(None, title="Maker's model")
    part_number: Name | None = Field(
        None, title="Maker's part number", description="A supplier's price list can name the part by it"
    )
    price: Money | None = Field(None, title="List price (USD)")
    price_date: date | None = None
    lead_time_weeks: Annotated[int, whole(0, 260)] | None = Field(None, title="Lead time (weeks)")
    estimated: tuple[Name, ...] = Field(
        (), max_length=64, description="The fields that are estimates and not a vendor's figures"
    )
    retired: Flag = False
    notes: Note = ""


class PricedPart(Part):
    price: Money = Field(title="List price (USD)")


class Gpu(Part):
    """A card. Servers are priced with theirs; only a desk-side box buys cards one by one."""

    kind: Literal["gpu"] = "gpu"
    interconnect: Literal["nvlink", "infinity_fabric", "pcie"]
    link_domain_gpus: Annotated[int, whole(1, 1024)] = Field(
        8, title="GPUs that its link joins", description="4 with bridges, 8 in a server, 72 in a rack"
    )
    software_stack: Literal["cuda", "rocm"] = Field("cuda", title="Its maker's software")
    memory_gb: Figure = Field(title="Memory (GB, as labelled)")
    visible_memory_gib: Figure | None = Field(None, title="Memory that software sees (GiB)")
    memory_bandwidth_gb_s: Figure = Field(title="Memory bandwidth (GB/s)")
    bf16_tflops: Figure = Field(title="Dense BF16 (TFLOPS)")
    fp8_tflops: Figure | None = Field(None, title="Dense FP8 (TFLOPS)")
    fp4_tflops: Figure | None = Field(None, title="Dense FP4 (TFLOPS)")
    link_gb_s: Figure = Field(title="Link to other GPUs (GB/s each way)")
    tdp_w: Figure = Field(title="Power (W)")
    slot_width: Count | None = Field(None, title="Width (slots)")
    fp64: Flag = Field(False, title="Fast at double precision")
    consumer: Flag = Field(False, title="Consumer card", description="Its driver licence limits its use")
    licence_included: Flag = Field(False, title="Comes with its maker's software licence")
    workstation: Flag = Field(False, title="Offered in desk-side boxes")
    for_sale: Flag = Field(True, description="Off for cards kept only to check predictions against")
    cloud_on_demand_usd_h: Money | None = Field(None, title="Cloud, on demand (USD a GPU-hour)")
    cloud_long_term_usd_h: Money | None = Field(None, title="Cloud, long term (USD a GPU-hour)")
    cloud_price_date: date | None = Field(None, title="Date of the on-demand price")
    cloud_long_term_date: date | None = Field(None, title="Date of the long-term price")


class Racked(PricedPart):
    height_ru: Height = Field(title="Height (U)")
    weight_kg: Figure = Field(title="Weight (kg)")
    psu_count: Annotated[int, whole(1, 64)] = Field(2, title="Power supplies")
    psu_inlet: Inlet = Field("C14", title="Power inlet")
    inlets_per_psu: Annotated[int, whole(1, 4)] = Field(1, title="Inlets on each supply")


class Host(Racked):
    """A server with two front-end ports, one for each leaf of a pair."""

    provisioned_kw: Figure = Field(title="Power to provision (kW)")
    typical_kw: Figure = Field(title="Typical power (kW)")
    cpu_cores: Count = Field(title="CPU cores")
    ram_gb: Annotated[int, whole(1, 1_000_000)] = Field(title="RAM (GB)")
    port_gbps: Gbps = Field(title="Front-end port speed (Gb/s)")
    frontend_nic: Sku | None = Field(None, title="Front-end card", description=UNCHECKED)
    frontend_nic_included: Flag = Field(False, title="Its price includes the front-end card")
    oob_ports: Annotated[int, whole(1, 8)] = Field(1, title="Management ports to cable")
    drive_form: DriveForm | None = Field(None, title="Drives that its bays take")
    chassis_part_number: Name | None = Field(
        None,
        title="Chassis's part number",
        description="For a server that is configured to order. A supplier's price list is not matched on it",
    )


class GpuServer(Host):
    kind: Literal["gpu_server"] = "gpu_server"
    gpu: Sku = Field(title="GPU SKU")
    gpu_count: Annotated[int, whole(1, 8)] = Field(8, title="GPUs", description="1, 2, 4 or 8")
    fabric_port_gbps: Gbps | None = Field(
        None,
        title="Fabric port speed (Gb/s)",
        description="One port a GPU; empty where no work spans servers",
    )
    fabric_nic: Sku | None = Field(None, title="Fabric card", description=UNCHECKED)
    fabric_nic_included: Flag = Field(False, title="Its price includes the fabric cards")
    cpu_model: Name = Field(title="CPU model")
    cpu_count: Count = Field(title="CPUs")
    dimm_slots: Annotated[int, whole(2, 256)] = Field(title="DIMM slots")
    nvme_bays: Count = Field(title="NVMe bays")
    nvme_count: Count = Field(title="NVMe drives fitted")
    nvme_drive_tb: Figure = Field(title="NVMe drive size (TB)")
    psu_count: Count = Field(title="Power supplies")
    psu_inlet: Inlet = Field("C20", title="Power inlet")
    psu_w: Figure = Field(title="Power supply rating (W)")
    psu_needed: Count | None = Field(
        None, title="Supplies that carry it at full speed", description="4, where its maker says 4+2"
    )
    also_needs: Name | None = Field(
        None, title="Other software that it needs", description="Beyond what its maker's GPUs always do"
    )
    liquid_share: Annotated[float, real(0, 1)] = Field(
        0, title="Share of its heat that goes to coolant", description="0 for an air-cooled server"
    )
    max_coolant_c: Annotated[float, real(5, 70)] | None = Field(None, title="Warmest coolant it takes (°C)")
    only_when_pinned: Flag = Field(False, description="Listed as an alternative, never recommended unasked")
    in_standard_build: Flag = Field(
        True,
        title="In the standard build",
        description="Off keeps an 8-GPU server for the lean and resilient builds, as smaller ones always are",
    )

    @model_validator(mode="after")
    def _groups_fill_it(self) -> Self:
        if self.gpu_count.bit_count() != 1:
            raise refuse("gpu_count", "A server holds 1, 2, 4 or 8 GPUs")
        return self


class RackSystem(GpuServer):
    """Sold as a whole rack, whose GPUs one link joins. Each of its trays counts as a server.

    Price, height, weight, power and supplies are the rack's. GPUs, CPUs, RAM, drives and ports are a tray's.
    """

    kind: Literal["rack_system"] = "rack_system"  # type: ignore[assignment]
    height_ru: Annotated[int, whole(12, 60)] = Field(title="Height of the cabinet (U)")
    gpu_count: Annotated[int, whole(1, 8)] = Field(4, title="GPUs in a tray", description="1, 2, 4 or 8")
    cpu_count: Count = Field(title="CPUs in a tray")
    cpu_cores: Count = Field(title="CPU cores in a tray")
    ram_gb: Annotated[int, whole(1, 1_000_000)] = Field(title="RAM in a tray (GB)")
    dimm_slots: Annotated[int, whole(0, 256)] = Field(0, title="DIMM slots in a tray")
    nvme_bays: Count = Field(title="NVMe bays in a tray")
    nvme_count: Count = Field(title="NVMe drives in a tray")
    oob_ports: Annotated[int, whole(1, 8)] = Field(1, title="Management ports of a tray")
    trays: Annotated[int, whole(2, 40)] = Field(title="Compute trays", description="1U each")
    link_trays: Annotated[int, whole(0, 40)] = Field(title="Trays of link switches", description="1U each")
    power_shelves: Annotated[int, whole(2, 16)] = Field(
        multiple_of=2, description="1U each, with a circuit each; half are on each feed"
    )
    coolant_lpm: Figure | None = Field(None, title="Coolant flow (l/min)")
    width_mm: Figure = Field(title="Width (mm)")
    depth_mm: Figure = Field(title="Depth (mm)")

    @model_validator(mode="after")
    def _trays_fit(self) -> Self:
        if self.filled_ru > self.height_ru:
            raise refuse("height_ru", f"Its trays and power shelves take {self.filled_ru} U")
        return self

    @property
    def filled_ru(self) -> int:
        return self.trays + self.link_trays + self.power_shelves

    @property
    def shelf_kw(self) -> float:
        return self.psu_count * self.psu_w / 1000 / self.power_shelves

    def tray(self) -> Self:
        """With a tray's share of the rack's price, weight and power."""
        shares = ("price", "weight_kg", "provisioned_kw", "typical_kw")
        return self.model_copy(update={"height_ru": 1} | {n: getattr(self, n) / self.trays for n in shares})


class CpuNode(Host):
    """Bought only as a request's `equipment`."""

    kind: Literal["cpu_node"] = "cpu_node"


class Appliance(Racked):
    """Equipment that a request describes. No catalog holds one."""

    kind: Literal["appliance"] = "appliance"
    power_w: Figure


class ManagementNode(Host):
    kind: Literal["management_node"] = "management_node"


class StorageNode(Host):
    """Priced without its data drives."""

    kind: Literal["storage_node"] = "storage_node"
    media: Literal["nvme", "hdd"]
    drive_count: Annotated[int, whole(3, 512)] = Field(title="Drive bays")
    db_nvme_count: CountOrNone = Field(0, title="NVMe DB/WAL drives included")
    read_ec_gb_s: Figure = Field(title="Read, erasure coded (GB/s)")
    write_ec_gb_s: Figure = Field(title="Write, erasure coded (GB/s)")
    read_replica3_gb_s: Figure = Field(title="Read, three copies (GB/s)")
    write_replica3_gb_s: Figure = Field(title="Write, three copies (GB/s)")

    def rates_gb_s(self, protection: str) -> tuple[float, float]:
        """Its read and write."""
        if protection == "replica3":
            return self.read_replica3_gb_s, self.write_replica3_gb_s
        return self.read_ec_gb_s, self.write_ec_gb_s


class Dimm(PricedPart):
    kind: Literal["dimm"] = "dimm"
    dimm_type: DimmType = Field(title="DIMM type")
    capacity_gb: Count = Field(title="Capacity (GB)")


class Drive(PricedPart):
    kind: Literal["drive"] = "drive"
    media: Literal["nvme", "hdd", "m2"]
    capacity_tb: Figure = Field(title="Capacity (TB)")
    form: DriveForm | None = Field(None, title="Form factor", description=UNCHECKED)

    def fits(self, host: Host) -> bool:
        """Bays whose form isn't stated are taken to be the commonest."""
        return self.form in (None, host.drive_form or ("3.5-inch" if self.media == "hdd" else "U.2"))
