"""Groups of devices and of links. The bill, racks, drawings and cable schedule are all read from these."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.catalog.ports import Protocol
from sizing.engine.catalog.rack_parts import Outlet
from sizing.engine.common.exact import divide_up
from sizing.engine.common.records import record
from sizing.engine.design.networks import NetworkName
from sizing.engine.request.requirement import Extra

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


@record
class Fitting:
    """A part that goes with each device, or with each cable."""

    sku: str
    quantity: int
    group: BillGroup
    included: Annotated[bool, Field(description="Its device's price covers it")] = False
    standard: Annotated[bool, Field(description="A device that is already owned is taken to have it")] = False


@record
class DeviceGroup:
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
    owned: Annotated[int, Field(description="The first so many are the customer's, and are not billed")] = 0
    sold_in: Annotated[
        int, Field(description="So many make one of its `sku`: the trays of a rack-scale system")
    ] = 1
    on_busbar: Annotated[bool, Field(description="It has no cords: a rack-scale system powers it")] = False

    @property
    def bought(self) -> int:
        """How many of its `sku` are paid for."""
        return (self.count - self.owned) // self.sold_in * self.quoted


@record
class End:
    """Which device of a group each link lands on. Ports of a bank are taken in order."""

    devices: str
    bank: Bank
    first: int = 0
    shift: int = 0
    every: Annotated[int, Field(description="Move to the next device after this many links")] = 1
    step: int = 1
    cycle: Annotated[int | None, Field(description="Go round this many devices")] = None
    block: Annotated[
        int | None, Field(description="Move on to the next `cycle` devices after this many links")
    ] = None
    per_cage: Annotated[
        int, Field(description="Links that share a twin-port module, each on a fibre of its own")
    ] = 1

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

    def run_at(self, devices: range, links: int) -> range:
        """Which of so many links land on these devices, at an end that has no `cycle`.

        >>> End(devices="gpu", bank="fabric", every=8).run_at(range(3, 6), links=40)
        range(24, 40)
        """
        low, high = self._turn(devices.start), self._turn(devices.stop)
        return range(max(0, low * self.every - self.shift), min(links, high * self.every - self.shift))

    def count_at(self, devices: range, links: range) -> int:
        """How many of these links land on these devices. A `cycle` moves on with every link.

        >>> End(devices="leaf", bank="port", cycle=2, block=6).count_at(range(1, 3), links=range(1, 12))
        6
        """
        if not (cycle := self.cycle):
            run = self.run_at(devices, links.stop)
            return max(0, run.stop - max(run.start, links.start))
        low, high, size = self._turn(devices.start), self._turn(devices.stop), self.block or links.stop
        landed = 0
        for block in range(low // cycle, divide_up(high, cycle)):
            start, stop = max(links.start, block * size), min(links.stop, (block + 1) * size)
            if start < stop:
                places = max(0, low - block * cycle), min(cycle, high - block * cycle)
                landed += _dealt(stop + self.shift, cycle, *places) - _dealt(
                    start + self.shift, cycle, *places
                )
        return landed

    def _turn(self, device: int) -> int:
        """How many of its devices come before this one."""
        return max(0, divide_up(device - self.first, self.step))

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


def _dealt(links: int, cycle: int, low: int, high: int) -> int:
    """Of so many links dealt round `cycle` devices, those that go to the devices from `low` up to `high`."""
    rounds, rest = divmod(links, cycle)
    return rounds * (high - low) + max(0, min(rest, high) - low)


@record(kw_only=True)
class LinkGroup:
    """Links with the same parts. Each run of `fanout` links shares one port at `upper`.

    Where links between the same ends need cables of several lengths, there is a group for each: those
    inside a rack first, then the shortest first.
    """

    network: NetworkName
    role: LinkRole
    count: int
    among: Annotated[int | None, Field(description="The links between these ends, of every length")] = None
    gbps: int
    protocol: Protocol = "ethernet"
    lower: End
    upper: End
    lower_cage: str | None = None
    upper_cage: str | None = None
    medium: str
    length_m: Annotated[float, Field(description="The longest run that the cable must cover")]
    in_rack: bool = False
    longest_between: Annotated[
        tuple[int, int] | None, Field(description="That run's racks, on a floor plan")
    ] = None
    fanout: int = 1
    legs: Annotated[int | None, Field(description="The links that one cable can carry; `fanout` if null")] = (
        None
    )
    per_port: Annotated[
        tuple[Fitting, ...], Field(description="The module at `upper`, which its links share")
    ] = ()
    per_cable: tuple[Fitting, ...]
    per_link: Annotated[tuple[Fitting, ...], Field(description="The module at `lower`")] = ()
    twin_modules: Annotated[
        tuple[int, int] | None,
        Field(
            description="At `upper` and at `lower`, where an end has `per_cage` links. The group with the "
            "longest cables counts them for every length"
        ),
    ] = None
    checked: Annotated[bool, Field(description="Every plug is known to fit its port")] = False
    quoted: bool = True

    @property
    def numbered(self) -> int:
        """How many links its ends count."""
        return self.among or self.count

    @property
    def cables(self) -> int:
        if self.fanout == 1:
            return self.count
        (full, rest), legs = divmod(self.count, self.fanout), self.legs or self.fanout
        return full * divide_up(self.fanout, legs) + divide_up(rest, legs)

    @property
    def fittings(self) -> tuple[Fitting, ...]:
        return *self.per_port, *self.per_cable, *self.per_link

    def quantities(self) -> list[tuple[Fitting, int]]:
        """How many of each part all its links take."""
        uppers, lowers = self.twin_modules or (divide_up(self.count, self.fanout), self.count)
        return [
            (fitting, fitting.quantity * times)
            for fittings, times in (
                (self.per_port, uppers),
                (self.per_cable, self.cables),
                (self.per_link, lowers),
            )
            for fitting in fittings
        ]


@record
class Inventory:
    devices: tuple[DeviceGroup, ...] = ()
    links: tuple[LinkGroup, ...] = ()
