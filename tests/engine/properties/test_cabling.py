"""The expanded cable schedule, against the catalog's own account of each part."""

from collections import Counter, defaultdict
from typing import get_args

from sizing.engine.catalog.network_parts import Nic, Switch
from sizing.engine.catalog.parts import GpuServer, StorageNode
from sizing.engine.catalog.ports import MANAGEMENT_PORT, port_of, uplink_of
from sizing.engine.design.inventory import DeviceRole
from sizing.engine.report.cable_schedule import links
from tests.engine.fit import assert_fits
from tests.engine.properties.proving import LARGEST, for_every_design
from tests.engine.properties.strategies import CATALOG

SERVERS = ("gpu_node", "management", "storage")
MIXED_SPEEDS = {"nodes": 40, "platform": "b300", "storage": {"archive_tb": 3000}}
STORAGE_NETWORK = {"nodes": 100, "platform": "h200", "storage": {"data_kind": "compressed_media"}}
MEASURED = {
    "nodes": 40,
    "platform": "b300",
    "site": {"racks_per_row": 8},
    "options": {"copper": True},
    "growth": {"extra_gpus": 256},
}


def banks_of(devices):
    """How many ports each bank has, and one of them, from the cards that are on the bill."""
    part = CATALOG.by_sku.get(devices.sku)
    if isinstance(part, Switch):
        return {
            "port": (part.ports // part.ports_per_cage, port_of(part)),
            "uplink": (part.uplink_ports, uplink_of(part)),
            "mgmt": (1, MANAGEMENT_PORT),
        }
    banks = {"mgmt": (part.oob_ports if devices.role in SERVERS else devices.mgmt_ports, MANAGEMENT_PORT)}
    if not part:
        banks["frontend"] = (16, None)  # it was described, and its cages are not known
    for fitting in devices.fittings:
        if isinstance(nic := CATALOG.by_sku.get(fitting.sku), Nic):
            on_fabric = isinstance(part, GpuServer) and nic.ports == 1 and "fabric" not in banks
            bank = "storage" if fitting.group == "storage_network" else "fabric" if on_fabric else "frontend"
            banks[bank] = (nic.ports * fitting.quantity, port_of(nic))
    if isinstance(part, StorageNode):
        banks["storage"] = banks["frontend"]
    return banks


def part_in(fittings):
    return CATALOG.by_sku[fittings[0].sku] if fittings else None


def device_of(port):
    return port.devices, port.device


@for_every_design(LARGEST, MIXED_SPEEDS, STORAGE_NETWORK)
def test_every_port_exists_and_is_used_once(design):
    groups = {group.id: group for group in design.inventory.devices}
    banks = {group.id: banks_of(group) for group in groups.values()}
    lanes, used, cables = set(), {}, defaultdict(set)
    for link in links(design):
        assert device_of(link.lower) != device_of(link.upper)
        for port in (link.lower, link.upper):
            assert port.devices == "pdu" or port.device <= groups[port.devices].count
            assert 1 <= port.number <= (1 if port.devices == "pdu" else banks[port.devices][port.bank][0]), (
                port
            )
            assert port not in lanes
            lanes.add(port)
            first = used.setdefault(port[1:5], link.group)
            assert first is link.group or (first.twin_modules and first.per_port == link.group.per_port)
            assert (port.lane or 1) <= max(link.group.fanout, link.group.legs, 2)
        cables[link.cable].add((link.lower.rack, link.upper[1:5]))
    assert all(len(ends) == 1 for ends in cables.values()), "A breakout's legs end in one rack"


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK, MEASURED)
def test_both_ends_of_every_cable_fit(design):
    banks = {group.id: banks_of(group) for group in design.inventory.devices}
    banks["pdu"] = {"mgmt": (1, MANAGEMENT_PORT)}
    for group in design.inventory.links:
        lower, upper = (banks[end.devices][end.bank][1] for end in (group.lower, group.upper))
        if lower is None:
            continue
        assert (group.lower_cage, group.upper_cage, group.checked) == (lower.cage, upper.cage, True)
        assert lower.gbps >= group.gbps * group.lower.per_cage
        assert upper.gbps >= group.gbps * group.fanout * group.upper.per_cage
        modules = part_in(group.per_port), part_in(group.per_link)
        assert_fits(upper, lower, group.gbps, part_in(group.per_cable), modules, group.protocol)


