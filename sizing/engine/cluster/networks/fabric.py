"""The GPU fabric: dedicated, non-blocking, one port a GPU."""

from collections.abc import Sequence
from decimal import Decimal

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.ports import port_of
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.fittings import least_nics_usd, nics_of
from sizing.engine.cluster.networks.clos import Core, Leaves, add_core, explain_core, plan_core, switches_from
from sizing.engine.cluster.networks.kits import Need, fitting_kits
from sizing.engine.common.exact import divide_up
from sizing.engine.common.words import count
from sizing.engine.compute.pools import Compute, PoolPlan
from sizing.engine.design.inventory import End
from sizing.engine.design.networks import Attached, Network, Shape
from sizing.engine.request.requirement import Options, Requirement
from sizing.engine.values import ZERO

_SHAPES: tuple[Shape, Shape] = "fat_tree", "rail_optimized"
_LEAF_RULES: dict[Shape, str] = {
    "one_switch": "One switch has a port for every GPU",
    "fat_tree": "GPU ports / half a leaf's ports, rounded up, and at least 2",
    "rail_optimized": (
        "One leaf for each of the {rails} rails, in every group of servers that fills half a leaf's ports"
    ),
}


def add_fabric(assembly: Assembly, pool: PoolPlan, horizon: Network | None) -> Network | None:
    gbps, options = pool.platform.fabric_gbps, assembly.requirement.options
    if options.infiniband_required:
        assembly.trace.warn(
            "infiniband_not_listed",
            "InfiniBand was required, and the catalog has none. Any GPU fabric here is RoCE Ethernet "
            "at 1:1, which usually serves the same purpose.",
            "Check whether the requirement is InfiniBand itself or a non-blocking RDMA fabric.",
        )
    if not gbps or pool.nodes < 2 or not (horizon or _is_wanted(pool, assembly.requirement)):
        return None
    is_used = pool.spans_nodes(assembly.requirement)
    if not options.gpu_fabric:
        if is_used:
            message = (
                "The GPU fabric is left out, but this work spans servers and will fall far short of "
                "its predicted speed."
            )
            assembly.trace.warn("fabric_left_out", message, "Put the fabric back, or supply your own.")
        return None

    if horizon:
        switch, shape = assembly.catalog.switch(horizon.switch), horizon.shape
    elif usable := fabric_switches(assembly.catalog, pool.server.sku, gbps):
        switch, shape = choose_switch(usable, pool, options)
    else:
        raise CatalogGapError(f"a switch with {gbps}G ports")
    half = switch.ports // 2
    leaves, landing = plan_leaves(shape, pool, half)
    assembly.add(
        "fabric-leaf",
        "fabric leaves" if leaves > 1 else "fabric switches",
        "leaf",
        switch,
        "gpu_fabric",
        leaves,
    )
    gpus = End(devices="gpu", bank="fabric", every=pool.platform.server_gpus)
    assembly.wirings.append(Wiring("gpu_fabric", "host", pool.gpus, gbps, gpus, landing, "host_to_leaf"))

    core, uplinks, core_links = Core(), 0, 0
    if shape == "one_switch":
        message = "The GPU fabric is one switch: if it fails, work that spans servers stops."
        assembly.trace.find(
            "warning" if is_used else "note",
            "single_point_of_failure",
            message,
            "Ask for a redundant fabric.",
        )
    else:
        core = (
            Core(horizon.spines, horizon.super_spines, horizon.pods)
            if horizon
            else _core(assembly, leaves, switch)
        )
        uplinks, core_links = add_core(assembly, "gpu_fabric", [Leaves(leaves, half)], core, switch, gbps)
        _warn_uneven(assembly, core, half)
    network = Network(
        switch=switch.sku,
        spine_switch=switch.sku if core.spines else None,
        shape=shape,
        description=_describe(shape, core, gbps),
        leaves=leaves,
        **core._asdict(),
        hosts=(
            Attached(label=assembly.devices["gpu"].label, devices=pool.nodes, links=pool.gpus, gbps=gbps),
        ),
        host_links=pool.gpus,
        uplinks=uplinks,
        core_links=core_links,
        uplink_gbps=gbps if core.spines else None,
        ports_used=pool.gpus + 2 * (uplinks + core_links),
        ports_available=(leaves + core.spines + core.super_spines) * switch.ports,
        quoted=assembly.is_quoted("gpu_fabric"),
    )
    if assembly.trace.explains:
        _explain(assembly, network, core, switch, planned_ahead=horizon is not None)
    return network


