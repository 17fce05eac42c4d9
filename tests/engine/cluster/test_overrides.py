"""Pinned parts, owned servers and other equipment."""

import pytest

from sizing.engine.values import RequestError
from tests.engine.cluster.designs import billed, catalog_with, findings, quickly

FOUR = [{"server": "hgx-h200", "count": 4}]
FIREWALL = {"name": "Firewall", "count": 2, "height_ru": 1, "kw": 0.4, "weight_kg": 9, "ports": 4}


def serving(at_once, model="llama-3.1-70b"):
    return {"kind": "inference", "model": model, "concurrent_requests": at_once}


@pytest.mark.parametrize(
    ("pin", "sku"),
    [
        ("fabric_switch", "arista-7060x6"),
        ("frontend_switch", "sn5400"),
        ("storage_node", "nvme-large"),
        ("drive", "nvme-15.36"),
        ("pdu", "pdu-400v-3ph-32a"),
    ],
)
def test_a_pinned_part_is_bought_and_is_not_otherwise(pin, sku):
    assert not billed(quickly(platform="h200", nodes=8))[sku]
    pinned = quickly(platform="h200", nodes=8, pins={pin: sku})
    assert pinned.buildable
    assert billed(pinned)[sku]


@pytest.mark.parametrize(
    ("pin", "sku"),
    [
        ("fabric_switch", "sw-32x100"),
        ("frontend_switch", "qm9700"),
        ("drive", "nvme-e1s-3.84"),
        ("pdu", "pdu-208v-3ph-60a"),
    ],
)
def test_a_pin_that_cannot_work_is_named_and_can_be_lifted(pin, sku):
    design = quickly(platform="h200", nodes=8, pins={pin: sku}, site={"voltage": 415}, advise=True)
    gap = findings(design)["catalog_gap"]
    assert sku in gap.message
    assert gap.changes[0].set == {f"pins.{pin}": None}


def test_a_pin_with_no_place_is_noted():
    assert "pin_unused" in findings(quickly(platform="h200", nodes=1, pins={"fabric_switch": "qm9700"}))


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"pins": {"drive": "hgx-h200"}}, "pins.drive"),
        ({"owned": [*FOUR, {"server": "dgx"}]}, "owned.1.server"),
        ({"owned": [{"server": "gb200-nvl72", "count": 1000}]}, "owned.0.count"),
        ({"equipment": [{"sku": "hgx-h200"}]}, "equipment.0.sku"),
        ({"equipment": [{"sku": "cpu-1u", "kw": 1}]}, "equipment.0.kw"),
        ({"equipment": [{"name": "Firewall"}]}, "equipment.0.height_ru"),
    ],
)
def test_what_is_named_must_exist(request_, field):
    with pytest.raises(RequestError) as caught:
        quickly(gpus=8, **request_)
    assert caught.value.errors[0]["field"] == field


def test_a_stated_count_includes_owned_servers_which_take_ports_and_power_but_no_money():
    bought, topped_up = quickly(gpus=80, platform="h200"), quickly(gpus=80, owned=FOUR)
    assert billed(topped_up)["hgx-h200"] == 6
    assert (topped_up.networks, topped_up.racks) == (bought.networks, bought.racks)
    assert billed(bought, "gpu_fabric") == billed(topped_up, "gpu_fabric")


def test_with_nothing_to_buy_it_says_what_they_carry_and_what_runs_out():
    design = quickly(workloads=[serving(300)], owned=FOUR, advise=True)
    assert "compute" not in design.bom.subtotals
    said = findings(design)["owned_suffice"].message
    assert "What runs out first" in said
    most = int(said.split(" requests at once")[0].split()[-1].replace(",", ""))
    assert not billed(quickly(workloads=[serving(most)], owned=FOUR))["hgx-h200"]
    assert billed(quickly(workloads=[serving(round(most * 1.2))], owned=FOUR))["hgx-h200"]


def test_owned_servers_of_another_kind_take_the_workloads_that_fit_them():
    work, owned = [serving(300), serving(20, "llama-3.1-8b")], [{"server": "pcie-rtx-pro-6000"}]
    design = quickly(workloads=work, owned=owned, advise=True)
    assert design.workloads[1].platform == "rtx-pro-6000-server"
    assert not billed(design)["pcie-rtx-pro-6000"]
    assert "owned_idle" in findings(quickly(workloads=work[:1], owned=owned, advise=True))


def test_a_retired_server_can_be_owned_and_not_bought():
    catalog = catalog_with(changed={"hgx-h200": {"retired": True}})
    assert quickly(owned=FOUR, catalog=catalog, advise=True).pools[0].gpus == 32
    assert not billed(quickly(owned=FOUR, gpus=64, catalog=catalog, advise=True))["hgx-h200"]


def test_equipment_is_racked_powered_cabled_and_billed():
    plain = quickly(platform="h200", nodes=4)
    equipment = [{"sku": "cpu-1u", "count": 3}, FIREWALL | {"port_gbps": 100, "unit_price": "12000.50"}]
    design = quickly(platform="h200", nodes=4, equipment=equipment)
    oob_kw = 0.112 * (design.racks.count - plain.racks.count)  # every rack has its switch
    assert design.headline.kw == pytest.approx(plain.headline.kw + 3 * 1.2 + 2 * 0.4 + oob_kw)
    assert design.networks.frontend.host_links == plain.networks.frontend.host_links + 3 * 2 + 2 * 4
    lines = {line.description: str(line.total) for line in design.bom.lines}
    assert (lines["Firewall"], billed(design)["cpu-1u"]) == ("24001.00", 3)
    assert type(design).model_validate_json(design.model_dump_json()) == design
