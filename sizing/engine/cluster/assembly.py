"""The inventory of one cluster while its stages add to it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from sizing.engine.catalog.builds import Build, builds_of
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.network_parts import FabricManager, Switch
from sizing.engine.catalog.parts import Appliance, Dimm, Host, Part, Racked
from sizing.engine.catalog.ports import MANAGEMENT_PORT, Port, Protocol, port_of, uplink_of
from sizing.engine.catalog.rack_parts import OUTLET_FOR, Cdu
from sizing.engine.catalog.snapshot import Catalog, Kind
from sizing.engine.cluster.fittings import cords, nics_of, standard_fittings
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import Bank, BillGroup, DeviceGroup, DeviceRole, End, Fitting, LinkRole
from sizing.engine.design.networks import NetworkName
from sizing.engine.design.trace import Trace
from sizing.engine.request.overrides import PinName
from sizing.engine.request.requirement import Requirement

Run = Literal["in_rack", "to_rack_top", "host_to_leaf", "leaf_to_spine", "oob_uplink"]


@dataclass(frozen=True, slots=True)
class Wiring:
    """Links before their cable is chosen, which must wait until the racks are known."""

    network: NetworkName
    role: LinkRole
    count: int
    gbps: int
    lower: End
    upper: End
    run: Run
    fanout: int = 1
    may_split: bool = True  # whether the links of one port end in one rack, so that a breakout can carry them

    @property
    def has_twin_ports(self) -> bool:
        """Whether links share modules and yet go their own ways, which only fibre allows."""
        return self.lower.per_cage * self.upper.per_cage > 1


class Parts(NamedTuple):
    """All that an assembly holds at one moment, as a value."""

    devices: tuple[DeviceGroup, ...]
    wirings: tuple[Wiring, ...]
    made_parts: tuple[Dimm | Appliance, ...]
    storage_port: Port | None
    described_ports: tuple[tuple[str, tuple[Port, int]], ...]
    fabric_protocol: Protocol
    together: tuple[tuple[str, int], ...]


@dataclass(slots=True)
class Assembly:
    requirement: Requirement
    catalog: Catalog
    trace: Trace
    devices: dict[str, DeviceGroup] = field(default_factory=dict)
    wirings: list[Wiring] = field(default_factory=list)
    made_parts: dict[str, Dimm | Appliance] = field(default_factory=dict)
    storage_port: Port | None = None  # of the card that GPU servers get for a storage network
    described_ports: dict[str, tuple[Port, int]] = field(default_factory=dict)  # and how many, on appliances
    fabric_protocol: Protocol = "ethernet"
    together: dict[str, int] = field(default_factory=dict)  # so many devices of a group must share a rack

    @property
    def conventions(self) -> Conventions:
        return self.catalog.sizing

    @property
    def build(self) -> Build:
        return builds_of(self.catalog)[self.requirement.options.build]

    def parts(self) -> Parts:
        return Parts(
            tuple(self.devices.values()),
            tuple(self.wirings),
            tuple(self.made_parts.values()),
            self.storage_port,
            tuple(self.described_ports.items()),
            self.fabric_protocol,
            tuple(self.together.items()),
        )

    def take(self, parts: Parts) -> None:
        """In place of its own."""
        self.devices, self.wirings = {group.id: group for group in parts.devices}, list(parts.wirings)
        self.made_parts = {part.sku: part for part in parts.made_parts}
        self.storage_port, self.fabric_protocol = parts.storage_port, parts.fabric_protocol
        self.described_ports, self.together = dict(parts.described_ports), dict(parts.together)

    def part(self, sku: str) -> Part:
        return self.made_parts.get(sku) or self.catalog.by_sku[sku]

    def pinned(self, pin: PinName, kind: type[Kind]) -> Kind | None:
        part = self.catalog.by_sku.get(getattr(self.requirement.pins, pin))
        return part if isinstance(part, kind) else None

    def is_quoted(self, group: BillGroup) -> bool:
        return group != "gpu_fabric" or self.requirement.options.fabric_supplied_by == "upstation"

    def add(
        self,
        name: str,
        label: str,
        role: DeviceRole,
        part: Host | Switch | Appliance | Cdu | FabricManager,
        group: BillGroup,
        count: int,
        *fittings: Fitting,
    ) -> None:
        """`label` is a plural, as it would stand inside a sentence."""
        if not count:
            return
        kw = part.provisioned_kw if isinstance(part, Host) else part.power_w / 1000
        self.devices[name] = DeviceGroup(
            id=name,
            label=label,
            role=role,
            sku=part.sku,
            group=group,
            count=count,
            height_ru=part.height_ru,
            kw=kw,
            typical_kw=part.typical_kw if isinstance(part, Host) else kw,
            weight_kg=part.weight_kg,
            mgmt_ports=part.oob_ports if isinstance(part, Host) else 1,
            outlet=OUTLET_FOR[part.psu_inlet],
            cords_a_feed=divide_up(part.psu_count, 2) * part.inlets_per_psu,
            fittings=fittings,
            quoted=self.is_quoted(group),
        )

    def amend(self, name: str, **fields: object) -> None:
        self.devices[name] = self.devices[name].model_copy(update=fields)

    def fit(self, name: str, *fittings: Fitting) -> None:
        """Add parts to every device of a group."""
        self.amend(name, fittings=(*self.devices[name].fittings, *fittings))

    def fit_cards_and_cords(self) -> None:
        on_fabric = {wiring.lower.devices for wiring in self.wirings if wiring.lower.bank == "fabric"}
        for name, group in self.devices.items():
            if group.sku in self.made_parts:
                self.fit(name, *cords(self.catalog, cast(Racked, self.part(group.sku)), group.group))
            elif group.role == "gpu_node" or not group.on_busbar:
                fabric = self.fabric_protocol if name in on_fabric else None
                self.fit(name, *standard_fittings(self.catalog, group.sku, group.group, fabric))

    def port(self, name: str, bank: Bank) -> Port:
        """One of a bank, on each device of a group."""
        if bank == "mgmt":
            return MANAGEMENT_PORT
        group = self.devices[name]
        if bank in ("port", "uplink"):
            switch = self.catalog.switch(group.sku)
            return port_of(switch) if bank == "port" else uplink_of(switch)
        if bank == "storage" and group.role == "gpu_node":
            return cast(Port, self.storage_port)
        if bank == "fabric":
            return nics_of(self.catalog, group.sku, "fabric", self.fabric_protocol).port
        return (
            self.described_ports[name][0]
            if name in self.described_ports
            else nics_of(self.catalog, group.sku, "frontend").port
        )

    def with_role(self, *roles: DeviceRole) -> list[DeviceGroup]:
        return [devices for devices in self.devices.values() if devices.role in roles]
