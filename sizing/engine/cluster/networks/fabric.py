"""The GPU fabric: dedicated, non-blocking, one port a GPU."""

from collections.abc import Sequence
from decimal import Decimal

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.fittings import least_nics_usd
from sizing.engine.cluster.networks.clos import Core, Leaves, Tier, add_core, explain_core, plan_core
from sizing.engine.cluster.networks.fabric_switch import PROTOCOL_NAMES, Fabric, fabric_for, wanted_protocol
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
    options = assembly.requirement.options
    if not _can_have_one(pool) or not (horizon or _is_wanted(pool, assembly.requirement)):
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

    fabric = fabric_for(pool.platform, assembly.requirement, assembly.catalog)
    if horizon:
        tier, shape = next(each for each in fabric.tiers if each.switch.sku == horizon.switch), horizon.shape
    else:
        tier, shape = choose_switch(fabric.tiers, pool, options)
    assembly.fabric_protocol = fabric.protocol
    _note_substitutes(assembly, tier)
    half, planes, links = tier.ports // 2, tier.planes, tier.planes * pool.gpus
    leaves = count_leaves(shape, pool, half)
    label = "fabric leaves" if leaves > 1 else "fabric switches"
    assembly.add("fabric-leaf", label, "leaf", tier.switch, "gpu_fabric", planes * leaves)
    gpus = End(devices="gpu", bank="fabric", every=planes * pool.platform.server_gpus, per_cage=planes)
    landing = _landing(shape, pool, leaves, tier)
    assembly.wirings.append(Wiring("gpu_fabric", "host", links, tier.gbps, gpus, landing, "host_to_leaf"))

    core, uplinks, core_links = Core(), 0, 0
    if shape != "one_switch":
        core = _core(assembly, leaves, tier, horizon)
        uplinks, core_links = add_core(assembly, "gpu_fabric", [Leaves(leaves, half)], core, tier)
        _warn_uneven(assembly, core, half)
    elif planes == 1:
        message = "The GPU fabric is one switch: if it fails, work that spans servers stops."
        assembly.trace.find(
            "warning" if is_used else "note",
            "single_point_of_failure",
            message,
            "Ask for a redundant fabric.",
        )
    whole = Core(planes * core.spines, planes * core.super_spines, planes * core.pods)
    network = Network(
        switch=tier.switch.sku,
        spine_switch=tier.switch.sku if core.spines else None,
        shape=shape,
        description=_describe(shape, core, tier, PROTOCOL_NAMES[fabric.protocol]),
        protocol=fabric.protocol,
        planes=planes,
        leaves=planes * leaves,
        spines=whole.spines,
        super_spines=whole.super_spines,
        pods=whole.pods,
        hosts=(
            Attached(label=assembly.devices["gpu"].label, devices=pool.nodes, links=links, gbps=tier.gbps),
        ),
        host_links=links,
        uplinks=uplinks,
        core_links=core_links,
        uplink_gbps=tier.gbps if core.spines else None,
        ports_used=links + 2 * (uplinks + core_links),
        ports_available=(planes * leaves + whole.spines + whole.super_spines) * tier.ports,
        quoted=assembly.is_quoted("gpu_fabric"),
    )
    if assembly.trace.explains:
        _explain(assembly, network, whole, tier, planned_ahead=horizon is not None)
    return network


def _can_have_one(pool: PoolPlan) -> bool:
    """One server needs none, and nor does one rack whose own link joins all its GPUs."""
    return bool(pool.platform.fabric_gbps) and pool.nodes > pool.platform.sold_in


def _note_substitutes(assembly: Assembly, tier: Tier) -> None:
    options, protocol, trace = assembly.requirement.options, assembly.fabric_protocol, assembly.trace
    if protocol != wanted_protocol(assembly.requirement, assembly.catalog):
        trace.warn(
            "infiniband_not_listed",
            "InfiniBand was asked for, and the catalog has none for these servers. The GPU fabric is RoCE "
            "Ethernet at 1:1, which usually serves the same purpose.",
            "Check whether the requirement is InfiniBand itself or a non-blocking RDMA fabric.",
        )
    if tier.planes < options.planes:
        trace.note(
            "one_plane_only",
            "The fabric has one plane. Two take an Ethernet port that splits into two links, and these are "
            f"{tier.gbps}G {PROTOCOL_NAMES[protocol]} ports that don't.",
        )
    if options.copper and tier.planes * tier.per_cage > 1:
        trace.note(
            "twin_ports_optical",
            "The fabric stays optical: its links share twin-port cages and go to different devices.",
        )


def _is_wanted(pool: PoolPlan, requirement: Requirement) -> bool:
    """By the build. `gpu_fabric: false` is dealt with apart, since it may deserve a warning."""
    asked = requirement.options.gpu_fabric and requirement.options.flag("gpu_fabric", unsaid=False)
    return asked or not pool.build.only_what_is_used or pool.spans_nodes(requirement) or pool.jobs_spread


