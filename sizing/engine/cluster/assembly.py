"""The inventory of one cluster while its stages add to it."""

from dataclasses import dataclass, field
from typing import Literal

from sizing.engine.catalog.builds import Build, builds_of
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Dimm, Host, Switch
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.design.inventory import BillGroup, DeviceGroup, DeviceRole, End, Fitting, LinkRole
from sizing.engine.design.networks import NetworkName
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement

Run = Literal["in_rack", "host_to_leaf", "leaf_to_spine", "oob_uplink"]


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


@dataclass(slots=True)
class Assembly:
    requirement: Requirement
    catalog: Catalog
    trace: Trace
    devices: dict[str, DeviceGroup] = field(default_factory=dict)
    wirings: list[Wiring] = field(default_factory=list)
    made_parts: dict[str, Dimm] = field(default_factory=dict)

    @property
    def conventions(self) -> Conventions:
        return self.catalog.sizing

    @property
    def build(self) -> Build:
        return builds_of(self.catalog)[self.requirement.options.build]

    def is_quoted(self, group: BillGroup) -> bool:
        return group != "gpu_fabric" or self.requirement.options.fabric_supplied_by == "upstation"

    def add(
        self,
        name: str,
        label: str,
        role: DeviceRole,
        part: Host | Switch,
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
            fittings=fittings,
            quoted=self.is_quoted(group),
        )

    def fit(self, name: str, fitting: Fitting) -> None:
        """Add a part to every device of a group."""
        devices = self.devices[name]
        self.devices[name] = devices.model_copy(update={"fittings": (*devices.fittings, fitting)})

    def with_role(self, *roles: DeviceRole) -> list[DeviceGroup]:
        return [devices for devices in self.devices.values() if devices.role in roles]
