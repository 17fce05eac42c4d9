"""Each link's length, and the parts that carry it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.networks.clos import BILL_GROUPS
from sizing.engine.cluster.networks.kits import Kit, Need, join
from sizing.engine.design.inventory import BillGroup, Fitting, LinkGroup
from sizing.engine.design.places import U_M, Places, Stack


class Reach(NamedTuple):
    """Those of a wiring's links that need a cable this long."""

    length_m: float
    links: int
    in_rack: bool = False
    racks: tuple[int, int] | None = None  # on a floor plan, where one such run starts and ends


def need_of(assembly: Assembly, wiring: Wiring) -> Need:
    is_fabric = wiring.network == "gpu_fabric"
    return Need(
        assembly.port(wiring.lower.devices, wiring.lower.bank),
        assembly.port(wiring.upper.devices, wiring.upper.bank),
        wiring.gbps,
        wiring.fanout * wiring.upper.per_cage,
        wiring.lower.per_cage,
        assembly.fabric_protocol if is_fabric else "ethernet",
        to_server=wiring.role == "host",
        may_split=wiring.may_split and not wiring.has_twin_ports,
        fabric=is_fabric,
        # Dense nodes spread over many racks, so a fabric is planned on copper only when that is asked for.
        copper=not is_fabric or (assembly.requirement.options.copper and not wiring.has_twin_ports),
    )


def reaches(wiring: Wiring, places: Places, c: Conventions) -> list[Reach]:
    """Those inside a rack first, then the shortest first. Links that share a port go by their longest."""
    if wiring.run in ("in_rack", "to_rack_top"):
        length_m = c.in_rack_m if wiring.run == "in_rack" else max(c.in_rack_m, c.in_rack_far_m)
        return [Reach(length_m, wiring.count, in_rack=True)]
    uppers = {stack.kind.first: stack for stack in places.stacks[wiring.upper.devices]}
    shared = [
        (lower, uppers[lower.kind.first])
        for lower in places.stacks[wiring.lower.devices]
        if lower.kind.first in uppers
    ]
    planned_m = {
        "host_to_leaf": c.host_to_leaf_m,
        "leaf_to_spine": c.leaf_to_spine_m,
        "oob_uplink": c.oob_uplink_m,
    }[wiring.run]
    inside = _links_inside(wiring, shared) if shared else 0
    found = [Reach(_inside_m(shared, c), inside, in_rack=True)] if inside else []
    if inside == wiring.count:
        return found
    return found + (_measured(wiring, places) if places.floor else [Reach(planned_m, wiring.count - inside)])


def _links_inside(wiring: Wiring, shared: Sequence[tuple[Stack, Stack]]) -> int:
    """Only the few racks that hold devices of both ends are looked into, whatever the cluster's size."""
    ports: Counter[int] = Counter()
    for lower, upper in shared:
        for rack in range(lower.kind.count):
            here = upper.in_rack(rack)
            ports.update(
                link // wiring.fanout
                for device in lower.in_rack(rack)
                for link in wiring.lower.links_at(device, wiring.count)
                if wiring.upper.device(link) in here
            )
    whole = wiring.fanout
    return sum(links for port, links in ports.items() if links in (whole, wiring.count - port * whole))


def _inside_m(shared: Sequence[tuple[Stack, Stack]], c: Conventions) -> float:
    apart_u = max(max(one.top_u - other.low_u, other.top_u - one.low_u) for one, other in shared)
    is_near = (apart_u * U_M + c.dressing_m) * c.cable_slack <= c.in_rack_m
    return c.in_rack_m if is_near else max(c.in_rack_m, c.in_rack_far_m)


def _measured(wiring: Wiring, places: Places) -> list[Reach]:
    lower_spots, upper_spots = places.spots(wiring.lower.devices), places.spots(wiring.upper.devices)
    lowers = [lower_spots[wiring.lower.device(link)] for link in range(wiring.count)]
    links: Counter[float] = Counter()
    racks = {}
    for first in range(0, wiring.count, wiring.fanout):
        sharing, upper = lowers[first : first + wiring.fanout], upper_spots[wiring.upper.device(first)]
        if run_m := places.run_m(sharing, upper):
            links[run_m] += len(sharing)
            racks[run_m] = sharing[0].rack, upper.rack
    return [Reach(run_m, links[run_m], racks=racks[run_m]) for run_m in sorted(links)]


def _kitted(
    assembly: Assembly, need: Need, found: Sequence[Reach], *, one_module: bool
) -> list[tuple[Kit, Reach]]:
    """Runs between racks that take the same parts go together, as the longest of them."""
    kitted: list[tuple[Kit, Reach]] = []
    # Any two links may share a twin-port module, so all take the one that the longest run needs.
    longest = join(assembly.catalog, need, max(reach.length_m for reach in found)) if one_module else None
    for reach in found:
        if not (kit := join(assembly.catalog, need, reach.length_m, like=longest)):
            raise CatalogGapError(need.described(found[-1].length_m))
        if kitted and kitted[-1][0] is kit and not kitted[-1][1].in_rack:
            kitted[-1] = kit, reach._replace(links=reach.links + kitted[-1][1].links)
        else:
            kitted.append((kit, reach))
    return kitted


@lru_cache(maxsize=1024)
def _fittings(sku: str | None, group: BillGroup, quantity: int = 1) -> tuple[Fitting, ...]:
    return (Fitting(sku=sku, quantity=quantity, group=group),) if sku else ()


def link_groups(assembly: Assembly, wiring: Wiring, places: Places) -> Iterator[LinkGroup]:
    """One for each set of parts that the wiring's lengths call for."""
    need, group = need_of(assembly, wiring), BILL_GROUPS[wiring.network]
    twins = wiring.has_twin_ports
    kitted = _kitted(assembly, need, reaches(wiring, places, assembly.conventions), one_module=twins)
    modules = (wiring.upper.cages(wiring.count), wiring.lower.cages(wiring.count)) if twins else None
    for kit, reach in kitted:
        yield LinkGroup(
            network=wiring.network,
            role=wiring.role,
            count=reach.links,
            among=wiring.count,
            gbps=wiring.gbps,
            protocol=need.protocol,
            lower=wiring.lower,
            upper=wiring.upper,
            lower_cage=need.lower.cage,
            upper_cage=need.upper.cage,
            medium=kit.cable.medium,
            length_m=reach.length_m,
            in_rack=reach.in_rack,
            longest_between=reach.racks,
            fanout=wiring.fanout,
            legs=kit.legs,
            per_port=_fittings(kit.upper and kit.upper.sku, group),
            per_cable=_fittings(kit.cable.sku, group, kit.strands),
            per_link=_fittings(kit.lower and kit.lower.sku, group),
            twin_modules=(0, 0) if twins and reach is not kitted[-1][1] else modules,
            checked=kit.checked,
            quoted=assembly.is_quoted(group),
        )
