"""What the buyer must settle before ordering, in the order that it bites."""

from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import cast

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import GpuServer
from sizing.engine.catalog.rack_parts import Cdu, Circuit
from sizing.engine.cluster.headline import lead_time_weeks
from sizing.engine.cluster.racks.findings import LIQUID_QUESTIONS, air_kw
from sizing.engine.cluster.stages import Cluster
from sizing.engine.common.exact import exact
from sizing.engine.common.words import count, dollars, kilowatts, listing, number
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.site import Check, CircuitNeed, Colocation, Facilities, Phase, Racks
from sizing.engine.values import CENT

BTU_H_PER_KW = 3412.142
LIQUID = "Direct-to-chip liquid"
_DATA_KINDS = {"compressed_media": "compressed images or video", "uncompressed_vision": "uncompressed images"}


def cooling_class(rack_kw: float, c: Conventions) -> str:
    """
    >>> cooling_class(10, Conventions()), cooling_class(51, Conventions())
    ('Room air', 'Rear-door heat exchangers')
    """
    classes = (
        (c.room_air_kw, "Room air"),
        (c.contained_air_kw, "Air with aisle containment or in-row coolers"),
        (c.rear_door_kw, "Rear-door heat exchangers"),
    )
    return next((name for most_kw, name in classes if rack_kw <= most_kw), LIQUID)


def schedule(lead_weeks: int, facilities_weeks: int, c: Conventions) -> tuple[Phase, ...]:
    """The order waits, if it must, so that the room is ready a week before the hardware arrives."""
    delivery = max(lead_weeks, facilities_weeks + 1)
    return (
        Phase(name="Facilities work", start_week=0, end_week=facilities_weeks),
        Phase(name="Order and delivery", start_week=delivery - lead_weeks, end_week=delivery),
        Phase(
            name="Installation and acceptance", start_week=delivery, end_week=delivery + c.installation_weeks
        ),
    )


def facilities(cluster: Cluster, racks: Racks) -> Facilities:
    c, codes = cluster.conventions, {finding.code for finding in cluster.trace.findings}
    densest_kw = max(kind.kw for kind in racks.types)
    heaviest = max(racks.types, key=lambda kind: kind.weight_kg)
    circuits = _circuits(cluster, racks)
    upgrade = codes & {"rack_power_too_low", "site_power_short", "cooling_beyond_air", "floor_overloaded"}
    water_kw = exact(sum(loop.heat_kw for loop in racks.loops if loop.needs_water))
    lead_weeks = lead_time_weeks(cluster)
    phases = schedule(
        lead_weeks, c.facilities_upgrade_weeks if upgrade or racks.loops else c.facilities_weeks, c
    )
    heat_btu_h = round(racks.site_kw * BTU_H_PER_KW)
    step = cluster.trace.step
    inputs = {"Power": kilowatts(racks.site_kw), "BTU/h a kW": number(BTU_H_PER_KW)}
    step("facilities.heat_btu_h", "Heat", "All the power drawn leaves as heat", inputs, heat_btu_h, "BTU/h")
    rule = "The heaviest rack, with its cabinet, over the cabinet's footprint"
    step(
        "facilities.floor_kg_m2",
        "Floor load",
        rule,
        {"Weight": f"{heaviest.weight_kg:,.0f} kg"},
        heaviest.floor_kg_m2,
        "kg/m²",
    )
    rule = "For each rack, two of the smallest circuit that carries it; more pairs where one is too small"
    step(
        "facilities.circuits",
        "Circuits",
        rule,
        {each.name: each.count for each in circuits},
        sum(each.count for each in circuits),
    )
    return Facilities(
        heat_kw=racks.site_kw,
        heat_btu_h=heat_btu_h,
        cooling_class=LIQUID if racks.loops else cooling_class(densest_kw, c),
        water_kw=water_kw,
        air_kw=exact(racks.site_kw - water_kw) if racks.loops else None,
        coolant_lpm=sum(loop.flow_lpm for loop in racks.loops),
        densest_rack_kw=densest_kw,
        heaviest_rack_kg=heaviest.weight_kg,
        floor_kg_m2=heaviest.floor_kg_m2,
        circuits=circuits,
        lead_time_weeks=lead_weeks,
        schedule=phases,
        checks=(
            _power(racks, densest_kw, circuits, codes, is_stated=bool(cluster.requirement.site.rack_kw)),
            _liquid(cluster, racks, water_kw, codes)
            if racks.loops
            else _cooling(racks, densest_kw, heat_btu_h, c),
            _floor(cluster, heaviest.weight_kg, heaviest.floor_kg_m2, codes),
            _fabric(cluster),
            _storage(cluster, codes),
            _lead_time(lead_weeks, phases),
        ),
        colocation=_colocation(cluster, racks),
    )