def measured_m(floor, one, other):
    """Up to the tray, along, across and down, with 1 m of dressing and a tenth to spare."""
    (row, place), (far_row, far_place) = (
        divmod(floor.positions.index(end.rack), floor.racks_per_row) for end in (one, other)
    )
    heights = sum(abs(floor.tray_height_m - 0.1 - end.spot.u * 0.04445) for end in (one, other))
    return (heights + abs(place - far_place) * 0.6 + abs(row - far_row) * floor.row_pitch_m + 1) * 1.1


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK, MEASURED)
def test_every_cable_reaches_and_none_inside_a_rack_is_long(design):
    counted = Counter()
    for link in links(design):
        group, floor = link.group, design.racks.floor_plan
        counted[id(group)] += 1
        length_m = part_in(group.per_cable).length_m
        if link.lower.rack == link.upper.rack:
            assert group.in_rack
            assert 2 <= group.length_m <= min(3, length_m)
        elif floor:
            assert length_m >= measured_m(floor, link.lower, link.upper) - 1e-6
        else:
            assert length_m >= (30 if group.role in ("uplink", "core", "square") else 20)
        assert group.in_rack or group.role != "peer"
    assert [counted[id(group)] for group in design.inventory.links] == [
        g.count for g in design.inventory.links
    ]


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
    pool = design.pools[0]
    nodes = set(up) - set(down)
    assert len(nodes) == pool.nodes
    server = CATALOG.by_sku[pool.server]
    assert {up[node].total() for node in nodes} == {server.gpu_count * server.fabric_port_gbps}
    leaves = {leaf for node in nodes for leaf in up[node]}
    planes = [{leaf for leaf in leaves if leaf[1] % fabric.planes == plane} for plane in range(fabric.planes)]
    for plane in planes:
        assert len({sum(up[node][leaf] for leaf in plane) for node in nodes}) == 1
        assert not reachable(plane, up) & reachable(leaves - plane, up), "The planes are unconnected"
    if fabric.leaves == fabric.planes:
        assert len(leaves) == fabric.planes
        return
    for switch in leaves | (set(up) & set(down)):
        assert up[switch].total() >= down[switch].total(), switch
    for plane in planes:
        assert_leaves_meet_above(plane, up, down)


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
        hosts = servers | devices_in(design, "equipment")
        between_switches = {near: far for near, far in up.items() if near not in hosts}
        assert servers <= reachable(up[min(servers)], between_switches, down)


@for_every_design(MIXED_SPEEDS, {"nodes": 300, "platform": "b300"})
def test_the_out_of_band_network_reaches_every_device(design):
    if design.networks.oob:
        up, down = wiring(design, "oob")
        everything = devices_in(design, *get_args(DeviceRole))
        pdus = sum(2 * kind.circuit_pairs * kind.count for kind in design.racks.types if kind.pdu)
        everything |= {("pdu", pdu + 1) for pdu in range(pdus)}
        assert reachable([min(everything)], up, down) == everything
        for group in design.inventory.devices:
            if group.role in SERVERS:
                assert up[group.id, group.count].total() == CATALOG.by_sku[group.sku].oob_ports


@for_every_design(MIXED_SPEEDS, STORAGE_NETWORK)
def test_each_network_reports_what_is_cabled(design):
    roles, ports = Counter(), defaultdict(set)
    switches = {
        group.id
        for group in design.inventory.devices
        if group.sku in CATALOG.by_sku and isinstance(CATALOG.by_sku[group.sku], Switch)
    }
    for link in links(design):
        roles[link.group.network, link.group.role] += 1
        ends = [port for port in (link.lower, link.upper) if port.devices in switches and port.bank != "mgmt"]
        # A fabric counts logical ports, of which a cage may have two.
        ports[link.group.network].update(port[1:6] if link.group.twin_modules else port[1:5] for port in ends)
    for name in ("gpu_fabric", "frontend", "storage", "oob"):
        if network := getattr(design.networks, name):
            assert network.host_links == roles[name, "host"]
            assert network.uplinks + network.core_links == roles[name, "uplink"] + roles[name, "core"]
            assert network.ports_used == len(ports[name]) <= network.ports_available
