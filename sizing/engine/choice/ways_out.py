"""What might remove each finding. Nothing here is offered until `remedies` has sized it."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

from sizing.engine.choice.brief import Brief
from sizing.engine.choice.levers import lighter_work
from sizing.engine.choice.ranking import recommend
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count, dollars, kilowatts, listing, number
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.codes import FindingCode
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch
from sizing.engine.values import BuildName


class Remedy(NamedTuple):
    label: str
    patch: Patch

    def and_(self, other: "Remedy") -> "Remedy":
        return Remedy(
            f"{self.label}, and {other.label[0].lower()}{other.label[1:]}", self.patch | other.patch
        )


Way = Callable[[Brief], Iterator[Remedy]]
"""Remedies of one kind, the mildest first. The first that works is offered."""

# What a site's answers hold besides the limits of its own hall.
_NO_LIMITS = {"racks_from", "colo_years", "voltage", "racks_per_row", "tray_height_m", "row_pitch_m"}


def _cluster(brief: Brief, *, at_horizon: bool = False) -> Cluster:
    chosen = recommend(brief).chosen
    return chosen.final if at_horizon else chosen.day_one


def _setting(label: str, patch: Patch) -> Way:
    return lambda brief: iter([Remedy(label, patch)])


def _both(first: Way, second: Way) -> Way:
    """The second alone, and then with the first."""

    def way(brief: Brief) -> Iterator[Remedy]:
        yield from second(brief)
        for one in first(brief):
            yield from (one.and_(other) for other in second(brief.changed(one.patch)))

    return way


def _build(name: BuildName) -> Way:
    def way(brief: Brief) -> Iterator[Remedy]:
        # The resilient build already has whatever the lean one would bring.
        if brief.build.name not in (name, "resilient"):
            yield Remedy(f"Take the {name} build", brief.to_build(name))

    return way


def _without(brief: Brief, fields: list[str]) -> Patch:
    """A pinned server names the platform too, so the two go together."""
    patch: Patch = dict.fromkeys(fields)
    if "pins.server" in patch:
        patch = {"platform": None, **patch, **brief.keeping_measurements, **CLOUD_PRICES_CLEARED}
    return patch


def _open_platform(brief: Brief) -> Iterator[Remedy]:
    if brief.requirement.platform:
        yield Remedy("Leave the platform open", _without(brief, ["pins.server"]))


def _lighter(code: LighterCode, steps: int = 1) -> Way:
    def way(brief: Brief) -> Iterator[Remedy]:
        patch: Patch = {}
        for _ in range(steps):
            plans = recommend(brief.changed(patch)).chosen.compute.plans
            if lever := next((each for each in lighter_work(plans) if each.code == code), None):
                patch = patch | lever.patch
                yield Remedy(lever.label, patch)

    return way


def _reachable_limits(brief: Brief) -> Iterator[Remedy]:
    patch: Patch = {}
    limits = []
    for index, plan in enumerate(_cluster(brief).compute.plans):
        for missed in plan.missed_limits:
            patch[f"workloads.{index}.{missed.field}"] = missed.safe_ms
            limits.append(f"{number(missed.safe_ms)} ms {missed.what}")
    if patch:
        yield Remedy(f"Allow {listing(list(dict.fromkeys(limits)))}", patch)


def _enough_gpus(brief: Brief) -> Iterator[Remedy]:
    gpus = _cluster(brief).compute.needed_gpus
    yield Remedy(f"Raise the count to {count(gpus, 'GPU')}", {"gpus": gpus, "nodes": None})
    yield Remedy("Leave the count open", {"gpus": None, "nodes": None})


def _enough_power(brief: Brief) -> Iterator[Remedy]:
    if plan := _cluster(brief).rack_plan:
        kw = round_up(plan.least_kw * 10) / 10
        is_known = brief.requirement.site.rack_kw
        label = (
            f"Upgrade to {kilowatts(kw)} a rack, which takes quarters"
            if is_known
            else f"Give each rack {kilowatts(kw)}"
        )
        yield Remedy(label, {"site.rack_kw": kw})


def _enough_site_power(brief: Brief) -> Iterator[Remedy]:
    if brief.requirement.site.total_kw and (plan := _cluster(brief, at_horizon=True).rack_plan):
        kw = ceil(plan.racks.site_kw)
        yield Remedy(f"Bring {kilowatts(kw)} to the site, which takes quarters", {"site.total_kw": kw})


def _unpinned(brief: Brief) -> Iterator[Remedy]:
    """A pin that can't work is named in its finding."""
    said = " ".join(finding.message for finding in _cluster(brief).trace.blockers)
    if fields := [f"pins.{pin}" for pin, sku in brief.requirement.pins if sku and f"({sku})" in said]:
        yield Remedy("Leave that part open", _without(brief, fields))


def _usual_power(brief: Brief) -> Iterator[Remedy]:
    kw = brief.catalog.sizing.rack_kw
    if (brief.requirement.site.rack_kw or kw) < kw:
        yield Remedy(f"Upgrade to {kilowatts(kw)} a rack", {"site.rack_kw": kw})


def _air_cooled(brief: Brief) -> Iterator[Remedy]:
    kw = brief.catalog.sizing.contained_air_kw
    yield Remedy(f"Limit each rack to {kilowatts(kw)}", {"site.rack_kw": kw})


def _enough_positions(brief: Brief) -> Iterator[Remedy]:
    if brief.requirement.site.rack_positions and (plan := _cluster(brief, at_horizon=True).rack_plan):
        racks = plan.racks.positions
        yield Remedy(f"Find room for {count(racks, 'rack')}", {"site.rack_positions": racks})


