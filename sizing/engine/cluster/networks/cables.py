"""Each link's length, and the parts that carry it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.networks.clos import BILL_GROUPS
from sizing.engine.cluster.networks.kits import Kit, Need, join
from sizing.engine.common.exact import divide_up
from sizing.engine.common.records import record
from sizing.engine.design.inventory import BillGroup, Fitting, LinkGroup
from sizing.engine.design.places import U_M, Places, Stack
from sizing.engine.design.site import Racks


@record
class Reach:
    """Those of a wiring's links that need a cable this long."""

    length_m: float
    links: int
    in_rack: bool = False
    racks: tuple[int, int] | None = None  # on a floor plan, where one such run starts and ends


def need_of(assembly: Assembly, wiring: Wiring) -> Need:
    lower, upper, twins = wiring.lower, wiring.upper, wiring.has_twin_ports
    is_fabric = wiring.network == "gpu_fabric"
    # Dense nodes spread over many racks, so a fabric is planned on copper only when that is asked for.
    copper = not is_fabric or (assembly.requirement.options.copper and not twins)
    return Need(
        assembly.port(lower.devices, lower.bank),
        assembly.port(upper.devices, upper.bank),
        wiring.gbps,
        wiring.fanout * upper.per_cage,
        lower.per_cage,
        assembly.fabric_protocol if is_fabric else "ethernet",
        to_server=wiring.role == "host",
        may_split=wiring.may_split and not twins,
        fabric=is_fabric,
        copper=copper,
    )


def reaches(wiring: Wiring, places: Places, c: Conventions) -> list[Reach]:
    """Those inside a rack first, then the shortest first. Links that share a port go by their longest."""
    if wiring.run in ("in_rack", "to_rack_top"):
        length_m = c.in_rack_m if wiring.run == "in_rack" else max(c.in_rack_m, c.in_rack_far_m)
        return [Reach(length_m, wiring.count, in_rack=True)]
    shared, found, outside = places.together(wiring.lower.devices, wiring.upper.devices), [], wiring.count
    if shared and (inside := _links_inside(wiring, shared)):
        found, outside = [Reach(_inside_m(shared, c), inside, in_rack=True)], outside - inside
    if outside and places.floor:
        return found + _measured(wiring, places)
    # Without a floor plan, each kind of run has a convention of its name.
    return [*found, Reach(getattr(c, f"{wiring.run}_m"), outside)] if outside else found


def _links_inside(wiring: Wiring, shared: Sequence[tuple[Stack, Stack]]) -> int:
    """Only the few racks that hold devices of both ends are looked into, whatever the cluster's size."""
    inside, fanout = 0, wiring.fanout
    for lower, upper in shared:
        if lower.is_all and upper.is_all:
            return wiring.count
        for rack in range(lower.kind.count):
            links = wiring.lower.run_at(lower.in_rack(rack), wiring.count)
            if fanout > 1:  # a port counts only if all its links are here
                stop = links.stop if links.stop == wiring.count else links.stop // fanout * fanout
                links = range(divide_up(links.start, fanout) * fanout, stop)
            inside += wiring.upper.count_at(upper.in_rack(rack), links)
    return inside


def _inside_m(shared: Sequence[tuple[Stack, Stack]], c: Conventions) -> float:
    apart_u = max([max(one.top_u - other.low_u, other.top_u - one.low_u) for one, other in shared])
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
    catalog: Catalog, need: Need, found: Sequence[Reach], *, one_module: bool
) -> list[tuple[Kit, Reach]]:
    """Runs between racks that take the same parts go together, as the longest of them."""
    kitted: list[tuple[Kit, Reach]] = []
    # Any two links may share a twin-port module, so all take the one that the longest run needs.
    longest = None
    if one_module and len(found) > 1:
        longest = join(catalog, need, max(reach.length_m for reach in found))
    for reach in found:
        if not (kit := join(catalog, need, reach.length_m, longest)):
            raise CatalogGapError(need.described(found[-1].length_m))
        if kitted and kitted[-1][0] is kit and not kitted[-1][1].in_rack:
            kitted[-1] = kit, replace(reach, links=reach.links + kitted[-1][1].links)
        else:
            kitted.append((kit, reach))
    return kitted


@lru_cache(maxsize=1024)
def _fittings(sku: str, group: BillGroup, quantity: int = 1) -> tuple[Fitting, ...]:
    return (Fitting(sku=sku, quantity=quantity, group=group),)


def all_link_groups(assembly: Assembly, wirings: Iterable[Wiring], racks: Racks) -> tuple[LinkGroup, ...]:
    """For each wiring, a group for each set of parts that its lengths call for."""
    places, groups, before = Places(racks, assembly.devices.values()), [], None
    for wiring in wirings:
        twins, billed = wiring.has_twin_ports, BILL_GROUPS[wiring.network]
        # A pair of leaves shares a rack, so without a floor plan a host's links to both are alike.
        if not (before and wiring.lower is before.lower and wiring.role == "host") or places.floor:
            need = need_of(assembly, wiring)
            found = reaches(wiring, places, assembly.conventions)
            kitted = _kitted(assembly.catalog, need, found, one_module=twins)
        modules = (wiring.upper.cages(wiring.count), wiring.lower.cages(wiring.count)) if twins else None
        for kit, reach in kitted:
            groups.append(
                LinkGroup(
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
                    length_m=float(reach.length_m),
                    in_rack=reach.in_rack,
                    longest_between=reach.racks,
                    fanout=wiring.fanout,
                    legs=kit.legs,
                    per_port=_fittings(kit.upper.sku, billed) if kit.upper else (),
                    per_cable=_fittings(kit.cable.sku, billed, kit.strands),
                    per_link=_fittings(kit.lower.sku, billed) if kit.lower else (),
                    twin_modules=(0, 0) if twins and reach is not kitted[-1][1] else modules,
                    checked=kit.checked,
                    quoted=assembly.is_quoted(billed),
                )
            )
        before = wiring
    return tuple(groups)
