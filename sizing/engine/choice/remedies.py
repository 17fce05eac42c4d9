"""Remedies that are changes to the request. Each is sized, and offered only if it removes its finding."""

from collections.abc import Callable

from sizing.engine.choice.brief import Brief
from sizing.engine.choice.ranking import recommend
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count, kilowatts
from sizing.engine.compute.findings import note_compute
from sizing.engine.design.changes import Change
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch
from sizing.engine.values import RequestError

Remedy = tuple[str, Patch]  # a label, and what to set


def _open_platform(brief: Brief, cluster: Cluster) -> Remedy | None:
    patch: Patch = {"platform": None, "pins.server": None, **brief.keeping_measurements}
    return ("Leave the platform open", patch | CLOUD_PRICES_CLEARED) if brief.pinned else None


def _enough_gpus(brief: Brief, cluster: Cluster) -> Remedy:
    gpus = cluster.compute.needed_gpus
    return f"Raise the count to {count(gpus, 'GPU')}", {"gpus": gpus, "nodes": None}


def _enough_power(brief: Brief, cluster: Cluster) -> Remedy | None:
    kw = cluster.rack_plan and round_up(cluster.rack_plan.least_kw * 10) / 10
    return (f"Give each rack {kilowatts(kw)}", {"site.rack_kw": kw}) if kw else None


def _enough_positions(brief: Brief, cluster: Cluster) -> Remedy | None:
    racks = cluster.rack_plan and cluster.rack_plan.racks.count
    return (f"Find room for {count(racks, 'rack')}", {"site.rack_positions": racks}) if racks else None


def _tuned(brief: Brief, cluster: Cluster) -> Remedy:
    served = (index for index, task in enumerate(brief.tasks) if task.kind == "inference")
    return "Tune the serving software", {f"workloads.{index}.software": "tuned" for index in served}


_REMEDIES: dict[FindingCode, Callable[[Brief, Cluster], Remedy | None]] = {
    "platform_unsuitable": _open_platform,
    "latency_unreachable": _open_platform,
    "fp64_slow": _open_platform,
    "undersized": _enough_gpus,
    "tuning_would_save": _tuned,
    "cache_too_small": lambda brief, cluster: (
        "Fit RAM of twice the GPU memory",
        {"options.host_ram_ratio": 2},
    ),
    "rack_power_too_low": _enough_power,
    "rack_space_short": _enough_positions,
    "fabric_left_out": lambda brief, cluster: ("Put the GPU fabric back", {"options.gpu_fabric": True}),
    "fabric_needed": lambda brief, cluster: ("Put the GPU fabric back", {"options.gpu_fabric": True}),
    "no_shared_storage": lambda brief, cluster: ("Put the fast tier back", {"storage.fast_tier": True}),
    "uneven_spines": lambda brief, cluster: ("Ask for even spines", {"options.even_spines": True}),
}


def offer_remedies(brief: Brief, cluster: Cluster) -> None:
    """Attach them to the findings in the cluster's trace."""
    for code in _REMEDIES.keys() & {finding.code for finding in cluster.trace.findings}:
        if (remedy := _REMEDIES[code](brief, cluster)) and (change := _sized(brief, code, *remedy)):
            cluster.trace.offer(code, [change])


def _sized(brief: Brief, code: FindingCode, label: str, patch: Patch) -> Change | None:
    try:
        after = recommend(brief.changed(patch)).chosen
    except RequestError:
        return None  # the remedy is past a field's limit
    trace = Trace(explains=False)
    trace.findings += after.day_one.trace.findings
    note_compute(after.compute, brief.catalog.sizing, trace)
    if after.unfit or any(finding.code == code for finding in trace.findings):
        return None
    return Change(label=label, total=after.day_one.total, set=patch)
