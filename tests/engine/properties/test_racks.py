"""Each rack's contents, added up from the catalog."""

from collections import Counter, defaultdict

import pytest

from sizing.engine.catalog.parts import Pdu, Switch
from sizing.engine.report.cable_schedule import placements
from sizing.engine.report.power_schedule import power_links
from tests.engine.properties.proving import LARGEST, blockers, for_every_design
from tests.engine.properties.strategies import CATALOG

# Three H200 nodes draw exactly 30.6 kW, which leaves nothing for the rack's own switch.
EXACTLY_FULL = {"nodes": 9, "platform": "h200", "site": {"rack_kw": 30.6}}
SPACE_BOUND = {"nodes": 33, "platform": "b300", "site": {"rack_kw": 200, "voltage": 208}}
FLOAT_NOISE = 1e-6


def watts(devices):
    part = CATALOG.by_sku[devices.sku]
    return part.power_w if isinstance(part, Switch) else part.provisioned_kw * 1000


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
    assert Counter(spot.name for spot, _ in placed) == Counter(names)
    assert {spot.rack for spot, _ in placed} == set(range(1, design.headline.racks + 1))
    heights = {group.id: group.height_ru for group in design.inventory.devices}
    filled = [(spot.rack, spot.u + above) for spot, devices in placed for above in range(heights[devices])]
    assert len(set(filled)) == len(filled)
    assert all(1 <= u <= design.racks.height_ru for _, u in filled)
    if design.networks.oob:
        assert all(any(group.role == "oob" for group in held) for _, held in filled_racks(design))


@for_every_design(LARGEST, EXACTLY_FULL, SPACE_BOUND)
def test_no_rack_is_too_full_or_too_heavy_for_its_cabinet(design):
    for kind, held in filled_racks(design):
        cabinet = CATALOG.by_sku[design.racks.cabinet]
        parts = [CATALOG.by_sku[group.sku] for group in held]
        assert sum(part.height_ru for part in parts) == kind.used_ru <= cabinet.height_ru
        load_kg = sum(part.weight_kg for part in parts)
        assert load_kg <= cabinet.static_load_kg
        assert kind.weight_kg >= load_kg + cabinet.weight_kg - 0.5


@for_every_design(LARGEST, EXACTLY_FULL, SPACE_BOUND)
def test_no_rack_exceeds_the_site_limit_or_one_feed(design):
    total_kw = 0
    for kind, held in filled_racks(design):
        kw = sum(map(watts, held)) / 1000
        total_kw += kw
        assert kind.kw == pytest.approx(kw, abs=0.01)
        assert kw <= design.racks.limit_kw + FLOAT_NOISE or "rack_power_too_low" in blockers(design)
        circuit = CATALOG.by_sku[kind.circuit]
        (pdu,) = (pdu for pdu in CATALOG.on_sale(Pdu) if pdu.circuit == circuit.sku)
        assert kw <= kind.circuit_pairs * min(circuit.usable_kw, pdu.rated_kw) + FLOAT_NOISE
        assert circuit.volts == design.racks.voltage
    assert design.headline.kw == pytest.approx(total_kw, rel=1e-4, abs=0.05)


@for_every_design(LARGEST, SPACE_BOUND, {"nodes": 300, "platform": "h200", "site": {"rack_kw": 17}})
def test_every_inlet_has_a_cord_and_an_outlet_of_its_type(design):
    if not design.racks:
        return
    pdus = {k.first + rack: CATALOG.by_sku[k.pdu] for k in design.racks.types for rack in range(k.count)}
    outlets, cords, kw = set(), Counter(), Counter()
    for link in power_links(design):
        pdu, (outlet, number) = pdus[link.spot.rack], link.outlet.split("-")
        assert link.cord.inlet == link.inlet == CATALOG.by_sku[link.group.sku].psu_inlet
        assert outlet == ("C13" if link.inlet in ("C14", "C16") else "C19")
        assert 1 <= int(number) <= (pdu.c13_outlets if outlet == "C13" else pdu.c19_outlets)
        assert link.pdu.startswith(f"pdu-R{link.spot.rack}-{link.feed}")
        assert (link.pdu, link.outlet) not in outlets
        outlets.add((link.pdu, link.outlet))
        cords[link.spot.name, link.feed] += 1
        kw[link.pdu] += link.kw
        assert kw[link.pdu] <= pdu.rated_kw + FLOAT_NOISE
    for group in design.inventory.devices:
        part = CATALOG.by_sku[group.sku]
        for name in (f"{group.id}-{device + 1}" for device in range(group.count)):
            assert cords[name, "A"] == cords[name, "B"] == part.psu_count * part.inlets_per_psu / 2
