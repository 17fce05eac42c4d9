"""The GPU fabric: dedicated, non-blocking, one port a GPU."""

from collections.abc import Sequence

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Build, Wiring
from sizing.engine.cluster.networks.clos import Core, Leaves, add_core, explain_core, plan_core, switches_from
from sizing.engine.common.exact import divide_up
from sizing.engine.common.words import count
from sizing.engine.compute.pools import PoolPlan
from sizing.engine.design.inventory import End
from sizing.engine.design.networks import Attached, Network, Shape
from sizing.engine.request.requirement import GPUS_PER_NODE, Options

_LEAF_RULES: dict[Shape, str] = {
    "one_switch": "One switch has a port for every GPU",
    "fat_tree": "GPU ports / half a leaf's ports, rounded up, and at least 2",
    "rail_optimized": (
        "One leaf for each of the 8 rails, in every group of servers that fills half a leaf's ports"
    ),
}


def spans_nodes(pool: PoolPlan, *, coupled: bool) -> bool:
    """Whether any work needs GPUs in different servers to act as one."""
    if not pool.plans:
        return coupled and pool.working_nodes > 1
    return any(plan.together > GPUS_PER_NODE for plan in pool.plans)


def add_fabric(build: Build, pool: PoolPlan, horizon: Network | None) -> Network | None:
    gbps, options = pool.server.fabric_port_gbps, build.requirement.options
    if options.infiniband_required:
        build.trace.warn(
            "infiniband_not_listed",
            "InfiniBand was required, and the catalog has none. Any GPU fabric here is RoCE Ethernet "
            "at 1:1, which usually serves the same purpose.",
            "Check whether the requirement is InfiniBand itself or a non-blocking RDMA fabric.",
        )
    if not gbps or pool.nodes < 2:
        return None
    is_used = spans_nodes(pool, coupled=bool(build.requirement.coupled))
    if not options.gpu_fabric:
        if is_used:
            message = (
                "The GPU fabric is left out, but this work spans servers and will fall far short of "
                "its predicted speed."
            )
            build.trace.warn("fabric_left_out", message, "Put the fabric back, or supply your own.")
        return None

    if horizon:
        switch, shape = build.catalog.switch(horizon.switch), horizon.shape
    elif usable := fabric_switches(build.catalog, gbps):
        switch, shape = choose_switch(usable, pool.gpus, options)
    else:
        raise CatalogGapError(f"a switch with {gbps}G ports")
    half = switch.ports // 2
    leaves, landing = plan_leaves(shape, pool.nodes, half)
    build.add(
        "fabric-leaf",
        "fabric leaves" if leaves > 1 else "fabric switches",
        "leaf",
        switch,
        "gpu_fabric",
        leaves,
    )
    gpus = End(devices="gpu", bank="fabric", every=GPUS_PER_NODE)
    build.wirings.append(Wiring("gpu_fabric", "host", pool.gpus, gbps, gpus, landing, "host_to_leaf"))

    core, uplinks, core_links = Core(), 0, 0
    if shape == "one_switch":
        message = "The GPU fabric is one switch: if it fails, work that spans servers stops."
        build.trace.find(
            "warning" if is_used else "note",
            "single_point_of_failure",
            message,
            "Ask for a redundant fabric.",
        )
    else:
        core = (
            Core(horizon.spines, horizon.super_spines, horizon.pods)
            if horizon
            else _core(build, leaves, switch)
        )
        uplinks, core_links = add_core(build, "gpu_fabric", [Leaves(leaves, half)], core, switch, gbps)
        _warn_uneven(build, core, half)
    network = Network(
        switch=switch.sku,
        spine_switch=switch.sku if core.spines else None,
        shape=shape,
        description=_describe(shape, core, gbps),
        leaves=leaves,
        **core._asdict(),
        hosts=(Attached(label=build.devices["gpu"].label, devices=pool.nodes, links=pool.gpus, gbps=gbps),),
        host_links=pool.gpus,
        uplinks=uplinks,
        core_links=core_links,
        uplink_gbps=gbps if core.spines else None,
        ports_used=pool.gpus + 2 * (uplinks + core_links),
        ports_available=(leaves + core.spines + core.super_spines) * switch.ports,
        quoted=build.is_quoted("gpu_fabric"),
    )
    if build.trace.explains:
        _explain(build, network, core, switch, planned_ahead=horizon is not None)
    return network


@once_per_catalog
def fabric_switches(catalog: Catalog, gbps: int) -> list[Switch]:
    """Those with the slowest ports that will do, cheapest first."""
    usable = [switch for switch in switches_from(gbps, catalog) if not switch.uplink_ports]
    slowest = min((switch.port_gbps for switch in usable), default=None)
    return [switch for switch in usable if switch.port_gbps == slowest]


def choose_switch(usable: Sequence[Switch], ports: int, options: Options) -> tuple[Switch, Shape]:
    if single := next((switch for switch in usable if switch.ports >= ports), None):
        return single, "fat_tree" if options.redundant_fabric else "one_switch"
    return max(usable, key=lambda switch: switch.ports), "fat_tree" if options.fat_tree else "rail_optimized"


def plan_leaves(shape: Shape, nodes: int, half: int) -> tuple[int, End]:
    """How many leaves, and which one each GPU lands on."""
    if shape == "rail_optimized":
        rails = End(devices="fabric-leaf", bank="port", cycle=GPUS_PER_NODE, block=GPUS_PER_NODE * half)
        return GPUS_PER_NODE * divide_up(nodes, half), rails
    leaves = 1 if shape == "one_switch" else max(2, divide_up(nodes * GPUS_PER_NODE, half))
    if leaves <= 2:
        return leaves, End(devices="fabric-leaf", bank="port", cycle=leaves)
    return leaves, End(devices="fabric-leaf", bank="port", every=half)


def _next_divisor(spines: int, uplinks: int) -> int:
    return next(count for count in range(spines, uplinks + 1) if uplinks % count == 0)


def _core(build: Build, leaves: int, switch: Switch) -> Core:
    core = plan_core([Leaves(leaves, switch.ports // 2)], switch.ports)
    if build.requirement.options.even_spines and not core.pods:
        return Core(_next_divisor(core.spines, switch.ports // 2))
    return core


def _warn_uneven(build: Build, core: Core, uplinks: int) -> None:
    if not core.pods and uplinks % core.spines:
        build.trace.warn(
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


def _explain(build: Build, network: Network, core: Core, switch: Switch, *, planned_ahead: bool) -> None:
    key, step, servers = "networks.gpu_fabric.", build.trace.step, network.hosts[0].devices
    step(
        key + "host_links", "Fabric host links", "One for each GPU", {"Servers": servers}, network.host_links
    )
    inputs = {"Servers": servers, "GPU ports": network.host_links, "Ports a switch": switch.ports}
    step(key + "leaves", "Fabric leaves", _LEAF_RULES[network.shape], inputs, network.leaves)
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
    elif build.requirement.options.even_spines and not core.pods:
        note = "Uplinks / ports a spine, raised until they divide a leaf's uplinks evenly"
    explain_core(build, "gpu_fabric", core, switch, network.uplinks, note)