@once_per_catalog
def fabric_switches(catalog: Catalog, server: str, gbps: int) -> list[Switch]:
    """Those with the slowest ports that will do, cheapest first. If any can be cabled, only those."""
    usable = [switch for switch in switches_from(gbps, catalog) if not switch.uplink_ports]
    cabled = [
        switch
        for switch in usable
        if all(fitting_kits(catalog, need) for need in fabric_needs(catalog, server, switch, gbps))
    ]
    slowest = min((switch.port_gbps for switch in cabled or usable), default=None)
    return [switch for switch in cabled or usable if switch.port_gbps == slowest]


def fabric_needs(catalog: Catalog, server: str, switch: Switch, gbps: int) -> tuple[Need, Need]:
    """A link from a server, and one between switches."""
    uplink = Need(port_of(switch), port_of(switch), gbps, fabric=True, copper=False)
    return uplink._replace(lower=nics_of(catalog, server, "fabric").port, to_server=True), uplink


def _is_wanted(pool: PoolPlan, requirement: Requirement) -> bool:
    """By the build. `gpu_fabric: false` is dealt with apart, since it may deserve a warning."""
    asked = requirement.options.gpu_fabric and requirement.options.flag("gpu_fabric", unsaid=False)
    return asked or not pool.build.only_what_is_used or pool.spans_nodes(requirement) or pool.jobs_spread


