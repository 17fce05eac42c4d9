"""A cluster in a few figures, by which candidates are compared."""

from sizing.engine.bill.extras import support_of
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.exact import exact
from sizing.engine.design.advice import Headline


def headline(cluster: Cluster) -> Headline:
    racks, devices = cluster.rack_plan.racks if cluster.rack_plan else None, cluster.inventory.devices
    latencies = [plan.latencies_ms for plan in cluster.compute.plans]
    return Headline(
        gpus=cluster.compute.gpus,
        nodes=cluster.compute.nodes,
        racks=racks.count if racks else 0,
        kw=racks.site_kw if racks else sum(group.kw * group.count for group in devices),
        typical_kw=exact(racks.typical_kw + racks.floor_kw)
        if racks
        else sum(group.typical_kw * group.count for group in devices),
        total=cluster.total,
        needed_gpus=cluster.compute.needed_gpus,
        lead_time_weeks=lead_time_weeks(cluster),
        ttft_ms=max((ttft for ttft, _ in latencies if ttft), default=None),
        itl_ms=max((itl for _, itl in latencies if itl), default=None),
        support=support_of(cluster.purchase) if cluster.purchase else None,
    )


def lead_time_weeks(cluster: Cluster) -> int:
    """The longest on the bill."""
    default = cluster.conventions.default_lead_time_weeks
    weeks = {part.lead_time_weeks for part in cluster.bill.parts.values()}
    return max([default if each is None else each for each in weeks], default=0)