def choose_switch(usable: Sequence[Tier], pool: PoolPlan, options: Options) -> tuple[Tier, Shape]:
    if single := next((tier for tier in usable if tier.ports >= pool.gpus), None):
        # With two planes, either carries the work when the other's switch fails.
        redundant = options.flag(
            "redundant_fabric", unsaid=pool.build.redundant_fabric and single.planes == 1
        )
        return single, "fat_tree" if redundant else "one_switch"
    tier = max(usable, key=lambda tier: tier.ports)
    plain, railed = (count_leaves(shape, pool, tier.ports // 2) for shape in _SHAPES)
    is_plain = options.flag("fat_tree", unsaid=pool.build.only_what_is_used and plain < railed)
    return tier, "fat_tree" if is_plain else "rail_optimized"


def count_leaves(shape: Shape, pool: PoolPlan, half: int) -> int:
    """In one plane."""
    if shape == "rail_optimized":
        return pool.platform.server_gpus * divide_up(pool.nodes, half)
    return 1 if shape == "one_switch" else max(2, divide_up(pool.gpus, half))


def _landing(shape: Shape, pool: PoolPlan, leaves: int, tier: Tier) -> End:
    """Which leaf each link lands on. A GPU's links take the planes in turn, as the leaves do."""
    side_by_side = pool.platform.server_gpus if shape == "rail_optimized" else leaves if leaves <= 2 else 1
    cycle = side_by_side * tier.planes
    block = None if side_by_side == leaves else cycle * tier.ports // 2
    return End(devices="fabric-leaf", bank="port", cycle=cycle, block=block, per_cage=tier.per_cage)


def _next_divisor(spines: int, uplinks: int) -> int:
    return next(count for count in range(spines, uplinks + 1) if uplinks % count == 0)


def _core(assembly: Assembly, leaves: int, tier: Tier, horizon: Network | None) -> Core:
    """Of one plane."""
    if horizon:
        return Core(*(each // tier.planes for each in (horizon.spines, horizon.super_spines, horizon.pods)))
    core = plan_core([Leaves(leaves, tier.ports // 2)], tier.ports)
    if assembly.requirement.options.even_spines and not core.pods:
        return Core(_next_divisor(core.spines, tier.ports // 2))
    return core


def _warn_uneven(assembly: Assembly, core: Core, uplinks: int) -> None:
    if not core.pods and uplinks % core.spines:
        assembly.trace.warn(
            "uneven_spines",
            f"A leaf's {uplinks} uplinks don't divide evenly among {core.spines} spines, so some paths "
            "carry more than others.",
            f"Ask for even spines, which makes them {_next_divisor(core.spines, uplinks)}.",
        )


def _describe(shape: Shape, core: Core, tier: Tier, protocol: str) -> str:
    tiers = f"three tiers and {count(core.pods, 'pod')}" if core.pods else "two tiers"
    kind = "rail-optimized fat-tree" if shape == "rail_optimized" else "fat-tree"
    each = "one switch" if shape == "one_switch" else f"a non-blocking {kind} in {tiers}"
    if tier.planes > 1:
        return (
            f"Two unconnected planes, each {each}, join every GPU at {tier.planes} x {tier.gbps}G, over "
            f"{protocol}. Odd-numbered switches are plane A, and even ones plane B."
        )
    return f"{each.capitalize()} joins every GPU at {tier.gbps}G, over {protocol}."


def _explain(assembly: Assembly, network: Network, core: Core, tier: Tier, *, planned_ahead: bool) -> None:
    key, step, servers = "networks.gpu_fabric.", assembly.trace.step, network.hosts[0].devices
    gpus, planes = network.host_links // tier.planes, ", in each of the two planes" * (tier.planes > 1)
    step(
        key + "host_links",
        "Fabric host links",
        "One for each GPU" + planes,
        {"Servers": servers},
        network.host_links,
    )
    inputs = {"Servers": servers, "GPU ports": gpus, "Ports a switch": tier.ports}
    rule = _LEAF_RULES[network.shape].format(rails=gpus // servers) + planes
    step(key + "leaves", "Fabric leaves", rule, inputs, network.leaves)
    if not core.spines:
        return
    inputs = {"Leaves": network.leaves, "Uplinks a leaf": tier.ports // 2}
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
    explain_core(assembly, "gpu_fabric", core, tier, network.uplinks, note)


def least_fabric_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """The switches and links that its shape must have, each link at the price of the cheapest."""
    pool, options = compute.pools[0], requirement.options
    is_bought = options.gpu_fabric and options.fabric_supplied_by == "upstation"
    if not (is_bought and _can_have_one(pool) and _is_wanted(pool, requirement)):
        return ZERO
    try:
        fabric = fabric_for(pool.platform, requirement, catalog)
    except CatalogGapError:
        return ZERO
    tier, shape = choose_switch(fabric.tiers, pool, options)
    grows = bool(requirement.growth.extra_gpus or requirement.growth.load_factor)
    # Day one of a larger cluster takes the horizon's switch, which may be any of them.
    host_usd, uplink_usd = _least_links_usd(
        catalog, fabric, None if grows else tier.switch.sku, options.copper
    )
    nics_usd = pool.bought_nodes * least_nics_usd(catalog, pool.server.sku, "fabric", fabric.protocol)
    plane_usd = pool.gpus * host_usd + tier.switch.price
    if pool.gpus > tier.ports:
        leaves = count_leaves(shape, pool, tier.ports // 2)
        # Half of each leaf's ports go up, to at least half as many spines.
        plane_usd += (leaves + leaves // 2 - 1) * tier.switch.price + leaves * (tier.ports // 2) * uplink_usd
    return tier.planes * plane_usd + nics_usd


@once_per_catalog
def _least_links_usd(
    catalog: Catalog, fabric: Fabric, switch: str | None, copper: bool
) -> tuple[Decimal, Decimal]:
    """For a link from a server and for one between switches, however short, on one switch or on any."""

    def least_usd(need: Need) -> Decimal:
        need = need._replace(copper=copper)
        return min((kit.link_usd(need) for kit in fitting_kits(catalog, need)), default=ZERO)

    needs = [fabric.needs(tier) for tier in fabric.tiers if switch in (None, tier.switch.sku)]
    return min(least_usd(host) for host, _ in needs), min(least_usd(uplink) for _, uplink in needs)
