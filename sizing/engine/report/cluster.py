"""A built cluster, written out as a design."""

from collections.abc import Mapping

from sizing.engine.bill.extras import whole_bill
from sizing.engine.catalog.parts import Part
from sizing.engine.catalog.snapshot import DesignPart
from sizing.engine.cluster.headline import headline
from sizing.engine.cluster.networks.cable_notes import note_cables
from sizing.engine.cluster.networks.oob import with_oob_by_rack
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.words import dollars, maybe
from sizing.engine.compute.findings import note_compute
from sizing.engine.compute.kinds import explain_plan
from sizing.engine.compute.plans import Plan, held_gpus
from sizing.engine.compute.pool_results import explain_pool, pool_result
from sizing.engine.compute.pools import Compute
from sizing.engine.compute.quoted import as_quoted
from sizing.engine.design.notes import Input, said
from sizing.engine.design.result import Design
from sizing.engine.design.trace import Trace
from sizing.engine.report.facilities import facilities
from sizing.engine.report.handover import acceptance_test, software_stack
from sizing.engine.report.summary import summary
from sizing.engine.request.requirement import Requirement

_RACKS_FROM = {"upstation": None, "customer": "supplied by the customer", "colo": "in colocation"}
_OUTLOOKS = {"fixed": "fixed: all bought on day one", "proof_of_concept": "a proof of concept"}


def notes_of(trace: Trace) -> dict[str, object]:
    """The fields of a design that come from its trace."""
    return {
        "buildable": not trace.blockers,
        "findings": trace.ranked_findings(),
        "assumptions": tuple(trace.assumptions),
        "working": tuple(trace.steps),
    }


def note_cluster(cluster: Cluster) -> None:
    """The findings that have no say in which cluster is chosen, and so are looked for only in that one."""
    note_compute(cluster.compute, cluster.conventions, cluster.trace)
    if cluster.rack_plan:
        note_cables(cluster.assembly, cluster.inventory.links, cluster.rack_plan.racks)


def report(cluster: Cluster, asked: Requirement) -> Design:
    """`asked` is the request as it came. The cluster's own also has the count that a budget buys."""
    assembly, compute = cluster.assembly, cluster.compute
    c, trace = cluster.conventions, cluster.trace
    racks = cluster.rack_plan.racks if cluster.rack_plan else None
    note_cluster(cluster)
    plans = as_quoted(compute, time_shared=assembly.requirement.sharing == "time_shared")
    if trace.explains:
        _explain_compute(cluster, plans, asked)
    all_gpus = held_gpus(compute.plans)
    workloads = tuple(plan.result(all_gpus, c) for plan in plans)
    pools = tuple(
        pool_result(pool, node.ram_gb, node.nvme_tb)
        for pool, node in zip(compute.pools, cluster.nodes, strict=True)
    )
    site = facilities(cluster, racks) if racks else None
    design = Design(
        build=asked.options.build,
        buildable=True,
        findings=(),
        summary=summary(cluster),
        headline=headline(cluster),
        asked=_asked(asked, compute, cluster.catalog.by_sku),
        pools=pools,
        workloads=workloads,
        management_nodes=cluster.management_nodes,
        networks=cluster.networks,
        customer_ports=cluster.customer_ports,
        storage=cluster.storage.fast,
        archive=cluster.storage.archive,
        racks=racks,
        facilities=site,
        bom=whole_bill(cluster.purchase, trace) if cluster.purchase else cluster.bill.priced(),
        stack=software_stack(pools, workloads, cluster.catalog),
        acceptance=acceptance_test(
            pools,
            workloads,
            cluster.catalog,
            cluster.storage.fast,
            has_fabric=bool(cluster.networks.gpu_fabric),
        ),
        inventory=with_oob_by_rack(cluster.inventory, racks) if racks else cluster.inventory,
        parts=_parts(cluster),
    )
    return design.model_copy(update=notes_of(trace))