def _circuits(cluster: Cluster, racks: Racks) -> tuple[CircuitNeed, ...]:
    counts: Counter[str] = Counter()
    for kind in racks.types:
        counts[kind.circuit] += 2 * kind.circuit_pairs * kind.count
    circuits = ((cast(Circuit, cluster.catalog.by_sku[sku]), feeds) for sku, feeds in counts.items())
    return tuple(
        CircuitNeed(circuit=each.sku, name=each.name, plug=each.plug, count=feeds) for each, feeds in circuits
    )


def _power(
    racks: Racks,
    densest_kw: float,
    circuits: Iterable[CircuitNeed],
    codes: set[FindingCode],
    *,
    is_stated: bool,
) -> Check:
    feeds = listing([f"{each.count:,} x {each.name}" for each in circuits])
    limit = "stated" if is_stated else "assumed"
    systems = any(kind.system for kind in racks.types)
    is_short = "one_feed_short" in codes
    alone = "" if systems and is_short else ", either able to carry its rack alone"
    return Check(
        topic="power",
        title="Power",
        status="blocked"
        if codes & {"rack_power_too_low", "rack_space_short", "site_power_short"}
        else "open",
        facts=(
            (
                f"{kilowatts(racks.site_kw)} in {count(racks.count, 'rack')}; the densest takes "
                f"{kilowatts(densest_kw)} of the {kilowatts(racks.limit_kw)} {limit}."
            ),
            f"A and B feeds{alone}: {feeds}.",
            *(["A rack-scale system has no PDU: each power shelf takes a circuit."] if systems else []),
            *(["On one feed, a server's own supplies can't keep it at full speed."] if is_short else []),
            *(
                [f"The CDUs beside the racks draw {kilowatts(racks.floor_kw)} of this, fed apart."]
                if racks.floor_kw
                else []
            ),
        ),
        actions=("Get today's power budget for each rack in writing, net of what is already installed.",),
    )


def _cooling(racks: Racks, densest_kw: float, heat_btu_h: int, c: Conventions) -> Check:
    action = "Confirm that the hall can remove this heat, rack by rack."
    if densest_kw > c.contained_air_kw:
        action = f"This is past what air removes, so it is a building decision. Settle {LIQUID_QUESTIONS}."
    elif densest_kw >= c.dense_air_kw:
        action = (
            f"Many halls stop short of {number(c.dense_air_kw)} kW a rack on air: have the airflow "
            "checked by the cooling vendor."
        )
    return Check(
        topic="cooling",
        title="Cooling",
        status="open",
        facts=(
            f"{kilowatts(racks.site_kw)} of heat, or {heat_btu_h:,} BTU/h.",
            f"The densest rack needs: {cooling_class(densest_kw, c).lower()}.",
        ),
        actions=(action,),
    )


def _liquid(cluster: Cluster, racks: Racks, water_kw: float, codes: set[FindingCode]) -> Check:
    in_air_kw, servers = max(air_kw(kind, racks) for kind in racks.types), cluster.assembly.devices
    facts = [
        f"Of {kilowatts(racks.site_kw)} of heat, the building's water takes {kilowatts(water_kw)} and the "
        f"room's air {kilowatts(racks.site_kw - water_kw)}."
        if water_kw
        else f"All {kilowatts(racks.site_kw)} of heat ends in the room's air, since the CDUs use no water.",
        f"The air must take up to {kilowatts(in_air_kw)} from one rack.",
    ]
    actions = ["Have the hall's cooling vendor confirm what the air can take, rack by rack."]
    for loop in racks.loops:
        cdu = cast(Cdu, cluster.catalog.by_sku[loop.cdu])
        where = (
            "one in each liquid-cooled rack"
            if loop.in_rack
            else f"on the floor, {cdu.weight_kg:,.0f} kg each"
        )
        spare = f", {loop.spare_cdus} of them spare" if loop.spare_cdus else ""
        facts.append(
            f"{count(loop.cdus, 'CDU')} of {kilowatts(cdu.capacity_kw)} ({where}{spare}), for "
            f"{number(loop.flow_lpm)} l/min of coolant."
        )
        warmest_c = cast(GpuServer, cluster.catalog.by_sku[servers[loop.devices].sku]).max_coolant_c
        cold = (
            f"to keep the coolant under {number(warmest_c)} °C"
            if warmest_c
            else "for the coolant limit that the servers' maker gives"
        )
        if loop.needs_water:
            actions.append(
                f"Bring supply and return water to {count(loop.cdus, 'CDU')}: enough for "
                f"{kilowatts(loop.heat_kw)}, and cold enough {cold}. That pipework and its chillers are not "
                "on the bill."
            )
    return Check(
        topic="cooling",
        title="Cooling",
        status="blocked" if "no_facility_water" in codes else "open",
        facts=tuple(facts),
        actions=(*actions, f"Settle {LIQUID_QUESTIONS}."),
    )