def choose_switch(usable: Sequence[Switch], pool: PoolPlan, options: Options) -> tuple[Switch, Shape]:
    if single := next((switch for switch in usable if switch.ports >= pool.gpus), None):
        redundant = options.flag("redundant_fabric", unsaid=pool.build.redundant_fabric)
        return single, "fat_tree" if redundant else "one_switch"
    switch = max(usable, key=lambda switch: switch.ports)
    plain, railed = (plan_leaves(shape, pool, switch.ports // 2)[0] for shape in _SHAPES)
    is_plain = options.flag("fat_tree", unsaid=pool.build.only_what_is_used and plain < railed)
    return switch, "fat_tree" if is_plain else "rail_optimized"


def plan_leaves(shape: Shape, pool: PoolPlan, half: int) -> tuple[int, End]:
    """How many leaves, and which one each GPU lands on."""
    if shape == "rail_optimized":
        rails = pool.platform.server_gpus
        landing = End(devices="fabric-leaf", bank="port", cycle=rails, block=rails * half)
        return rails * divide_up(pool.nodes, half), landing
    leaves = 1 if shape == "one_switch" else max(2, divide_up(pool.gpus, half))
    if leaves <= 2:
        return leaves, End(devices="fabric-leaf", bank="port", cycle=leaves)
    return leaves, End(devices="fabric-leaf", bank="port", every=half)


def _next_divisor(spines: int, uplinks: int) -> int:
    return next(count for count in range(spines, uplinks + 1) if uplinks % count == 0)


def _core(assembly: Assembly, leaves: int, switch: Switch) -> Core:
    core = plan_core([Leaves(leaves, switch.ports // 2)], switch.ports)
    if assembly.requirement.options.even_spines and not core.pods:
        return Core(_next_divisor(core.spines, switch.ports // 2))
    return core


def _warn_uneven(assembly: Assembly, core: Core, uplinks: int) -> None:
    if not core.pods and uplinks % core.spines:
        assembly.trace.warn(
            "uneven_spines",
            f"A leaf's {uplinks} uplinks don't divide evenly among {core.spines} spines, so some paths "
            "carry more than others.",
            f"Ask for even spines, which makes them {_next_divisor(core.spines, uplinks)}.",
        )


def _describe(shape: Shape, core: Core, gbps: int) -> str:
    if shape == "one_switch":
        return f"One switch joins every GPU at {gbps}G, over RoCE Ethernet."
    tiers = f"three tiers and {count(core.pods, 'pod')}" if core.pods else "two tiers"
    kind = "rail-optimized fat-tree" if shape == "rail_optimized" else "fat-tree"
    return f"A non-blocking {kind} in {tiers} joins every GPU at {gbps}G, over RoCE Ethernet."


def _explain(
    assembly: Assembly, network: Network, core: Core, switch: Switch, *, planned_ahead: bool
) -> None:
    key, step, servers = "networks.gpu_fabric.", assembly.trace.step, network.hosts[0].devices
    step(
        key + "host_links", "Fabric host links", "One for each GPU", {"Servers": servers}, network.host_links
    )
    inputs = {"Servers": servers, "GPU ports": network.host_links, "Ports a switch": switch.ports}
    rule = _LEAF_RULES[network.shape].format(rails=network.host_links // servers)
    step(key + "leaves", "Fabric leaves", rule, inputs, network.leaves)
    if not core.spines:
        return
    inputs = {"Leaves": network.leaves, "Uplinks a leaf": switch.ports // 2}
    step(
        key + "uplinks",
        "Fabric uplinks",
        "Half of every leaf's ports: as much up as down",
        inputs,
        network.uplinks,
    )
    note = ""
    if planned_ahead:
        note = "As many as the horizon needs, so that growing means no recabling"
    elif assembly.requirement.options.even_spines and not core.pods:
        note = "Uplinks / ports a spine, raised until they divide a leaf's uplinks evenly"
    explain_core(assembly, "gpu_fabric", core, switch, network.uplinks, note)


def least_fabric_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """The switches and links that its shape must have, each link at the price of the cheapest."""
    pool, options = compute.pools[0], requirement.options
    gbps = pool.platform.fabric_gbps
    if not (gbps and pool.nodes > 1 and options.gpu_fabric and options.fabric_supplied_by == "upstation"):
        return ZERO
    if not _is_wanted(pool, requirement):
        return ZERO
    server = pool.server.sku
    try:
        switches = fabric_switches(catalog, server, gbps)
    except CatalogGapError:
        return ZERO
    if not switches:
        return ZERO
    switch, shape = choose_switch(switches, pool, options)
    grows = bool(requirement.growth.extra_gpus or requirement.growth.load_factor)
    # Day one of a larger cluster takes the horizon's switch, which may be any of them.
    prices = [
        _link_usd(catalog, server, each.sku, gbps, copper=options.copper)
        for each in (switches if grows else [switch])
    ]
    host_usd, uplink_usd = min(each[0] for each in prices), min(each[1] for each in prices)
    hosts_usd = pool.gpus * host_usd + pool.nodes * least_nics_usd(catalog, server, "fabric")
    if pool.gpus <= switch.ports:
        return switch.price + hosts_usd
    leaves, _ = plan_leaves(shape, pool, switch.ports // 2)
    # Half of each leaf's ports go up, to at least half as many spines.
    return (leaves + leaves // 2) * switch.price + hosts_usd + leaves * (switch.ports // 2) * uplink_usd


@once_per_catalog
def _link_usd(catalog: Catalog, server: str, switch: str, gbps: int, *, copper: bool) -> list[Decimal]:
    """The least that each of `fabric_needs` costs, however short."""
    needs = (
        need._replace(copper=copper) for need in fabric_needs(catalog, server, catalog.switch(switch), gbps)
    )
    return [min((kit.link_usd(need) for kit in fitting_kits(catalog, need)), default=ZERO) for need in needs]
