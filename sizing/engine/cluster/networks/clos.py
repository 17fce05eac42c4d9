"""Spines and super-spines above any leaves. Every switched network is built with this."""

from collections.abc import Sequence
from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.ports import Protocol, speaks
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.common.exact import divide_up
from sizing.engine.common.records import lazy, record
from sizing.engine.design.inventory import Bank, BillGroup, End, LinkRole
from sizing.engine.design.networks import NetworkName

BILL_GROUPS: dict[NetworkName, BillGroup] = {
    "gpu_fabric": "gpu_fabric",
    "frontend": "frontend",
    "storage": "storage_network",
    "oob": "management",
}
PREFIXES: dict[NetworkName, str] = {
    "gpu_fabric": "fabric",
    "frontend": "front",
    "storage": "stor",
    "oob": "oob",
}
TITLES: dict[NetworkName, str] = {
    "gpu_fabric": "fabric",
    "frontend": "front-end",
    "storage": "storage network",
    "oob": "out-of-band",
}


class Leaves(NamedTuple):
    """A run of leaves with the same number of uplinks each."""

    switches: int
    uplinks: int


class Core(NamedTuple):
    spines: int = 0
    super_spines: int = 0
    pods: int = 0


@once_per_catalog
def switches_from(catalog: Catalog, gbps: int, protocol: Protocol = "ethernet") -> list[Switch]:
    """Those that may be chosen unasked, and whose ports run at this speed or faster, cheapest first."""
    offered = (each for each in catalog.best_buys(Switch) if not each.only_when_pinned)
    return [each for each in offered if each.port_gbps >= gbps and speaks(each, protocol)]


def plan_core(runs: Sequence[Leaves], spine_ports: int) -> Core:
    """Two tiers while a spine has a port for every leaf; beyond that, pods of half as many leaves.

    >>> plan_core([Leaves(8, 32)], 64), plan_core([Leaves(128, 32)], 64)
    (Core(spines=4, super_spines=0, pods=0), Core(spines=128, super_spines=64, pods=4))
    """
    if sum(run.switches for run in runs) <= spine_ports:
        return Core(max(2, divide_up(sum(run.switches * run.uplinks for run in runs), spine_ports)))
    pods = [divide_up(run.switches, spine_ports // 2) for run in runs]
    # Each leaf has one link to each spine of its pod, and half of a spine's ports face up.
    spines = sum(count * run.uplinks for count, run in zip(pods, runs, strict=True))
    return Core(spines, divide_up(spines, 2), sum(pods))


@record
class Tier:
    """The switch of the upper tiers, as its links see it."""

    switch: Switch
    gbps: int
    per_cage: int = 1
    planes: int = 1

    @lazy
    def ports(self) -> int:
        return self.switch.ports // self.switch.ports_per_cage * self.per_cage


def add_core(
    assembly: Assembly,
    network: NetworkName,
    runs: Sequence[Leaves],
    core: Core,
    tier: Tier,
    bank: Bank = "port",
) -> tuple[int, int]:
    """`runs` and `core` are one plane's. Returns all the links from leaf to spine, and from there up."""
    prefix = PREFIXES[network]
    leaves, spines, supers = f"{prefix}-leaf", f"{prefix}-spine", f"{prefix}-super"
    group, half, planes, title = BILL_GROUPS[network], tier.ports // 2, tier.planes, TITLES[network]
    assembly.add(spines, f"{title} spines", "spine", tier.switch, group, planes * core.spines)
    assembly.add(
        supers, f"{title} super-spines", "super_spine", tier.switch, group, planes * core.super_spines
    )

    def wire(role: LinkRole, links: int, lower: End, upper: End) -> None:
        for plane in range(planes):
            ends = _in_plane(lower, plane, tier), _in_plane(upper, plane, tier)
            assembly.wirings.append(Wiring(network, role, links, tier.gbps, *ends, "leaf_to_spine"))

    first_leaf = uplinks = spines_in_use = 0
    for run in runs:
        lower = End(devices=leaves, bank=bank, first=first_leaf, every=run.uplinks)
        if core.pods:
            upper = End(
                devices=spines, bank="port", first=spines_in_use, cycle=run.uplinks, block=run.uplinks * half
            )
            spines_in_use += divide_up(run.switches, half) * run.uplinks
        else:
            upper = End(devices=spines, bank="port", shift=uplinks, cycle=core.spines)
        wire("uplink", run.switches * run.uplinks, lower, upper)
        first_leaf += run.switches
        uplinks += run.switches * run.uplinks
    if spines_in_use:
        lower = End(devices=spines, bank="port", every=half)
        wire("core", spines_in_use * half, lower, End(devices=supers, bank="port", cycle=core.super_spines))
    return planes * uplinks, planes * spines_in_use * half


def _in_plane(end: End, plane: int, tier: Tier) -> End:
    """A group's switches take the planes in turn, so that each plane grows without renumbering the other."""
    if tier.planes == tier.per_cage == 1:
        return end
    first = end.first * tier.planes + plane
    return End(
        end.devices, end.bank, first, end.shift, end.every, tier.planes, end.cycle, end.block, tier.per_cage
    )


def explain_core(
    assembly: Assembly, network: NetworkName, core: Core, spine: Tier, uplinks: int, note: str = ""
) -> None:
    """`core` and `uplinks` are of all planes. `note` replaces the usual rule for the spines."""
    key, title = f"networks.{network}.", TITLES[network].capitalize()
    if core.pods:
        rule = f"Pods of {spine.ports // 2} leaves, each with a spine for every uplink of a leaf"
        inputs = {"Pods": core.pods}
        halves = "Half as many as the spines, whose ports face half up and half down"
        assembly.trace.step(
            key + "super_spines", f"{title} super-spines", halves, {"Spines": core.spines}, core.super_spines
        )
    else:
        rule, inputs = (
            "Uplinks / ports a spine, rounded up, and at least 2",
            {"Uplinks": uplinks, "Ports a spine": spine.ports},
        )
    assembly.trace.step(key + "spines", f"{title} spines", note or rule, inputs, core.spines)
