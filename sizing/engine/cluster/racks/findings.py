"""Where the racks meet the limits of the site."""

from sizing.engine.catalog.parts import GpuServer
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.racks.plan import RackPlan
from sizing.engine.cluster.racks.room import nodes_per_rack
from sizing.engine.common.exact import divide_up, exact, round_up
from sizing.engine.common.words import count, kilowatts, listing, number
from sizing.engine.compute.pools import Compute
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.site import Racks, RackType

LIQUID_QUESTIONS = "who maintains the loop, what a leak does, what water quality it needs, and who is on call"


def block_site(assembly: Assembly, rack_plan: RackPlan, compute: Compute) -> None:
    site, racks, trace = assembly.requirement.site, rack_plan.racks, assembly.trace
    if rack_plan.least_kw > racks.limit_kw:
        _block_power(assembly, rack_plan, compute)
    if site.total_kw and racks.site_kw > site.total_kw:
        trace.block(
            "site_power_short",
            f"The design needs {kilowatts(racks.site_kw)} in all, and the site has "
            f"{kilowatts(site.total_kw)}.",
            "Bring in more power, which takes quarters and not weeks; use colocation; or buy fewer nodes.",
        )
    if site.rack_positions and racks.positions > site.rack_positions:
        cdus = f" and {count(racks.floor_cdus, 'CDU')}" * bool(racks.floor_cdus)
        denser = "raise the power a rack so that each holds more, " if racks.bound_by == "power" else ""
        trace.block(
            "rack_space_short",
            f"The design needs {count(racks.count, 'rack')}{cdus}, and the site has room for "
            f"{site.rack_positions:,}.",
            f"Find {count(racks.positions - site.rack_positions, 'more position')}, {denser}use colocation, "
            "or buy fewer nodes.",
        )
    if site.floor_kg_m2 and racks.floor_kg_m2 > site.floor_kg_m2:
        trace.block(
            "floor_overloaded",
            f"{_heaviest(racks)}, and the floor takes {number(site.floor_kg_m2)}.",
            "Have a structural engineer spread the load or strengthen the floor, put less in each "
            "rack, or use colocation.",
        )


def note_site(assembly: Assembly, rack_plan: RackPlan, node: DeviceGroup) -> None:
    """`node` is the server of the largest pool."""
    racks, raised_kg_m2 = rack_plan.racks, assembly.conventions.raised_floor_kg_m2
    if rack_plan.least_kw <= racks.limit_kw:
        _check_power(assembly, rack_plan, node)
    _check_supplies(assembly)
    _check_cooling(assembly, racks)
    if not assembly.requirement.site.floor_kg_m2 and racks.floor_kg_m2 > raised_kg_m2:
        assembly.trace.warn(
            "floor_unconfirmed",
            f"{_heaviest(racks)}, more than the {number(raised_kg_m2)} that a standard raised floor takes.",
            "Have a structural engineer confirm the floor in writing.",
        )


def _heaviest(racks: Racks) -> str:
    return f"The heaviest rack puts {number(racks.floor_kg_m2)} kg/m² on its footprint"


def air_kw(kind: RackType, racks: Racks) -> float:
    """The heat of one rack that ends in the room's air."""
    return exact(kind.kw - kind.liquid_kw * all(loop.needs_water for loop in racks.loops))


def _check_cooling(assembly: Assembly, racks: Racks) -> None:
    limit, warn = assembly.conventions.contained_air_kw, assembly.trace.warn
    densest_kw, in_air_kw = (
        max(kind.kw for kind in racks.types),
        max(air_kw(kind, racks) for kind in racks.types),
    )
    if racks.loops:
        takes = "the building's water" if all(loop.needs_water for loop in racks.loops) else "the room's air"
        warn(
            "cooling_beyond_air" if densest_kw > limit >= in_air_kw else "liquid_cooling",
            f"These servers are liquid-cooled, and CDUs pass "
            f"{kilowatts(sum(each.heat_kw for each in racks.loops))} "
            f"of their heat to {takes}. That is a decision about the building.",
            f"Settle {LIQUID_QUESTIONS}.",
        )
    if in_air_kw > limit:
        warn(
            "cooling_beyond_air",
            f"The densest rack gives off {kilowatts(in_air_kw)} into the air, past the {number(limit)} "
            "kW that air removes. That is a decision about the building.",
            "Have the hall's cooling vendor confirm that it can take this, or bring water to the racks."
            if racks.loops
            else f"Limit racks to {number(limit)} kW, or bring water to them and settle {LIQUID_QUESTIONS}.",
        )


