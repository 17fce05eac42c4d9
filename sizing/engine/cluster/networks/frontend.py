"""Which hosts go on the front-end, and which on a storage network of their own."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import cast

from sizing.engine.catalog.parts import Host
from sizing.engine.catalog.ports import port_of
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.fittings import cheapest_nic
from sizing.engine.cluster.networks.clos import switches_from
from sizing.engine.cluster.networks.mlag import add_mlag
from sizing.engine.cluster.networks.pairs import Hosts, has_uplink_bank
from sizing.engine.cluster.racks.floor_plan import longest_host_run_m
from sizing.engine.cluster.racks.room import Limits
from sizing.engine.cluster.storage.tiers import Storage
from sizing.engine.common.exact import round_up
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import Bank, DeviceGroup, Fitting
from sizing.engine.design.networks import Network, Networks
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO


def _hosts(assembly: Assembly, group: DeviceGroup, limits: Limits, bank: Bank = "frontend") -> Hosts:
    return Hosts(
        group.id,
        group.label,
        group.count,
        cast(Host, assembly.catalog.by_sku[group.sku]).port_gbps,
        bank,
        is_storage=group.role == "storage",
        port=assembly.port(group.id, bank),
        a_rack=(limits.holds(group) or 1) if group.count > 1 else 1,
        fills_racks=group.role == "gpu_node",
    )


def _appliances(assembly: Assembly) -> list[Hosts]:
    """Their ports go to the two leaves of a pair in turn."""
    found = []
    for name, ports in assembly.appliance_ports.items():
        group, port = assembly.devices[name], assembly.port(name, "frontend")
        for per_device, sides in (ports // 2, 2), (ports % 2, 1):
            if per_device:
                hosts = Hosts(name, group.label, group.count * per_device, port.gbps, port=port)
                # The legs of a breakout stay on one device, which may stand in any rack.
                found.append(
                    replace(hosts, per_device=per_device, sides=sides, a_rack=per_device, fills_racks=True)
                )
    return found


def add_host_networks(
    assembly: Assembly, storage: Storage, horizon: Networks, limits: Limits
) -> tuple[Networks, Callable[[], tuple[str, ...]]]:
    """The front-end and the storage network, and a way to list the ports that the customer must provide."""
    servers = [_hosts(assembly, group, limits) for group in assembly.with_role("gpu_node")]
    others = assembly.with_role("management", "equipment")
    management = [
        _hosts(assembly, each, limits) for each in others if isinstance(assembly.part(each.sku), Host)
    ]
    management += _appliances(assembly)
    bank: Bank = "storage" if storage.own_network else "frontend"
    storage_hosts = [_hosts(assembly, group, limits, bank) for group in assembly.with_role("storage")]
    # A platform that will need switches starts with them, unless it starts as one server.
    switchless = 1 if horizon.frontend else assembly.build.switchless_servers
    if not storage_hosts and sum(each.hosts for each in (*servers, *management)) <= switchless:
        return Networks(), partial(_ports_in_place_of_switches, assembly, [*servers, *management])

    clients = _with_storage_nic(assembly, servers) if storage.own_network else servers
    supplied = _supplied_storage(storage, max(each.gbps for each in clients))
    add = partial(add_mlag, assembly, reach_m=longest_host_run_m(assembly, limits), has_oob=bool(limits.oob))
    own = (
        add("storage", [*supplied, *storage_hosts, *clients], horizon.storage)
        if storage.own_network
        else None
    )
    shared = [] if own else [*supplied, *storage_hosts]
    frontend = add("frontend", [*shared, *management, *servers], horizon.frontend)
    return Networks(frontend=frontend, storage=own), partial(_customer_ports, assembly, frontend, supplied)


def _ports_in_place_of_switches(assembly: Assembly, hosts: list[Hosts]) -> tuple[str, ...]:
    where = (
        "one on each of two switches" if assembly.build.survives_a_server else "on two switches if possible"
    )
    ports = [assembly.port(each.devices or "", "frontend")._replace(gbps=each.gbps).label for each in hosts]
    if sum(each.hosts for each in hosts) == 1:
        return (f"2 x {ports[0]} for the server, with their cables, {where}",)
    return tuple(
        f"{2 * each.hosts} x {port} for the {each.label}, with their cables: two each, {where}"
        for each, port in zip(hosts, ports, strict=True)
    )


def _customer_ports(assembly: Assembly, frontend: Network, supplied: list[Hosts]) -> tuple[str, ...]:
    gbps = frontend.uplink_gbps or max(hosts.gbps for hosts in frontend.hosts)
    leaf = assembly.catalog.switch(frontend.switch)
    cage = (leaf.uplink_cage if has_uplink_bank(leaf, assembly.conventions) else leaf.cage) or "spare"
    uplinks = f"{assembly.conventions.customer_ports} uplinks of up to {gbps}G, with their cables"
    return (
        f"{uplinks}, to {cage} ports kept free on the front-end",
        *(
            f"{2 * each.hosts:,} x {each.gbps}G from your storage, to ports kept free for it"
            for each in supplied
        ),
    )


def _with_storage_nic(assembly: Assembly, servers: list[Hosts]) -> list[Hosts]:
    nic = cheapest_nic(assembly.catalog, 2, assembly.conventions.storage_nic_gbps)
    for group in assembly.with_role("gpu_node"):
        assembly.ports[group.id, "storage"] = port_of(nic)
        assembly.fit(group.id, Fitting(sku=nic.sku, quantity=1, group="storage_network"))
    return [replace(each, gbps=nic.port_gbps, bank="storage", port=port_of(nic)) for each in servers]


def _supplied_storage(storage: Storage, gbps: int) -> list[Hosts]:
    """Ports kept free for the customer's own storage: enough for the demand, and at least one a side."""
    if storage.supplied_gb_s is None:
        return []
    ports = max(1, round_up(storage.supplied_gb_s * 8 / gbps / 2))
    return [Hosts(None, "the customer’s storage", ports, gbps, is_storage=True)]


def least_frontend_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """One pair of the cheapest leaves, or one leaf for a proof of concept."""
    if compute.nodes <= compute.build.switchless_servers:
        return ZERO
    leaves = switches_from(catalog, compute.pools[0].server.port_gbps)
    if leaves and requirement.pins.frontend_switch:
        leaves = [catalog.switch(requirement.pins.frontend_switch)]
    sides = 1 if requirement.growth.is_proof_of_concept else 2
    return sides * leaves[0].price if leaves else ZERO