def _explain_compute(cluster: Cluster, plans: list[Plan], asked: Requirement) -> None:
    """The working reads in the order of the rules, so these steps go ahead of the hardware's."""
    assembly, compute = cluster.assembly, cluster.compute
    later, assembly.trace.steps = assembly.trace.steps, []
    for index, plan in enumerate(plans):
        explain_plan(plan, index, assembly.conventions, assembly.trace)
    for index, pool in enumerate(compute.pools):
        explain_pool(pool, index, asked, compute.stated_gpus, assembly.trace)
    assembly.trace.steps += later
    if not compute.plans:
        assembly.trace.assume(
            "workloads",
            "The work",
            "training, with the GPUs as one"
            if assembly.requirement.coupled
            else "independent, one GPU at a time",
        )


def _parts(cluster: Cluster) -> dict[str, DesignPart]:
    inventory, by_sku = cluster.inventory, cluster.catalog.by_sku
    skus = [pool.gpu.sku for pool in cluster.compute.pools] + list(cluster.bill.parts)
    skus += [group.sku for group in inventory.devices]
    skus += [fitting.sku for group in inventory.devices for fitting in group.fittings]
    skus += [fitting.sku for links in inventory.links for fitting in links.fittings]
    if cluster.rack_plan:
        racks = cluster.rack_plan.racks
        skus += [racks.cabinet, *(sku for kind in racks.types for sku in (kind.circuit, kind.pdu) if sku)]
    return {sku: cluster.assembly.made_parts.get(sku) or by_sku[sku] for sku in skus}


def _asked(requirement: Requirement, compute: Compute, parts: Mapping[str, Part]) -> tuple[Input, ...]:
    growth, storage, site = requirement.growth, requirement.storage, requirement.site
    grows = maybe(growth.extra_gpus, "GPUs") or maybe(growth.load_factor, "times in load")
    options = requirement.options
    owned = (f"{each.count:,} of the {parts[each.server].name}" for each in requirement.owned)
    equipment = (
        f"{each.count:,} × {parts[each.sku].name if each.sku else each.name}"
        for each in requirement.equipment
    )
    return said(
        {
            "GPUs": maybe(requirement.stated_gpus(compute.pools[0].platform.server_gpus)),
            "Budget": dollars(requirement.budget_usd) if requirement.budget_usd else None,
            "Sharing": "jobs use what serving leaves idle" if requirement.sharing == "time_shared" else None,
            "Outlook": f"a platform, growing {'by ' if growth.extra_gpus else ''}{grows}"
            if grows
            else _OUTLOOKS.get(growth.outlook or ""),
            "Dataset": maybe(storage.dataset_tb, "TB"),
            "Dataset growth": maybe(storage.growth_tb, "TB"),
            "Archive": maybe(storage.archive_tb, "TB"),
            "Milestone checkpoints": maybe(storage.milestone_checkpoints),
            "Kind of data": storage.data_kind and storage.data_kind.replace("_", " "),
            "Storage reads": maybe(storage.read_gb_s, "GB/s"),
            "Storage": "supplied by the customer" if storage.supplied_by == "customer" else None,
            "Power a rack": maybe(site.rack_kw, "kW"),
            "Power in all": maybe(site.total_kw, "kW"),
            "Facility water": None if site.facility_water else "none",
            "Voltage": maybe(site.voltage, "V"),
            "Rack positions": maybe(site.rack_positions),
            "Floor limit": maybe(site.floor_kg_m2, "kg/m²"),
            "Racks": _RACKS_FROM[site.racks_from],
            "Fabric": "InfiniBand" if options.fabric == "infiniband" or options.infiniband_required else None,
            "Fabric planes": "2" if options.planes == 2 else None,
            "Already owned": "; ".join(owned) or None,
            "Other equipment": "; ".join(equipment) or None,
            "Pinned": "; ".join(parts[sku].name for _, sku in requirement.pins if sku) or None,
            "Spare nodes": maybe(options.spare_nodes or None),
        }
    )
