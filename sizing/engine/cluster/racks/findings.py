"""Where the racks meet the limits of the site."""

from sizing.engine.cluster.assembly import Build
from sizing.engine.cluster.racks.layout import Layout, nodes_per_rack
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.common.words import count, kilowatts, number
from sizing.engine.design.inventory import DeviceGroup

LIQUID_QUESTIONS = "who maintains the loop, what a leak does, what water quality it needs, and who is on call"


def check_site(build: Build, layout: Layout, node: DeviceGroup, *, acts_as_one: bool) -> None:
    _check_power(build, layout, node, acts_as_one=acts_as_one)
    c, site, racks, trace = build.c, build.requirement.site, layout.racks, build.trace
    if site.rack_positions and racks.count > site.rack_positions:
        denser = "raise the power a rack so that each holds more, " if racks.bound_by == "power" else ""
        trace.block(
            "rack_space_short",
            f"The design needs {count(racks.count, 'rack')}, and the site has room for "
            f"{site.rack_positions:,}.",
            f"Find {count(racks.count - site.rack_positions, 'more position')}, {denser}use colocation, "
            "or buy fewer nodes.",
        )
    densest_kw = max(kind.kw for kind in racks.types)
    if densest_kw > c.contained_air_kw:
        trace.warn(
            "cooling_beyond_air",
            f"The densest rack gives off {kilowatts(densest_kw)}, past the {number(c.contained_air_kw)} "
            "kW that air removes. That is a decision about the building, and the catalog has no "
            "liquid-cooled server.",
            f"Limit racks to {number(c.contained_air_kw)} kW, or bring water to them and settle "
            f"{LIQUID_QUESTIONS}.",
        )
    load = max(kind.floor_kg_m2 for kind in racks.types)
    heaviest = f"The heaviest rack puts {number(load)} kg/m² on its footprint"
    if site.floor_kg_m2 and load > site.floor_kg_m2:
        trace.block(
            "floor_overloaded",
            f"{heaviest}, and the floor takes {number(site.floor_kg_m2)}.",
            "Have a structural engineer spread the load or strengthen the floor, put less in each "
            "rack, or use colocation.",
        )
    elif not site.floor_kg_m2 and load > c.raised_floor_kg_m2:
        message = (
            f"{heaviest}, more than the {number(c.raised_floor_kg_m2)} that a standard raised floor takes."
        )
        trace.warn("floor_unconfirmed", message, "Have a structural engineer confirm the floor in writing.")


def _check_power(build: Build, layout: Layout, node: DeviceGroup, *, acts_as_one: bool) -> None:
    c, racks, trace = build.c, layout.racks, build.trace
    limit = number(racks.limit_kw)
    if layout.least_kw > racks.limit_kw:
        needed = number(round_up(layout.least_kw * 10) / 10)
        heaviest = max(build.devices.values(), key=lambda group: group.kw)
        trace.block(
            "rack_power_too_low",
            f"The site gives a rack {limit} kW, and a rack with just one of the {heaviest.label} needs "
            f"{number(layout.least_kw)} kW.",
            f"Upgrade the power to at least {needed} kW a rack, which takes quarters and not weeks; "
            f"or move to colocation, where {number(c.rack_kw)} kW racks can be rented"
            f"{_lighter(build, layout, acts_as_one=acts_as_one)}",
        )
        return
    if build.requirement.site.rack_kw is None:
        densest = kilowatts(max(kind.kw for kind in racks.types))
        trace.warn(
            "rack_power_unconfirmed",
            f"The site's power is not confirmed. This design puts up to {densest} in a rack, and "
            "many halls offer only 5 to 8.",
            "Get the power available to each rack in writing before ordering.",
        )
        return
    usual, _ = nodes_per_rack(node, c.rack_kw, c.rack_usable_ru, layout.oob_kw)
    wasted = divide_up(node.count, max(1, racks.nodes_per_rack)) - divide_up(node.count, max(1, usual))
    if wasted > 0:
        trace.warn(
            "racks_spread_out",
            f"At {limit} kW a rack holds {count(racks.nodes_per_rack, 'server')}, which takes "
            f"{count(wasted, 'more rack')} than at {number(c.rack_kw)} kW.",
            "More power a rack would free that floor space.",
        )


def _lighter(build: Build, layout: Layout, *, acts_as_one: bool) -> str:
    """The end of the remedy: a lighter platform as one more way out, or why it is none."""
    catalog, room_kw = build.catalog, layout.racks.limit_kw - layout.oob_kw
    fitting = [
        s for s in catalog.platforms.values() if s.provisioned_kw <= room_kw and not s.only_when_pinned
    ]
    if not fitting:
        return ". No lighter platform that we recommend fits, though small work may suit a desk-side box."
    server = max(fitting, key=lambda each: (each.is_hgx, each.provisioned_kw))
    lighter = f"the {catalog.gpus[server.gpu].name} server at {number(server.provisioned_kw)} kW"
    if acts_as_one and not server.is_hgx:
        return (
            f". A lighter platform, {lighter}, would fit, but it can only run work that needs no more "
            "than one GPU at a time."
        )
    return (
        f"; or choose a lighter platform, {lighter}{'' if server.is_hgx else ', if the work suits one card'}."
    )
