"""The expanded cable schedule, against the catalog's own account of each part."""

from collections import Counter, defaultdict

from sizing.engine.catalog.parts import Cable, GpuServer, Nic, Optic, StorageNode, Switch
from sizing.engine.report.cable_schedule import links
from tests.engine.properties.proving import LARGEST, for_every_design
from tests.engine.properties.strategies import CATALOG

SERVERS = ("gpu_node", "management", "storage")
MIXED_SPEEDS = {"nodes": 40, "platform": "b300", "storage": {"archive_tb": 3000}}
STORAGE_NETWORK = {"nodes": 100, "platform": "h200", "storage": {"data_kind": "compressed_media"}}


def banks_of(devices):
    """Each bank's ports and their speed."""
    part = CATALOG.by_sku[devices.sku]
    if isinstance(part, Switch):
        return {
            "port": (part.ports, part.port_gbps),
            "uplink": (part.uplink_ports, part.uplink_gbps),
            "mgmt": (1, 1),
        }
    banks = {"frontend": (2, part.port_gbps), "mgmt": (1, 1)}
    if isinstance(part, GpuServer) and part.fabric_port_gbps:
        banks["fabric"] = (part.gpu_count, part.fabric_port_gbps)
    if isinstance(part, StorageNode):
        banks["storage"] = banks["frontend"]
    for fitting in devices.fittings:
        if isinstance(nic := CATALOG.by_sku.get(fitting.sku), Nic):
            banks["storage"] = (nic.ports * fitting.quantity, nic.port_gbps)
    return banks


def parts_in(fittings, kind):
    parts = [CATALOG.by_sku[fitting.sku] for fitting in fittings for _ in range(fitting.quantity)]
    return [part for part in parts if isinstance(part, kind)]


def device_of(port):
    return port.devices, port.device


@for_every_design(LARGEST, MIXED_SPEEDS, STORAGE_NETWORK)
def test_every_port_exists_and_is_used_once(design):
    groups = {group.id: group for group in design.inventory.devices}
    banks = {group.id: banks_of(group) for group in groups.values()}
    lanes, cable_in = set(), {}
    for link in links(design):
        assert device_of(link.lower) != device_of(link.upper)
        for port in (link.lower, link.upper):
            assert 1 <= port.device <= groups[port.devices].count
            assert 1 <= port.number <= banks[port.devices][port.bank][0], port
            assert port not in lanes
            lanes.add(port)
            assert cable_in.setdefault(port[1:5], link.cable) == link.cable


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK)
def test_both_ends_and_the_cable_agree_on_speed(design):
    banks = {group.id: banks_of(group) for group in design.inventory.devices}
    for group in design.inventory.links:
        trunk_gbps = group.gbps * group.fanout
        lower_gbps, upper_gbps = (banks[end.devices][end.bank][1] for end in (group.lower, group.upper))
        assert lower_gbps == group.gbps if group.role == "host" else lower_gbps >= group.gbps
        assert upper_gbps >= trunk_gbps
        cables, optics = parts_in(group.per_cable, Cable), parts_in(group.per_cable + group.per_link, Optic)
        assert {cable.fanout for cable in cables} == {group.fanout}
        if cables[0].speed_gbps:
            assert [cable.speed_gbps for cable in cables] == [trunk_gbps]
            assert not optics
            continue
        child, parent = sorted(optics, key=lambda optic: optic.speed_gbps)
        assert (child.speed_gbps, parent.speed_gbps) == (group.gbps, trunk_gbps)
        assert child.lanes * group.fanout == parent.lanes
        assert child.fibre == parent.fibre == cables[0].medium
        assert child.connector == cables[0].connector
        assert len(cables) == parent.fibres
        assert group.fanout == 1 or parts_in(group.per_link, Optic) == [child]


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK)
def test_every_medium_reaches(design):
    spans = {(link.group, link.lower.rack == link.upper.rack) for link in links(design)}
    for group, in_one_rack in spans:
        run_m = 2 if in_one_rack else 30 if group.role in ("uplink", "core") else 20
        cables, optics = parts_in(group.per_cable, Cable), parts_in(group.per_cable + group.per_link, Optic)
        for cable in cables:
            assert cable.length_m >= max(run_m, group.length_m), group
            assert all(optic.reach_m >= cable.length_m for optic in optics)
            assert group.network != "gpu_fabric" or cable.medium in ("aoc", "multimode", "single-mode")
        assert in_one_rack or group.role != "peer"


