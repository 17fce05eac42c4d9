from decimal import Decimal

import pytest

from sizing.engine.cluster.racks.feeds import Cords, choose_feed, feeds_at
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import PCIE, design, findings, h200s, quantities, serve, train


@pytest.mark.parametrize(
    ("platform", "nodes", "rack_kw", "expected"),
    [
        ("h200", 32, None, (3, "power")),
        ("b300", 32, None, (2, "power")),
        ("b300", 32, 30, (1, "power")),  # the out-of-band switch would break it
        ("b300", 3, 30, (2, "power")),  # and here there is none
        ("h200", 3, 30.6, (3, "power")),
        ("h200", 32, 60, (5, "power")),  # a tie
        ("h200", 32, 100, (5, "space")),
    ],
)
def test_nodes_a_rack(platform, nodes, rack_kw, expected):
    result = design(nodes=nodes, platform=platform, site={"rack_kw": rack_kw})
    assert (result.racks.nodes_per_rack, result.racks.bound_by) == expected
    assert ("rack_power_unconfirmed" in findings(result)) == (rack_kw is None)


def test_training_a_70b_model_on_256_h200s():
    result = design(train(), gpus=256, platform="h200")
    fabric = result.networks.gpu_fabric
    assert (result.pools[0].nodes, fabric.leaves, fabric.spines, result.management_nodes) == (32, 8, 4, 3)
    assert (result.buildable, result.storage.nodes) == (True, 5)
    assert [(kind.role, kind.count) for kind in result.racks.types] == [
        ("compute", 10),
        ("compute", 1),
        ("network", 1),
        ("storage", 1),
    ]


def test_a_hall_of_8_kw_racks_is_a_blocker_with_the_ways_out():
    result = design(train(), gpus=256, platform="h200", site={"rack_kw": 8})
    blocker = result.findings[0]
    assert (result.buildable, blocker.code, result.racks.nodes_per_rack) == (False, "rack_power_too_low", 0)
    assert all(way in blocker.remedy for way in ("10.4 kW", "quarters", "colocation"))
    assert result.pools[0].nodes == 32
    assert design(train(), gpus=256, platform="h200", site={"rack_kw": 10.4}).buildable


def test_spreading_out_shows_the_racks_that_it_wastes():
    assert "21 more racks" in findings(h200s(32, site={"rack_kw": 12}))["racks_spread_out"].message


def test_too_few_rack_positions_is_a_blocker():
    assert h200s(32, site={"rack_positions": 13}).buildable
    assert h200s(32, site={"rack_positions": 12}).findings[0].code == "rack_space_short"


def test_a_site_too_small_for_one_platform_gets_another():
    result = design(serve("llama-3.1-70b", concurrent_requests=500), site={"rack_kw": 12})
    assert (result.buildable, result.pools[0].platform) == (True, "h200")


def test_the_floor_is_checked_against_the_heaviest_rack():
    assert h200s(3, site={"floor_kg_m2": 700}).buildable  # 134 + 330 kg on 0.72 m²
    assert h200s(3, site={"floor_kg_m2": 600}).findings[0].code == "floor_overloaded"


def test_past_40_kw_cooling_is_a_building_decision():
    result = h200s(32, site={"rack_kw": 60})
    assert "who is on call" in findings(result)["cooling_beyond_air"].remedy
    assert result.facilities.cooling_class == "Rear-door heat exchangers"


@pytest.mark.parametrize(
    ("kw", "volts", "circuit", "pairs"),
    [
        (17.25, 415, "415v-3ph-30a", 1),
        (30.7, 415, "415v-3ph-60a", 1),
        (61, 415, "415v-3ph-60a", 2),
        (8.62, 208, "208v-3ph-50a", 1),  # the circuit below would do, but not its PDU
        (30.7, 208, "208v-3ph-60a", 2),
    ],
)
def test_feeds_are_the_smallest_circuit_in_the_fewest_pairs(kw, volts, circuit, pairs):
    feed, count = choose_feed([Cords("C13", 12, kw)], feeds_at(starter_catalog(), volts), volts)
    assert (feed.circuit.sku, count) == (circuit, pairs)


@pytest.mark.parametrize("source", ["customer", "colo"])
def test_racks_are_on_the_bill_only_when_we_supply_them(source):
    assert quantities(h200s(1), "racks") == {"rack-42u": 1, "pdu-415v-3ph-30a": 2, "whip-415v-3ph-30a": 2}
    assert h200s(1, site={"racks_from": source}).bom.total == 323_685 + 5_499 + 8 * 22  # its card and cords


def test_colocation_is_priced_apart_for_its_term():
    colo = h200s(1, site={"racks_from": "colo", "colo_years": 5}).facilities.colocation
    assert (colo.monthly, colo.total) == (Decimal("1836.00"), Decimal("110160.00"))


def test_the_facilities_sheet_keeps_its_order():
    facilities = h200s(1).facilities
    assert [check.topic for check in facilities.checks] == [
        "power",
        "cooling",
        "floor",
        "fabric",
        "storage",
        "lead_time",
    ]
    assert (facilities.heat_btu_h, facilities.lead_time_weeks) == (round(10.2 * 3412.142), 8)


@pytest.mark.parametrize("request_", [{"platform": PCIE}, {"platform": "b300", "site": {"rack_kw": 8}}])
def test_facilities_work_finishes_before_delivery(request_):
    room, order, installation = design(nodes=8, **request_).facilities.schedule
    assert room.end_week < order.end_week == installation.start_week