def _floor(cluster: Cluster, weight_kg: float, kg_m2: float, codes: set[FindingCode]) -> Check:
    limit = cluster.requirement.site.floor_kg_m2
    return Check(
        topic="floor",
        title="Floor",
        status="blocked" if "floor_overloaded" in codes else "open",
        facts=(
            (
                f"The heaviest rack weighs about {round(weight_kg):,} kg: {number(kg_m2)} kg/m² over "
                "its own footprint."
            ),
            f"The floor is stated to take {number(limit)} kg/m²."
            if limit
            else "The floor's limit was not given.",
        ),
        actions=("Have a structural engineer confirm the floor and the delivery route, once, in writing.",),
    )


def _fabric(cluster: Cluster) -> Check:
    fabric = cluster.networks.gpu_fabric
    if not fabric:
        return Check(
            topic="fabric",
            title="GPU fabric",
            status="fine",
            facts=("This design has no GPU fabric.",),
            actions=(),
        )
    if not fabric.quoted:
        fact, action = "You supply the fabric, so it is specified and not priced.", "Budget for it apart."
    else:
        cost = cluster.bill.subtotal("gpu_fabric")
        fact = f"At list prices the fabric is {dollars(cost)}, {cost / (cluster.total or 1):.0%} of the bill."
        action = "Check that the budget covers its switches, optics and cables, and not only the servers."
    return Check(topic="fabric", title="GPU fabric", status="open", facts=(fact,), actions=(action,))


def _storage(cluster: Cluster, codes: set[FindingCode]) -> Check:
    tier, kind = cluster.storage.fast, cluster.requirement.storage.data_kind
    if not tier:
        facts = ("Everything is read from each server's own NVMe drives.",)
        return Check(topic="storage", title="Storage reads", status="fine", facts=facts, actions=())
    data = f", for {_DATA_KINDS[kind]}" if kind in _DATA_KINDS else ""
    if "storage_provisional" in codes:
        data += ", provisionally"
    rates = f"{number(tier.read_gb_s)} GB/s of reads and {number(tier.write_gb_s)} GB/s of writes"
    fact = f"Sized for {rates}{data}."
    if not tier.read_gb_s:
        fact = "No rule says how fast this work reads and writes, so no rate was sized for."
    return Check(
        topic="storage",
        title="Storage reads",
        status="open",
        facts=(fact,),
        actions=("Confirm how the data is read: its kind, its file sizes, and whether it is read in order.",),
    )


def _lead_time(lead_weeks: int, phases: tuple[Phase, ...]) -> Check:
    room, order, installation = phases
    when = f"in week {order.start_week}" if order.start_week else "now"
    return Check(
        topic="lead_time",
        title="Lead time",
        status="open",
        facts=(
            (
                f"The slowest part takes an estimated {count(lead_weeks, 'week')}, so week "
                f"{installation.end_week} is the earliest for service. A large order takes longer: the "
                "vendor confirms it."
            ),
        ),
        actions=(
            (
                f"Start the facilities work first, to finish by week {room.end_week}, and order the "
                f"hardware {when}."
            ),
        ),
    )


def _colocation(cluster: Cluster, racks: Racks) -> Colocation | None:
    assembly = cluster.assembly
    site, c = assembly.requirement.site, assembly.conventions
    if site.racks_from != "colo":
        return None
    years: int = assembly.trace.given(site.colo_years, 3, "site.colo_years", "Colocation term", "years")
    usual = {1: c.colo_1_year_usd_kw, 3: c.colo_3_year_usd_kw, 5: c.colo_5_year_usd_kw}[years]
    stated = assembly.requirement.ownership.colo_usd_kw_month
    rate = Decimal(str(usual if stated is None else stated)).quantize(CENT, ROUND_HALF_UP)
    monthly = (rate * Decimal(str(racks.site_kw))).quantize(CENT, ROUND_HALF_UP)
    inputs = {"Power": kilowatts(racks.site_kw), "Rate a kW a month": rate}
    assembly.trace.step(
        "facilities.colocation.monthly", "Colocation a month", "Provisioned kW x the rate", inputs, monthly
    )
    return Colocation(years=years, usd_per_kw_month=rate, monthly=monthly, total=monthly * 12 * years)