def _check_supplies(assembly: Assembly) -> None:
    if on_busbar := [g.label for g in assembly.with_role("cdu", "oob") if g.on_busbar]:
        assembly.trace.note(
            "busbar_powered",
            "A rack-scale system has no outlets, so whatever is added to it takes power from its busbar: "
            f"the {listing(sorted({label.removesuffix(' on a busbar') for label in on_busbar}))}.",
            "Order their busbar versions with the rack, as the bill says. They are priced as the usual ones.",
        )
    for group in assembly.with_role("gpu_node"):
        server = assembly.catalog.by_sku[group.sku]
        if isinstance(server, GpuServer) and (server.psu_needed or 0) > server.psu_count // 2:
            assembly.trace.note(
                "one_feed_short",
                f"The {server.name} needs {server.psu_needed} of its {server.psu_count} power supplies to "
                f"run at full speed, and one feed has {server.psu_count // 2}. If a feed fails, it slows "
                "down or stops.",
                "Ask its maker for more supplies, or cap the GPUs' power to what one feed carries.",
            )


def _block_power(assembly: Assembly, rack_plan: RackPlan, compute: Compute) -> None:
    c, racks, trace = assembly.conventions, rack_plan.racks, assembly.trace
    limit = number(racks.limit_kw)
    needed = number(round_up(rack_plan.least_kw * 10) / 10)
    heaviest = max(assembly.devices.values(), key=lambda group: group.kw * group.sold_in)
    one = (
        f"one {assembly.part(heaviest.sku).name}"
        if heaviest.sold_in > 1
        else f"a rack with just one of the {heaviest.label}"
    )
    given = (
        f"The site gives a rack {limit} kW"
        if assembly.requirement.site.rack_kw
        else f"A rack is assumed to have {limit} kW"
    )
    rented = max(c.rack_kw, round_up(rack_plan.least_kw))
    trace.block(
        "rack_power_too_low",
        f"{given}, and {one} needs {number(rack_plan.least_kw)} kW.",
        f"Upgrade the power to at least {needed} kW a rack, which takes quarters and not weeks; "
        f"or move to colocation, where {number(rented)} kW racks can be rented"
        f"{_lighter(assembly, rack_plan, compute)}",
    )


def _check_power(assembly: Assembly, rack_plan: RackPlan, node: DeviceGroup) -> None:
    c, racks, trace = assembly.conventions, rack_plan.racks, assembly.trace
    limit = number(racks.limit_kw)
    if assembly.requirement.site.rack_kw is None:
        densest = kilowatts(max(kind.kw for kind in racks.types))
        trace.warn(
            "rack_power_unconfirmed",
            f"The site's power is not confirmed. This design puts up to {densest} in a rack, and "
            "many sites offer only 5 to 8.",
            "Get the power available to each rack in writing before ordering.",
        )
        return
    usual, _ = nodes_per_rack(node, c.rack_kw, c.rack_usable_ru, rack_plan.oob_kw)
    wasted = divide_up(node.count, max(1, racks.nodes_per_rack)) - divide_up(node.count, max(1, usual))
    if wasted > 0 and racks.limit_kw < c.rack_kw:
        trace.warn(
            "racks_spread_out",
            f"At {limit} kW a rack holds {count(racks.nodes_per_rack, 'server')}, which takes "
            f"{count(wasted, 'more rack')} than at {number(c.rack_kw)} kW.",
            "More power a rack would free that floor space.",
        )


def _lighter(assembly: Assembly, rack_plan: RackPlan, compute: Compute) -> str:
    """The end of the remedy: a lighter platform as one more way out, or why it is none."""
    catalog, room_kw = assembly.catalog, rack_plan.racks.limit_kw - rack_plan.oob_kw
    fitting = [
        each
        for each in catalog.servers.values()
        if each.server.provisioned_kw <= room_kw and assembly.build.recommends(each)
    ]
    if not fitting:
        return ". No lighter platform that we recommend fits, though small work may suit a desk-side box."
    best = max(fitting, key=lambda each: (each.is_hgx, each.server.provisioned_kw))
    lighter = f"the {best.gpu.name} server at {number(best.server.provisioned_kw)} kW"
    acts_as_one = any(plan.together > 1 for plan in compute.plans) or assembly.requirement.coupled
    if acts_as_one and not best.is_hgx:
        return (
            f". A lighter platform, {lighter}, would fit, but it can only run work that needs no more "
            "than one GPU at a time."
        )
    return (
        f"; or choose a lighter platform, {lighter}{'' if best.is_hgx else ', if the work suits one card'}."
    )
