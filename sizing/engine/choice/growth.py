"""Eighteen months on: what is bought later, and the first limit that growth meets."""

from collections.abc import Iterator

from sizing.engine.bill.builder import added_lines, bill_of
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.exact import round_down
from sizing.engine.common.words import count, kilowatts
from sizing.engine.design.advice import GrowthPlan
from sizing.engine.design.bill import Bill
from sizing.engine.design.networks import Network
from sizing.engine.values import MAX_GPUS


def growth_plan(day_one: Cluster, horizon: Cluster | None, bills: tuple[Bill, Bill | None]) -> GrowthPlan:
    assembly = day_one.assembly
    growth, trace = assembly.requirement.growth, assembly.trace
    outlook = "platform" if horizon else growth.outlook or "fixed"
    if not (horizon or growth.outlook):
        trace.assume("growth.outlook", "Growth", "none: everything is bought on day one")
    months = growth.months or assembly.conventions.growth_months
    if horizon:
        warn_of_horizon(day_one, horizon)
    first, later = bills
    return GrowthPlan(
        outlook=outlook,
        months=months,
        first_limit=_first_limit(day_one, horizon),
        to_replace=tuple(_to_replace(day_one)) if assembly.requirement.growth.is_proof_of_concept else (),
        expansion=bill_of(added_lines(later, first), assembly.catalog) if later else None,
    )


def warn_of_horizon(day_one: Cluster, horizon: Cluster) -> None:
    trace, months = day_one.trace, day_one.requirement.growth.months or day_one.conventions.growth_months
    new_warnings = {"cooling_beyond_air", "floor_unconfirmed"} - {finding.code for finding in trace.findings}
    for finding in horizon.trace.findings:
        if (finding.severity == "blocker" and finding not in trace.findings) or finding.code in new_warnings:
            trace.warn("growth_limited", f"In {months} months: {finding.message}", finding.remedy)


def _first_limit(day_one: Cluster, horizon: Cluster | None) -> str:
    if day_one.trace.blockers:
        return "Day one already meets a limit, which must be lifted first."
    nodes, limit = min(_limits(day_one, horizon), default=(0, ""))
    compute = (horizon or day_one).compute
    nodes -= max(0, nodes - compute.nodes) % compute.pools[0].platform.sold_in
    gpus = compute.gpus + (nodes - compute.nodes) * compute.pools[0].platform.server_gpus
    return f"Beyond {count(nodes, compute.pools[0].platform.noun)} ({gpus:,} GPUs), {limit}." if limit else ""


def _limits(day_one: Cluster, horizon: Cluster | None) -> Iterator[tuple[int, str]]:
    """The most GPU servers before each limit, and what it then takes. Planned growth is no limit."""
    last = horizon or day_one
    nodes, main = last.compute.nodes, last.compute.pools[0]
    if not last.rack_plan:
        return
    if positions := last.requirement.site.rack_positions:
        basis = last if last.rack_plan.racks.count <= positions else day_one
        if basis.rack_plan:
            racks = basis.rack_plan.racks
            spare = max(0, positions - racks.count) * racks.nodes_per_rack
            most = basis.compute.nodes + spare
            yield (
                most if basis is last else min(most, max(basis.compute.nodes, nodes - 1)),
                f"the site's {positions:,} rack positions run out, at the latest",
            )
    if (site_kw := last.requirement.site.total_kw) and last.rack_plan.racks.site_kw <= site_kw:
        spare = round_down((site_kw - last.rack_plan.racks.site_kw) / main.server.provisioned_kw)
        yield (
            nodes + spare - spare % main.platform.sold_in,
            f"the site's {kilowatts(site_kw)} run out, at the latest",
        )
    if fabric := last.networks.gpu_fabric:
        most = _fabric_nodes(last, fabric)
        limit = "the GPU fabric needs more spines" if fabric.spines else "the fabric outgrows its one switch"
        yield (
            nodes - main.nodes + most,
            "a second cluster is needed" if most * main.platform.server_gpus >= MAX_GPUS else limit,
        )
    elif (
        main.platform.fabric_gbps and main.nodes == main.platform.sold_in and not main.build.only_what_is_used
    ):
        yield (
            nodes,
            "a GPU fabric is added" if last.storage.fast else "a GPU fabric and shared storage are added",
        )
    frontend = last.networks.frontend
    if not frontend:
        yield max(nodes, main.build.switchless_servers), "front-end switches are needed"
    elif not frontend.spines:
        switch = last.catalog.switch(frontend.switch)
        banked = switch.uplink_ports * frontend.leaves
        used = frontend.host_links if banked else frontend.ports_used + last.conventions.customer_ports
        free = max(0, switch.ports * frontend.leaves - used) // min(2, frontend.leaves)
        yield nodes + free, "the front-end runs out of ports and needs more switches"
    if not last.networks.oob:
        yield (
            max(nodes, last.conventions.management_from_nodes - 1),
            "management nodes and an out-of-band network are added",
        )
    tier = last.storage.fast
    if tier and tier.nodes and tier.read_gb_s:
        yield (
            max(nodes, round_down(nodes * tier.built_read_gb_s / tier.read_gb_s)),
            "the fast tier needs more nodes to keep up with reads",
        )


def _fabric_nodes(cluster: Cluster, fabric: Network) -> int:
    ports = fabric.ports_available // (fabric.leaves + fabric.spines + fabric.super_spines)
    rails = cluster.compute.pools[0].platform.server_gpus
    if not fabric.spines:
        return ports // rails
    leaves = (fabric.pods * ports // 2 if fabric.pods else 2 * fabric.spines) // fabric.planes
    if fabric.shape == "rail_optimized":
        leaves -= leaves % rails
    return max(cluster.compute.pools[0].nodes, leaves * (ports // 2) // rails)


def _to_replace(cluster: Cluster) -> Iterator[str]:
    networks, main = cluster.networks, cluster.compute.pools[0]
    if not main.platform.is_hgx:
        yield "The PCIe servers, for any work in which GPUs must act as one: that takes a fast link."
    if networks.gpu_fabric and not networks.gpu_fabric.spines:
        most = _fabric_nodes(cluster, networks.gpu_fabric)
        yield f"The one fabric switch, by a fat-tree with new cabling, beyond {count(most, 'server')}."
    if networks.frontend and networks.frontend.shape == "one_switch":
        yield "The one front-end switch, by a redundant pair, before production use."
    if cluster.management_nodes == 1:
        yield "The one management node, by three, before production use."
    if not cluster.storage.fast:
        yield "Local NVMe as the only storage, by a shared tier, once servers share their data."
