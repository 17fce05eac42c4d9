"""The inventory of one cluster while its stages add to it."""

from dataclasses import dataclass, field
from typing import Any, Literal, cast

from sizing.engine.catalog.builds import Build, builds_of
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import FabricManager, Switch
from sizing.engine.catalog.parts import Appliance, Dimm, Host, Part
from sizing.engine.catalog.ports import MANAGEMENT_PORT, Port, Protocol
from sizing.engine.catalog.rack_parts import OUTLET_FOR, Cdu, Outlet
from sizing.engine.catalog.snapshot import Catalog, Kind
from sizing.engine.cluster.fittings import cords, listed_port, standard_fittings
from sizing.engine.common.exact import divide_up
from sizing.engine.common.records import record
from sizing.engine.design.inventory import Bank, BillGroup, DeviceGroup, DeviceRole, End, Fitting, LinkRole
from sizing.engine.design.networks import NetworkName
from sizing.engine.design.trace import Trace
from sizing.engine.request.overrides import PinName
from sizing.engine.request.requirement import Requirement

Run = Literal["in_rack", "to_rack_top", "host_to_leaf", "leaf_to_spine", "oob_uplink"]

Device = Host | Switch | Appliance | Cdu | FabricManager
_Figures = tuple[int, float, float, float, int, Outlet, int]


@record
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


@dataclass(slots=True)
class Assembly:
    requirement: Requirement
    catalog: Catalog
    trace: Trace
    devices: dict[str, DeviceGroup] = field(default_factory=dict)
    wirings: list[Wiring] = field(default_factory=list)
    made_parts: dict[str, Dimm | Appliance] = field(default_factory=dict)
    ports: dict[tuple[str, Bank], Port] = field(default_factory=dict)  # see `port`
    appliance_ports: dict[str, int] = field(default_factory=dict)  # how many each device of a group has
    fabric_protocol: Protocol = "ethernet"
    together: dict[str, int] = field(default_factory=dict)  # so many devices of a group must share a rack
    conventions: Conventions = field(init=False)
    build: Build = field(init=False)

    def __post_init__(self) -> None:
        self.conventions = self.catalog.sizing
        self.build = builds_of(self.catalog)[self.requirement.options.build]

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
        part: Device,
        group: BillGroup,
        count: int,
        *fittings: Fitting,
        on_busbar: bool = False,
    ) -> None:
        """`label` is a plural, as it would stand inside a sentence. GPU servers get cards and cords last."""
        if not count:
            return
        if (sku := part.sku) in self.made_parts:
            figures, standard = _figures(part), cords(self.catalog, part, group)
        elif role == "gpu_node" or on_busbar:
            figures, standard = _figures(part), ()
        else:
            figures, standard = _as_listed(self.catalog, sku, group)
        self.devices[name] = DeviceGroup(
            name,
            label,
            role,
            sku,
            group,
            count,
            *figures,
            fittings + standard,
            self.is_quoted(group),
            on_busbar=on_busbar,
        )

    def amend(self, name: str, **fields: Any) -> None:
        """A group is changed in place, since nothing else has it until the inventory is made."""
        for key, value in fields.items():
            setattr(self.devices[name], key, value)

    def fit(self, name: str, *fittings: Fitting) -> None:
        """Add parts to every device of a group."""
        self.amend(name, fittings=self.devices[name].fittings + fittings)

    def fit_gpu_servers(self) -> None:
        """With their cards and cords, once it is known which networks they join."""
        on_fabric = {wiring.lower.devices for wiring in self.wirings if wiring.lower.bank == "fabric"}
        for group in self.with_role("gpu_node"):
            fabric = self.fabric_protocol if group.id in on_fabric else None
            self.fit(group.id, *standard_fittings(self.catalog, group.sku, group.group, fabric))

    def port(self, name: str, bank: Bank) -> Port:
        """One of a bank, on each device of a group: the catalog's, unless a stage has set another."""
        if bank == "mgmt":
            return MANAGEMENT_PORT
        if not (port := self.ports.get((name, bank))):
            port = listed_port(self.catalog, self.devices[name].sku, bank, self.fabric_protocol)
            self.ports[name, bank] = port
        return port

    def with_role(self, *roles: DeviceRole) -> list[DeviceGroup]:
        return [devices for devices in self.devices.values() if devices.role in roles]


def _figures(part: Device) -> _Figures:
    """The fields of a `DeviceGroup` from its height to its cords."""
    if isinstance(part, Host):
        kw, typical_kw, mgmt_ports = part.provisioned_kw, part.typical_kw, part.oob_ports
    else:
        kw, typical_kw, mgmt_ports = part.power_w / 1000, part.power_w / 1000, 1
    cords_a_feed = divide_up(part.psu_count, 2) * part.inlets_per_psu
    return (
        part.height_ru,
        kw,
        typical_kw,
        part.weight_kg,
        mgmt_ports,
        OUTLET_FOR[part.psu_inlet],
        cords_a_feed,
    )


@once_per_catalog
def _as_listed(catalog: Catalog, sku: str, group: BillGroup) -> tuple[_Figures, tuple[Fitting, ...]]:
    return _figures(cast(Device, catalog.by_sku[sku])), standard_fittings(catalog, sku, group, None)
