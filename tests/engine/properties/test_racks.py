"""Each rack's contents, added up from the catalog."""

from collections import Counter, defaultdict

import pytest

from sizing.engine.catalog.parts import Host, RackSystem
from sizing.engine.report.cable_schedule import placements
from sizing.engine.report.power_schedule import power_links
from tests.engine.properties.proving import LARGEST, blockers, for_every_design
from tests.engine.properties.strategies import CATALOG

# Three H200 nodes draw exactly 30.6 kW, which leaves nothing for the rack's own switch.
EXACTLY_FULL = {"nodes": 9, "platform": "h200", "site": {"rack_kw": 30.6}}
SPACE_BOUND = {"nodes": 33, "platform": "b300", "site": {"rack_kw": 200, "voltage": 208}}
FLOAT_NOISE = 1e-6


def watts(design, devices):
    """A rack-scale system's power is shared among its compute trays."""
    part = design.parts[devices.sku]
    if isinstance(part, RackSystem):
        return part.provisioned_kw * 1000 / part.trays * (devices.role == "gpu_node")
    return part.provisioned_kw * 1000 if isinstance(part, Host) else part.power_w


def filled_racks(design):
    """Each rack's type, and the device group of each thing in it."""
    groups = {group.id: group for group in design.inventory.devices}
    contents = defaultdict(list)
    for spot, devices in placements(design):
        contents[spot.rack].append(groups[devices])
    for kind in design.racks.types if design.racks else ():
        for rack in range(kind.first, kind.first + kind.count):
            yield kind, contents[rack]


@for_every_design(LARGEST, EXACTLY_FULL, SPACE_BOUND)
def test_every_device_is_in_exactly_one_rack(design):
    placed = list(placements(design))
    names = [
        f"{group.id}-{device + 1}" for group in design.inventory.devices for device in range(group.count)
    ]
    if not design.racks:
        return
    assert Counter(spot.name for spot, _ in placed) == Counter(names)
    assert {spot.rack for spot, _ in placed} == set(range(1, design.headline.racks + 1))
    heights = {group.id: group.height_ru for group in design.inventory.devices}
    filled = [(spot.rack, spot.u + above) for spot, devices in placed for above in range(heights[devices])]
    assert len(set(filled)) == len(filled)
    types = design.racks.types
    tops = {k.first + rack: k.height_ru or design.racks.height_ru for k in types for rack in range(k.count)}
    assert all(1 <= u <= tops[rack] for rack, u in filled)
    if design.networks.oob:
        assert all(any(group.role == "oob" for group in held) for _, held in filled_racks(design))


@for_every_design(LARGEST, EXACTLY_FULL, SPACE_BOUND)
def test_no_rack_is_too_full_or_too_heavy_for_its_cabinet(design):
    for kind, held in filled_racks(design):
        cabinet = CATALOG.by_sku[kind.system or design.racks.cabinet]
        parts = [design.parts[group.sku] for group in held if group.sku != kind.system]
        built_in_ru = cabinet.trays + cabinet.link_trays + cabinet.power_shelves if kind.system else 0
        assert built_in_ru + sum(part.height_ru for part in parts) == kind.used_ru <= cabinet.height_ru
        load_kg = sum(part.weight_kg for part in parts) + 40 * kind.manifolds
        assert kind.system or load_kg <= cabinet.static_load_kg
        assert kind.weight_kg >= load_kg + cabinet.weight_kg - 0.5


@for_every_design(LARGEST, EXACTLY_FULL, SPACE_BOUND)
def test_no_rack_exceeds_the_site_limit_or_one_feed(design):
    total_kw = 0
    for kind, held in filled_racks(design):
        kw = sum(watts(design, group) for group in held) / 1000
        total_kw += kw
        assert kind.kw == pytest.approx(kw, abs=0.01)
        assert kw <= design.racks.limit_kw + FLOAT_NOISE or "rack_power_too_low" in blockers(design)
        circuit = CATALOG.by_sku[kind.circuit]
        if kind.system:
            assert circuit.usable_kw >= 33
        else:
            assert (
                kw
                <= kind.circuit_pairs * min(circuit.usable_kw, CATALOG.by_sku[kind.pdu].rated_kw)
                + FLOAT_NOISE
            )
        assert circuit.volts == design.racks.voltage or (circuit.volts, design.racks.voltage) == (230, 400)
    if design.racks:
        assert design.headline.kw == pytest.approx(total_kw + design.racks.floor_kw, rel=1e-4, abs=0.05)


@for_every_design({"nodes": 70, "pins": {"server": "oam-mi355x-liquid"}, "site": {"rack_kw": 200}})
def test_every_liquid_cooled_rack_has_a_manifold_and_a_cdu_that_carry_it(design):
    for kind, held in filled_racks(design):
        shares = [(group, getattr(design.parts[group.sku], "liquid_share", 0)) for group in held]
        cooled = [(group, share) for group, share in shares if share and group.role == "gpu_node"]
        assert kind.liquid_kw == pytest.approx(sum(watts(design, g) * share for g, share in cooled) / 1000)
        assert kind.system or 8 * kind.manifolds >= len(cooled)
        for loop in (loop for loop in design.racks.loops if loop.devices in {g.id for g, _ in cooled}):
            cdu, working = design.parts[loop.cdu], loop.cdus - loop.spare_cdus
            assert any(group.sku == loop.cdu for group in held) == loop.in_rack
            assert (
                cdu.capacity_kw >= sum(watts(design, g) * s for g, s in cooled if g.id == loop.devices) / 1000
            )
            assert working * cdu.capacity_kw >= loop.heat_kw
            assert working * cdu.flow_lpm >= loop.flow_lpm
            assert working * cdu.racks_served >= loop.racks


@for_every_design(LARGEST, SPACE_BOUND, {"nodes": 300, "platform": "h200", "site": {"rack_kw": 17}})
def test_every_inlet_has_a_cord_and_an_outlet_of_its_type(design):
    if not design.racks:
        return
    pdus = {k.first + rack: CATALOG.by_sku.get(k.pdu) for k in design.racks.types for rack in range(k.count)}
    outlets, cords, kw = set(), Counter(), Counter()
    for link in power_links(design):
        if link.group.role == "power_shelf":
            continue
        pdu, (outlet, number) = pdus[link.spot.rack], link.outlet.split("-")
        assert link.cord.inlet == link.inlet == design.parts[link.group.sku].psu_inlet
        assert outlet == ("C13" if link.inlet in ("C14", "C16") else "C19")
        assert 1 <= int(number) <= (pdu.c13_outlets if outlet == "C13" else pdu.c19_outlets)
        assert link.pdu.startswith(f"pdu-R{link.spot.rack}-{link.feed}")
        assert (link.pdu, link.outlet) not in outlets
        outlets.add((link.pdu, link.outlet))
        cords[link.spot.name, link.feed] += 1
        kw[link.pdu] += link.kw
        assert kw[link.pdu] <= pdu.rated_kw + FLOAT_NOISE
    for group in (group for group in design.inventory.devices if not group.on_busbar):
        part = design.parts[group.sku]
        for name in (f"{group.id}-{device + 1}" for device in range(group.count)):
            assert cords[name, "A"] == cords[name, "B"] == part.psu_count * part.inlets_per_psu / 2