def wiring(design, network):
    """Each device's links up and down, by the device at the far end."""
    up, down = defaultdict(Counter), defaultdict(Counter)
    for link in links(design):
        if link.group.network == network and link.group.role != "heartbeat":
            lower, upper = device_of(link.lower), device_of(link.upper)
            up[lower][upper] += link.group.gbps
            down[upper][lower] += link.group.gbps
    return up, down


def reachable(start, *directions):
    found, edge = set(start), set(start)
    while edge:
        edge = {far for near in edge for way in directions for far in way.get(near, ())} - found
        found |= edge
    return found


def assert_leaves_meet_above(leaves, up, down):
    """A route goes up and then down. One that turned up again would load a leaf that is not its own."""
    core = {switch: below for switch, below in down.items() if switch not in leaves}
    for above in {frozenset(up[leaf].keys() - leaves) for leaf in leaves}:
        assert leaves <= reachable(reachable(above, up), core)


def devices_in(design, *roles):
    groups = [group for group in design.inventory.devices if group.role in roles]
    return {(group.id, device + 1) for group in groups for device in range(group.count)}


@for_every_design(LARGEST, {"nodes": 95, "platform": "h200"}, {"nodes": 257, "platform": "h200"})
def test_the_gpu_fabric_is_non_blocking_and_joins_every_gpu(design):
    fabric = design.networks.gpu_fabric
    if not fabric:
        return
    up, down = wiring(design, "gpu_fabric")
    (pool,) = (pool for pool in design.pools if pool.hgx)
    nodes = set(up) - set(down)
    assert len(nodes) == pool.nodes
    server = CATALOG.by_sku[pool.server]
    assert {up[node].total() for node in nodes} == {server.gpu_count * server.fabric_port_gbps}
    leaves = {leaf for node in nodes for leaf in up[node]}
    if fabric.leaves == 1:
        assert len(leaves) == 1
        return
    for switch in leaves | (set(up) & set(down)):
        assert up[switch].total() >= down[switch].total(), switch
    assert_leaves_meet_above(leaves, up, down)


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK, {"nodes": 1100, "platform": "b300"})
def test_every_server_has_two_leaves_and_can_reach_the_others(design):
    for name in ("frontend", "storage"):
        if not (network := getattr(design.networks, name)):
            continue
        up, down = wiring(design, name)
        expected = devices_in(design, "gpu_node", "management" if name == "frontend" else "storage")
        if not design.networks.storage:
            expected |= devices_in(design, "storage")
        servers = devices_in(design, *SERVERS) & set(up)
        assert expected <= servers
        for server in servers:
            assert len(up[server]) == min(2, network.leaves)
            if network.leaves > 1:
                left, right = sorted(up[server])
                assert right in up[left] or left in up[right]
        if network.spines:
            assert_leaves_meet_above({leaf for server in servers for leaf in up[server]}, up, down)
        between_switches = {near: far for near, far in up.items() if near not in servers}
        assert servers <= reachable(up[min(servers)], between_switches, down)


@for_every_design(MIXED_SPEEDS, {"nodes": 300, "platform": "b300"})
def test_the_out_of_band_network_reaches_every_device(design):
    if design.networks.oob:
        up, down = wiring(design, "oob")
        everything = devices_in(design, *SERVERS, "leaf", "spine", "super_spine", "oob")
        assert reachable([min(everything)], up, down) == everything


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK)
def test_each_network_reports_what_is_cabled(design):
    roles, ports = Counter(), defaultdict(set)
    switches = {group.id for group in design.inventory.devices if group.role not in SERVERS}
    for link in links(design):
        roles[link.group.network, link.group.role] += 1
        ends = [port for port in (link.lower, link.upper) if port.devices in switches and port.bank != "mgmt"]
        ports[link.group.network].update(port[1:5] for port in ends)
    for name in ("gpu_fabric", "frontend", "storage", "oob"):
        if network := getattr(design.networks, name):
            assert network.host_links == roles[name, "host"]
            assert network.uplinks + network.core_links == roles[name, "uplink"] + roles[name, "core"]
            assert network.ports_used == len(ports[name]) <= network.ports_available