def _stronger_floor(brief: Brief) -> Iterator[Remedy]:
    if plan := _cluster(brief).rack_plan:
        load = ceil(plan.racks.floor_kg_m2)
        yield Remedy(f"Strengthen the floor to {load:,} kg/m²", {"site.floor_kg_m2": load})
        # A stronger floor lets more into each rack, which then weighs more.
        yield Remedy("Have the floor made fit for these racks", {"site.floor_kg_m2": None})


def _colocation(brief: Brief) -> Iterator[Remedy]:
    """The limits of the customer's own hall stay behind."""
    limits = sorted(brief.requirement.site.model_fields_set - _NO_LIMITS)
    patch: Patch = {"site.racks_from": "colo", **{f"site.{name}": None for name in limits}}
    yield Remedy(f"Rent {kilowatts(brief.catalog.sizing.rack_kw)} racks in colocation", patch)


def _no_options(brief: Brief) -> Iterator[Remedy]:
    asked = brief.requirement
    fields = [f"options.{name}" for name in sorted(asked.options.model_fields_set - {"build"})]
    fields += [f"pins.{name}" for name in sorted(asked.pins.model_fields_set)]
    if fields:
        yield Remedy("Leave out the options and chosen parts", _without(brief, fields))


def _stand_ins(brief: Brief) -> Iterator[Remedy]:
    """The resilient build is sized already, so it is tried first."""
    yield from _build("resilient")(brief)
    cluster = _cluster(brief)
    patch: Patch = {"options.redundant_fabric": True}
    if any(pool.nodes == 1 for pool in cluster.compute.working_pools):
        patch["options.spare_nodes"] = 1
    if cluster.management_nodes == 1:
        patch["options.management_nodes"] = cluster.conventions.management_nodes
    if brief.requirement.growth.is_proof_of_concept:
        patch["growth.outlook"] = "fixed"
    yield Remedy("Add a stand-in for everything that has none", patch)


def _tuned(brief: Brief) -> Iterator[Remedy]:
    served = (index for index, task in enumerate(brief.tasks) if task.kind == "inference")
    yield Remedy("Tune the serving software", {f"workloads.{index}.software": "tuned" for index in served})


def _enough_budget(brief: Brief) -> Iterator[Remedy]:
    usd = ceil(_cluster(brief).total)
    yield Remedy(f"Raise the budget to {dollars(usd)}", {"budget_usd": usd})


_lean, _lower_precision = _build("lean"), _lighter("lower_precision", steps=2)
_less_to_house = _lean, _open_platform, _both(_open_platform, _lower_precision), _colocation
_fabric = _setting("Put the GPU fabric back", {"options.gpu_fabric": True})
_fast_tier = _setting("Add shared storage", {"storage.fast_tier": True})
_background = _setting("Write checkpoints in the background", {"storage.async_checkpoints": True})
_usual_checkpoints = _setting(
    "Take the usual checkpoints",
    {"storage.checkpoint_interval_min": None, "storage.checkpoint_pause_s": None},
)

# A blocker's last way is its most direct: see `remedies`.
CLUSTER_WAYS: dict[FindingCode, tuple[Way, ...]] = {
    "platform_unsuitable": (_lean, _lower_precision, _lighter("longer_deadline"), _open_platform),
    "latency_unreachable": (_open_platform, _lower_precision, _tuned, _reachable_limits),
    "catalog_gap": (_unpinned, _open_platform, _no_options),
    "rack_power_too_low": (*_less_to_house, _enough_power),
    "rack_space_short": (*_less_to_house, _usual_power, _enough_positions),
    "floor_overloaded": (*_less_to_house, _stronger_floor),
    "site_power_short": (*_less_to_house, _enough_site_power),
    "no_facility_water": (
        _open_platform,
        _setting("Bring water to the racks", {"site.facility_water": True}),
    ),
    "growth_limited": (_enough_positions, _enough_site_power, _colocation),
    "over_budget": (_both(_lean, _lower_precision), _enough_budget),
    "undersized": (_lighter("offload"), _lower_precision, _enough_gpus),
    "tuning_would_save": (_tuned,),
    "cache_too_small": (_setting("Fit RAM of twice the GPU memory", {"options.host_ram_ratio": 2}),),
    "fp64_slow": (_open_platform,),
    "consumer_gpu": (_open_platform,),
    "single_point_of_failure": (_stand_ins,),
    "fabric_needed": (_fabric,),
    "no_shared_storage": (_fast_tier,),
    "checkpoints_slow": (_usual_checkpoints,),
    "fabric_left_out": (_fabric,),
    "uneven_spines": (_setting("Ask for even spines", {"options.even_spines": True}),),
    "local_nvme_short": (_fast_tier,),
    "storage_links_short": (_background,),
    "racks_spread_out": (_usual_power,),
    "cooling_beyond_air": (_air_cooled,),
}

_servers = _both(_open_platform, _setting("Use servers in racks", {"deployment": "cluster"}))

BOX_WAYS: dict[FindingCode, tuple[Way, ...]] = {
    "platform_unsuitable": (_open_platform, _servers),
    "latency_unreachable": (_open_platform, _servers),
    "outlet_too_small": (_setting("Give it a circuit of its own", {"box.outlet": None}), _servers),
    "undersized": (_setting("Leave the count open", {"gpus": None, "nodes": None}),),
}
