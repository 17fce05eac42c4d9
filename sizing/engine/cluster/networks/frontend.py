"""Which hosts go on the front-end, and which on a storage network of their own."""

from decimal import Decimal
from typing import cast

from sizing.engine.catalog.parts import Host, Nic
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.networks.clos import switches_from
from sizing.engine.cluster.networks.mlag import add_mlag
from sizing.engine.cluster.networks.pairs import Hosts
from sizing.engine.cluster.storage.tiers import Storage
from sizing.engine.common.exact import exact, round_up
from sizing.engine.common.words import count, number
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import Bank, DeviceRole, Fitting
from sizing.engine.design.networks import Network, Networks
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO


def _hosts(assembly: Assembly, role: DeviceRole, bank: Bank = "frontend") -> list[Hosts]:
    return [
        Hosts(
            group.id,
            group.label,
            group.count,
            cast(Host, assembly.catalog.by_sku[group.sku]).port_gbps,
            bank,
            role == "storage",
        )
        for group in assembly.with_role(role)
    ]


def add_host_networks(
    assembly: Assembly, storage: Storage, horizon: Networks, *, has_oob: bool
) -> tuple[Networks, tuple[str, ...]]:
    """The front-end and the storage network, and the ports that the customer must provide."""
    servers, management = _hosts(assembly, "gpu_node"), _hosts(assembly, "management")
    storage_hosts = _hosts(assembly, "storage", "storage" if storage.own_network else "frontend")
    # A platform that will need switches starts with them, unless it starts as one server.
    switchless = 1 if horizon.frontend else assembly.build.switchless_servers
    if not storage_hosts and sum(each.hosts for each in (*servers, *management)) <= switchless:
        _check_links(assembly, storage, servers)
        return Networks(), _ports_in_place_of_switches(assembly, [*servers, *management])

    clients = _with_storage_nic(assembly, servers) if storage.own_network else servers
    _check_links(assembly, storage, clients)
    supplied = _supplied_storage(storage, max(each.gbps for each in clients))
    own: Network | None = None
    if storage.own_network:
        own = add_mlag(
            assembly, "storage", [*supplied, *storage_hosts, *clients], horizon.storage, has_oob=has_oob
        )
    shared = [] if own else [*supplied, *storage_hosts]
    frontend = add_mlag(
        assembly, "frontend", [*shared, *management, *servers], horizon.frontend, has_oob=has_oob
    )

    ports = _customer_ports(assembly, frontend, supplied, has_oob=has_oob)
    return Networks(frontend=frontend, storage=own), ports


def _ports_in_place_of_switches(assembly: Assembly, hosts: list[Hosts]) -> tuple[str, ...]:
    where = (
        "one on each of two switches" if assembly.build.survives_a_server else "on two switches if possible"
    )
    devices = sum(group.count for group in assembly.devices.values())
    if devices == 1:
        return f"2 x {hosts[0].gbps}G for the server, {where}", "1 x 1G RJ45 for its management port"
    return (
        *(f"{2 * each.hosts} x {each.gbps}G for the {each.label}: two each, {where}" for each in hosts),
        f"{devices} x 1G RJ45 for the management ports",
    )


def _customer_ports(
    assembly: Assembly, frontend: Network, supplied: list[Hosts], *, has_oob: bool
) -> tuple[str, ...]:
    gbps = frontend.uplink_gbps or max(hosts.gbps for hosts in frontend.hosts)
    ports = [
        f"{assembly.conventions.customer_ports} uplinks of up to {gbps}G, to ports kept free on the front-end"
    ]
    ports += [
        f"{2 * each.hosts:,} x {each.gbps}G from your storage, to ports kept free for it" for each in supplied
    ]
    if has_oob:
        return (*ports, "1 x 1G RJ45 for the out-of-band network")
    # The leaves of a pair spend their management ports on the heartbeat.
    paired = sum(2 * wiring.count for wiring in assembly.wirings if wiring.role == "heartbeat")
    devices = sum(group.count for group in assembly.devices.values())
    return (*ports, f"{devices - paired} x 1G RJ45 for the management ports of servers and switches")


def _with_storage_nic(assembly: Assembly, servers: list[Hosts]) -> list[Hosts]:
    gbps = assembly.conventions.storage_nic_gbps
    nic = next(
        (nic for nic in assembly.catalog.on_sale(Nic) if nic.ports >= 2 and nic.port_gbps == gbps), None
    )
    if not nic:
        raise CatalogGapError(f"a 2 x {gbps}G NIC")
    for group in assembly.with_role("gpu_node"):
        assembly.fit(group.id, Fitting(sku=nic.sku, quantity=1, group="storage_network"))
    return [each._replace(gbps=gbps, bank="storage") for each in servers]


def _supplied_storage(storage: Storage, gbps: int) -> list[Hosts]:
    """Ports kept free for the customer's own storage: enough for the demand, and at least one a side."""
    tier = storage.fast or storage.archive
    if not tier or tier.quoted:
        return []
    ports = max(1, round_up(max(tier.read_gb_s, tier.write_gb_s) * 8 / gbps / 2))
    return [Hosts(None, "the customer’s storage", ports, gbps, is_storage=True)]


def _check_links(assembly: Assembly, storage: Storage, clients: list[Hosts]) -> None:
    if not storage.fast:
        return
    demand_gb_s = max(storage.fast.read_gb_s, storage.fast.write_gb_s)
    sides = [
        (clients, "GPU server"),
        ([each for each in _hosts(assembly, "storage") if each.devices == "storage"], "storage node"),
    ]
    for hosts, noun in sides:
        if not hosts:
            continue
        nodes = sum(each.hosts for each in hosts)
        links_gb_s = 2 * min(each.gbps for each in hosts) / 8
        if exact(demand_gb_s / nodes) > links_gb_s:
            assembly.trace.warn(
                "storage_links_short",
                f"Spread over {count(nodes, noun)}, storage traffic is "
                f"{number(round(demand_gb_s / nodes, 1))} GB/s each, and their links carry "
                f"{number(links_gb_s)}.",
                "Allow a longer checkpoint pause, write checkpoints asynchronously, or lower the "
                "stated read rate.",
            )


def least_frontend_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """One pair of the cheapest leaves, or one leaf for a proof of concept."""
    if compute.nodes <= compute.build.switchless_servers:
        return ZERO
    leaves = switches_from(compute.pools[0].server.port_gbps, catalog)
    sides = 1 if requirement.growth.is_proof_of_concept else 2
    return sides * leaves[0].price if leaves else ZERO
