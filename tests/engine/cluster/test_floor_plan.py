import pytest

from sizing.engine.design.places import Places, Spot
from sizing.engine.report.cable_schedule import placements
from tests.engine.cluster.designs import design, findings, h200s, quantities

ROOM = {"racks_per_row": 7}


def test_ports_at_1_and_1_8_m_five_racks_apart_need_7_3_m():
    result = h200s(32, site=ROOM)
    places = Places(result.racks, result.inventory.devices)
    assert places.run_m([Spot(1, 0, "", 0, 0, 2.7 - 1)], Spot(2, 0, "", 5 * 0.6, 0, 2.7 - 1.8)) == 7.3


def test_the_network_rack_stands_in_the_middle_of_a_row():
    racks = h200s(32, site=ROOM).racks
    assert sorted(filter(None, racks.floor_plan.positions)) == list(range(1, racks.count + 1))
    (network,) = (kind.first for kind in racks.types if kind.role == "network")
    assert racks.floor_plan.positions.index(network) % 7 == 3


def test_measured_cables_replace_the_planning_lengths():
    planned, measured = h200s(32), h200s(32, site=ROOM)
    assert max(group.length_m for group in measured.inventory.links) < 20
    assert measured.bom.total < planned.bom.total
    assert "cables_provisional" in findings(planned).keys() - findings(measured).keys()


def test_copper_saves_what_the_note_says_and_only_where_it_reaches():
    optical, copper = h200s(32, site=ROOM), h200s(32, site=ROOM, options={"copper": True})
    saving = optical.bom.total - copper.bom.total
    assert f"256 fabric links, and would save ${saving:,.0f}" in findings(optical)["copper_saving"].message
    assert (
        quantities(copper, "gpu_fabric")["dac-400-3m"] == quantities(copper, "gpu_fabric")["400g-sr4"] == 256
    )


def test_day_one_stands_where_it_will_stay():
    result = h200s(8, site=ROOM, growth={"extra_gpus": 192})

    def where(phase):
        return {spot.name: spot[1:] for spot, devices in placements(phase) if not devices.startswith("oob")}

    assert where(result).items() <= where(result.horizon).items()


@pytest.mark.parametrize("per_row", [1, 10, 200])
def test_any_shape_of_room_can_be_cabled(per_row):
    assert design(gpus=256, platform="b300", site={"racks_per_row": per_row}).buildable


def test_past_one_room_there_is_no_plan_and_the_design_says_so():
    result = design(gpus=16_384, platform="b300", site={"racks_per_row": 20})
    assert result.racks.floor_plan is None
    assert "up to 600 racks" in findings(result)["cables_provisional"].remedy
