"""Groups of devices and of links. The bill, racks, drawings and cable schedule are all read from these."""

from typing import Literal

from pydantic import Field

from sizing.engine.design.networks import NetworkName
from sizing.engine.values import Frozen

BillGroup = Literal["compute", "gpu_fabric", "frontend", "storage_network", "storage", "management", "racks"]
DeviceRole = Literal["gpu_node", "management", "storage", "leaf", "spine", "super_spine", "oob"]
LinkRole = Literal["host", "peer", "heartbeat", "square", "uplink", "core"]
Bank = Literal["port", "uplink", "fabric", "frontend", "storage", "mgmt"]


class Fitting(Frozen):
    """A part that goes with each device, or with each cable."""

    sku: str
    quantity: int
    group: BillGroup


class DeviceGroup(Frozen):
    """Identical devices, named `<id>-1`, `<id>-2` and so on. Height, power and weight are for one."""

    id: str
    label: str
    role: DeviceRole
    sku: str
    group: BillGroup
    count: int
    height_ru: int
    kw: float
    typical_kw: float
    weight_kg: float
    fittings: tuple[Fitting, ...] = ()
    quoted: bool = True


class End(Frozen):
    """Which device of a group each link lands on. Ports of a bank are taken in order."""

    devices: str
    bank: Bank
    first: int = 0
    shift: int = 0
    every: int = Field(1, description="Move to the next device after this many links")
    step: int = 1
    cycle: int | None = Field(None, description="Go round this many devices")
    block: int | None = Field(None, description="Move on to the next `cycle` devices after this many links")

    def device(self, link: int) -> int:
        """Both count from 0.

        >>> rails = End(devices="leaf", bank="port", cycle=8, block=256)
        >>> rails.device(9), rails.device(256 + 9)
        (1, 9)
        """
        index = (link + self.shift) // self.every
        if self.cycle:
            index = index % self.cycle + (link // self.block * self.cycle if self.block else 0)
        return self.first + index * self.step


class LinkGroup(Frozen):
    """Identical links. On a breakout, each run of `fanout` links shares one cable and one port at `upper`."""

    network: NetworkName
    role: LinkRole
    count: int
    gbps: int
    lower: End
    upper: End
    medium: str
    length_m: float = Field(description="The run that the cable must cover")
    fanout: int = 1
    per_cable: tuple[Fitting, ...]
    per_link: tuple[Fitting, ...] = Field((), description="A fibre breakout's transceivers at the hosts")
    quoted: bool = True

    @property
    def cables(self) -> int:
        return -(-self.count // self.fanout)


class Inventory(Frozen):
    devices: tuple[DeviceGroup, ...] = ()
    links: tuple[LinkGroup, ...] = ()
