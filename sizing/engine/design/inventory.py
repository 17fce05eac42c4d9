"""Groups of devices and of links. The bill, racks, drawings and cable schedule are all read from these."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from sizing.engine.catalog.ports import Protocol
from sizing.engine.catalog.rack_parts import Outlet
from sizing.engine.common.exact import divide_up
from sizing.engine.design.networks import NetworkName
from sizing.engine.request.requirement import Extra
from sizing.engine.values import Frozen

BillGroup = Literal[
    "compute",
    "gpu_fabric",
    "frontend",
    "storage_network",
    "storage",
    "management",
    "equipment",
    "cooling",
    "racks",
    Extra,
]
DeviceRole = Literal[
    "gpu_node",
    "management",
    "storage",
    "leaf",
    "spine",
    "super_spine",
    "oob",
    "equipment",
    "cdu",
    "link_tray",
    "power_shelf",
]
LinkRole = Literal["host", "peer", "heartbeat", "square", "uplink", "core"]
Bank = Literal["port", "uplink", "fabric", "frontend", "storage", "mgmt"]
# Links can end on the racks' PDUs, which are counted by `RackType` and are no group of devices.
PDUS = "pdu"


class Fitting(Frozen):
    """A part that goes with each device, or with each cable."""

    sku: str
    quantity: int
    group: BillGroup
    included: bool = Field(False, description="Its device's price covers it")
    standard: bool = Field(False, description="A device that is already owned is taken to have it")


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
    mgmt_ports: int = 1
    outlet: Outlet = "C13"
    cords_a_feed: int = 1
    fittings: tuple[Fitting, ...] = ()
    quoted: bool = True
    owned: int = Field(0, description="The first so many are the customer's, and are not billed")
    sold_in: int = Field(1, description="So many make one of its `sku`: the trays of a rack-scale system")
    on_busbar: bool = Field(False, description="It has no cords: a rack-scale system powers it")

    @property
    def bought(self) -> int:
        """How many of its `sku` are paid for."""
        return (self.count - self.owned) // self.sold_in * self.quoted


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
    per_cage: int = Field(1, description="Links that share a twin-port module, each on a fibre of its own")

    def cages(self, links: int) -> int:
        """How many so many links take, at an end that has no `shift`.

        >>> End(devices="leaf", bank="port", cycle=8, block=256, per_cage=2).cages(256 + 3 * 8)
        144
        """
        full, rest = divmod(links, self.block or links if self.cycle else self.every)

        def in_run(dealt: int) -> int:
            each, more = divmod(dealt, devices := self.cycle or 1)
            return more * divide_up(each + 1, self.per_cage) + (devices - more) * divide_up(
                each, self.per_cage
            )

        return full * in_run((links - rest) // full if full else 0) + in_run(rest)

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

    def links_at(self, device: int, links: int) -> Iterator[int]:
        """The inverse of `device`: which of so many links land on one.

        >>> list(End(devices="leaf", bank="port", cycle=2, block=6).links_at(device=3, links=12))
        [7, 9, 11]
        """
        index, between = divmod(device - self.first, self.step)
        if between or index < 0:
            return
        low, high, runs = 0, links, range(index, index + 1)
        if self.cycle:
            block, index = divmod(index, self.cycle)
            size = self.block or links
            low, high = block * size, min(links, (block + 1) * size)
            first = (low + self.shift) // self.every
            last = (high + self.shift) // self.every
            runs = range(first + (index - first) % self.cycle, last + 1, self.cycle)
        for run in runs:
            start = run * self.every - self.shift
            yield from range(max(start, low), min(start + self.every, high))


class LinkGroup(Frozen):
    """Links with the same parts. Each run of `fanout` links shares one port at `upper`.

    Where links between the same ends need cables of several lengths, there is a group for each: those
    inside a rack first, then the shortest first.
    """

    network: NetworkName
    role: LinkRole
    count: int
    among: int | None = Field(None, description="The links between these ends, of every length")
    gbps: int
    protocol: Protocol = "ethernet"
    lower: End
    upper: End
    lower_cage: str | None = None
    upper_cage: str | None = None
    medium: str
    length_m: float = Field(description="The longest run that the cable must cover")
    in_rack: bool = False
    longest_between: tuple[int, int] | None = Field(None, description="That run's racks, on a floor plan")
    fanout: int = 1
    legs: int | None = Field(None, description="The links that one cable can carry; `fanout` if null")
    per_port: tuple[Fitting, ...] = Field((), description="The module at `upper`, which its links share")
    per_cable: tuple[Fitting, ...]
    per_link: tuple[Fitting, ...] = Field((), description="The module at `lower`")
    twin_modules: tuple[int, int] | None = Field(
        None,
        description="At `upper` and at `lower`, where an end has `per_cage` links. The group with the "
        "longest cables counts them for every length",
    )
    checked: bool = Field(False, description="Every plug is known to fit its port")
    quoted: bool = True

    @property
    def numbered(self) -> int:
        """How many links its ends count."""
        return self.among or self.count

    @property
    def cables(self) -> int:
        (full, rest), legs = divmod(self.count, self.fanout), self.legs or self.fanout
        return full * divide_up(self.fanout, legs) + divide_up(rest, legs)

    @property
    def fittings(self) -> tuple[Fitting, ...]:
        return *self.per_port, *self.per_cable, *self.per_link

    def quantities(self) -> Iterator[tuple[Fitting, int]]:
        """How many of each part all its links take."""
        uppers, lowers = self.twin_modules or (divide_up(self.count, self.fanout), self.count)
        for fittings, times in (
            (self.per_port, uppers),
            (self.per_cable, self.cables),
            (self.per_link, lowers),
        ):
            for fitting in fittings:
                yield fitting, fitting.quantity * times


class Inventory(Frozen):
    devices: tuple[DeviceGroup, ...] = ()
    links: tuple[LinkGroup, ...] = ()
