"""Spines and super-spines above any leaves. Every switched network is built with this."""

from collections.abc import Sequence
from typing import NamedTuple

from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.ports import speaks
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import Bank, BillGroup, End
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


def switches_from(gbps: int, catalog: Catalog) -> list[Switch]:
    """The Ethernet switches whose ports run at this speed or faster, cheapest first."""
    return [each for each in catalog.best_buys(Switch) if each.port_gbps >= gbps and speaks(each, "ethernet")]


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


def add_core(
    assembly: Assembly,
    network: NetworkName,
    runs: Sequence[Leaves],
    core: Core,
    spine: Switch,
    gbps: int,
    bank: Bank = "port",
) -> tuple[int, int]:
    """Returns the links from leaf to spine, and from spine to super-spine."""
    leaves, spines, supers = (f"{PREFIXES[network]}-{tier}" for tier in ("leaf", "spine", "super"))
    group, half = BILL_GROUPS[network], spine.ports // 2
    assembly.add(spines, f"{TITLES[network]} spines", "spine", spine, group, core.spines)
    assembly.add(supers, f"{TITLES[network]} super-spines", "super_spine", spine, group, core.super_spines)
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
        assembly.wirings.append(
            Wiring(network, "uplink", run.switches * run.uplinks, gbps, lower, upper, "leaf_to_spine")
        )
        first_leaf += run.switches
        uplinks += run.switches * run.uplinks
    if spines_in_use:
        lower = End(devices=spines, bank="port", every=half)
        upper = End(devices=supers, bank="port", cycle=core.super_spines)
        assembly.wirings.append(
            Wiring(network, "core", spines_in_use * half, gbps, lower, upper, "leaf_to_spine")
        )
    return uplinks, spines_in_use * half


def explain_core(
    assembly: Assembly, network: NetworkName, core: Core, spine: Switch, uplinks: int, note: str = ""
) -> None:
    """`note` replaces the usual rule for the spines."""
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
