"""A network of MLAG pairs: the front-end, or the storage network."""

from collections.abc import Sequence

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.ports import Port, port_of, speaks
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.networks.clos import (
    BILL_GROUPS,
    PREFIXES,
    TITLES,
    Core,
    Leaves,
    Tier,
    add_core,
    explain_core,
    plan_core,
    switches_from,
)
from sizing.engine.cluster.networks.kits import Need, fitting_kits
from sizing.engine.cluster.networks.pairs import Hosts, PairRun, has_uplink_bank, plan_pairs, with_breakouts
from sizing.engine.common.exact import divide_up
from sizing.engine.common.words import count, number
from sizing.engine.design.inventory import Bank, End
from sizing.engine.design.networks import Attached, Network, NetworkName, Shape

_SHAPES: dict[Shape, str] = {
    "one_switch": "One switch, with one link to each server.",
    "mlag_pair": "One MLAG pair, with every server on both switches.",
    "mlag_square": "Two MLAG pairs joined in a square, with every server on both switches of a pair.",
}


def add_mlag(
    assembly: Assembly,
    name: NetworkName,
    hosts: Sequence[Hosts],
    horizon: Network | None,
    reach_m: float,
    *,
    has_oob: bool,
) -> Network:
    """`reach_m` is the furthest that a host may be from its leaves."""
    c, first_wiring = assembly.conventions, len(assembly.wirings)
    leaf = assembly.catalog.switch(horizon.switch) if horizon else _leaf(assembly, name, hosts)
    bank: Bank = "uplink" if has_uplink_bank(leaf, c) else "port"
    gbps = leaf.uplink_gbps if bank == "uplink" and leaf.uplink_gbps else leaf.port_gbps
    hosts = with_breakouts(hosts, leaf, assembly.catalog, reach_m)
    for each in hosts:
        if each.devices and each.fanout > 1 and each.may_split and not each.fills_racks:
            assembly.together[each.devices] = min(each.fanout, each.hosts)
    kept_free = c.customer_ports if name == "frontend" and bank == "port" else 0

    runs: list[PairRun]
    shape: Shape
    if (
        assembly.requirement.growth.is_proof_of_concept
        and sum(each.cages for each in hosts) + kept_free <= leaf.ports
    ):
        shape, runs, sides = "one_switch", [PairRun(1, leaf.ports)], 1
        message = f"The {TITLES[name]} is one switch: if it fails, no server can be reached over it."
        assembly.trace.warn("single_point_of_failure", message, "Add a second switch before production use.")
    else:
        hosts = [Hosts(None, "", divide_up(kept_free, 2), gbps), *hosts]
        (shape, runs), sides = plan_pairs(hosts, leaf, c, all_storage=name == "storage"), 2
    pairs = sum(run.pairs for run in runs)
    assembly.add(
        f"{PREFIXES[name]}-leaf", f"{TITLES[name]} leaves", "leaf", leaf, BILL_GROUPS[name], pairs * sides
    )
    _attach(assembly, name, hosts, runs, sides)
    if sides == 2:
        assembly.together[f"{PREFIXES[name]}-leaf"] = 2  # for the peer link
        _join_pairs(assembly, name, pairs, gbps, bank, square=shape == "mlag_square", has_oob=has_oob)

    core, spine, uplinks, core_links = Core(), None, 0, 0
    if shape == "leaf_spine":
        leaves = [Leaves(2 * run.pairs, run.uplinks) for run in runs]
        spine, core = _spines(assembly, leaves, assembly.port(f"{PREFIXES[name]}-leaf", bank), horizon)
        uplinks, core_links = add_core(assembly, name, leaves, core, Tier(spine, gbps), bank)
    attached = tuple(
        Attached(h.label, h.hosts // h.per_device, h.hosts * min(sides, h.sides), h.gbps)
        for h in hosts
        if h.devices
    )
    network = Network(
        switch=leaf.sku,
        spine_switch=spine.sku if spine else None,
        shape=shape,
        description=_describe(assembly, name, shape, pairs, hosts),
        leaves=pairs * sides,
        spines=core.spines,
        super_spines=core.super_spines,
        pods=core.pods,
        hosts=attached,
        host_links=sum(each.links for each in attached),
        uplinks=uplinks,
        core_links=core_links,
        uplink_gbps=gbps if sides == 2 else None,
        ports_used=sum(_switch_ports(wiring) for wiring in assembly.wirings[first_wiring:]),
        ports_available=pairs * sides * (leaf.ports + leaf.uplink_ports)
        + (core.spines + core.super_spines) * (spine.ports if spine else 0),
    )
    if assembly.trace.explains:
        _explain(assembly, name, network, hosts, runs)
        if spine:
            ahead = "As many as the horizon needs" if horizon and horizon.spines == core.spines else ""
            explain_core(assembly, name, core, Tier(spine, gbps), uplinks, ahead)
    return network


def _leaf(assembly: Assembly, name: NetworkName, hosts: Sequence[Hosts]) -> Switch:
    """The pinned one, or the cheapest."""
    fastest = max(each.gbps for each in hosts)
    if name == "frontend" and (pinned := assembly.pinned("frontend_switch", Switch)):
        if not speaks(pinned, "ethernet"):
            raise PinError(pinned, "is for InfiniBand, and the front-end is Ethernet")
        if pinned.port_gbps < fastest:
            fault = f"has {pinned.port_gbps}G ports, and the servers have {fastest}G"
            raise PinError(pinned, fault)
        for each in hosts:
            if each.port and not each.reach_m(assembly.catalog, pinned):
                raise PinError(pinned, f"has no cable on sale to the {each.label}")
        return pinned
    if not (leaves := switches_from(assembly.catalog, fastest)):
        raise CatalogGapError(f"a switch with {fastest}G ports")
    cabled = (
        leaf for leaf in leaves if all(each.reach_m(assembly.catalog, leaf) for each in hosts if each.port)
    )
    # If none can be cabled, the gap will name the ports of the cheapest.
    return next(cabled, leaves[0])


def _spines(
    assembly: Assembly, leaves: list[Leaves], uplink: Port, horizon: Network | None
) -> tuple[Switch, Core]:
    if horizon and horizon.spine_switch:
        spine = assembly.catalog.switch(horizon.spine_switch)
        return spine, plan_core(leaves, spine.ports) if horizon.pods else Core(horizon.spines)
    models = _spine_models(assembly.catalog, uplink)
    for model in models:
        # A super-spine needs a port for every pod.
        if (core := plan_core(leaves, model.ports)).pods <= model.ports:
            return model, core
    largest = max(models, key=lambda model: model.ports)
    return largest, plan_core(leaves, largest.ports)


@once_per_catalog
def _spine_models(catalog: Catalog, uplink: Port) -> list[Switch]:
    """Those that can be cabled to it, if any can."""
    if not (models := switches_from(catalog, uplink.gbps)):
        raise CatalogGapError(f"a switch with {uplink.gbps}G ports")
    return [
        each for each in models if fitting_kits(catalog, Need(uplink, port_of(each), uplink.gbps))
    ] or models


def _attach(
    assembly: Assembly, name: NetworkName, hosts: Sequence[Hosts], runs: Sequence[PairRun], sides: int
) -> None:
    """Hosts take the leaves' ports in order, each the same port on both leaves of its pair."""
    start, leaves = 0, f"{PREFIXES[name]}-leaf"
    for each in hosts:
        first_cage, first_leaf, fanout = 0, 0, each.fanout
        for run in runs:
            end_cage = first_cage + run.pairs * run.host_ports
            low, high = max(start, first_cage), min(start + each.cages, end_cage)
            if each.devices and low < high:
                first_host = (low - start) * fanout
                links = min(each.hosts - first_host, (high - low) * fanout)
                lower = End(each.devices, each.bank, *divmod(first_host, each.per_device), each.per_device)
                shift, every = (low - first_cage) * fanout, run.host_ports * fanout
                for side in range(min(sides, each.sides)):
                    upper = End(leaves, "port", first_leaf + side, shift, every, sides)
                    assembly.wirings.append(
                        Wiring(
                            name,
                            "host",
                            links,
                            each.gbps,
                            lower,
                            upper,
                            "host_to_leaf",
                            fanout,
                            each.may_split,
                        )
                    )
            first_cage, first_leaf = end_cage, first_leaf + run.pairs * sides
        start += each.cages


def _join_pairs(
    assembly: Assembly, name: NetworkName, pairs: int, gbps: int, bank: Bank, *, square: bool, has_oob: bool
) -> None:
    leaves, peer_ports = f"{PREFIXES[name]}-leaf", assembly.conventions.peer_ports
    left, right = (End(devices=leaves, bank=bank, first=side, every=peer_ports, step=2) for side in (0, 1))
    assembly.wirings.append(Wiring(name, "peer", pairs * peer_ports, gbps, left, right, "in_rack"))
    if not has_oob:
        left, right = (End(devices=leaves, bank="mgmt", first=side, step=2) for side in (0, 1))
        assembly.wirings.append(Wiring(name, "heartbeat", pairs, 1, left, right, "in_rack"))
    if square:
        first, second = (
            End(devices=leaves, bank=bank, every=2),
            End(devices=leaves, bank=bank, first=2, cycle=2),
        )
        assembly.wirings.append(Wiring(name, "square", 4, gbps, first, second, "leaf_to_spine"))


def _switch_ports(wiring: Wiring) -> int:
    if wiring.role == "heartbeat":
        return 0
    return divide_up(wiring.count, wiring.fanout) if wiring.role == "host" else 2 * wiring.count


def _ratio(value: float) -> str:
    return "4:3" if round(value * 3, 1) == 4 else f"{number(value)}:1"


def _describe(assembly: Assembly, name: NetworkName, shape: Shape, pairs: int, hosts: Sequence[Hosts]) -> str:
    c, carries_storage = assembly.conventions, any(each.is_storage for each in hosts) or name == "storage"
    sentence = _SHAPES.get(shape)
    if not sentence:
        ratio = _ratio(c.storage_oversubscription if name == "storage" else c.frontend_oversubscription)
        if carries_storage and name == "frontend":
            ratio += f" ({_ratio(c.storage_oversubscription)} on leaves with storage)"
        sentence = f"{count(pairs, 'MLAG pair')} under spines, oversubscribed at most {ratio}."
    return sentence + (" It carries storage traffic, with PFC and ECN on." if carries_storage else "")


def _explain(
    assembly: Assembly, name: NetworkName, network: Network, hosts: Sequence[Hosts], runs: Sequence[PairRun]
) -> None:
    key, title, step = f"networks.{name}.", TITLES[name].capitalize(), assembly.trace.step
    rule = (
        "One for each server"
        if network.shape == "one_switch"
        else "Two for each server, one to each leaf of its pair"
    )
    step(
        key + "host_links",
        f"{title} host links",
        rule,
        {"Servers": sum(h.devices for h in network.hosts)},
        network.host_links,
    )
    ports: dict[str, object] = {
        f"Ports for {each.label or 'the customer’s uplink'}"
        + (f" ({each.fanout} to a port)" if each.fanout > 1 else ""): each.cages
        for each in hosts
        if each.hosts
    }
    ports["Host ports a leaf"] = " and ".join(str(run.host_ports) for run in runs)
    rule = (
        "One switch holds them all"
        if network.shape == "one_switch"
        else "The fewest pairs whose host ports hold one side of every server, x 2"
    )
    step(key + "leaves", f"{title} leaves", rule, ports, network.leaves)
    if network.uplinks:
        inputs = {
            f"{2 * run.pairs:,} leaves of {run.host_ports} host ports": f"{run.uplinks} each" for run in runs
        }
        step(
            key + "uplinks",
            f"{title} uplinks",
            "Enough for a full leaf at its oversubscription",
            inputs,
            network.uplinks,
        )
