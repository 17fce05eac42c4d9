"""`worked_links.json` holds whole sets of parts that fit, from NVIDIA's LinkX guides and wire maps."""

import json
from pathlib import Path

import pytest

from sizing.engine.catalog.ports import port_of
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.networks.kits import Need, join
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import catalog_with, design, findings, h200s, quantities
from tests.engine.fit import assert_fits

PARTS = starter_catalog().by_sku
WORKED = json.loads(Path(__file__).with_name("worked_links.json").read_text())
ON_SALE = [link for link in WORKED if link["switch"] in PARTS and link["other"] in PARTS]


def need_for(link):
    upper_cages = link.get("at_switch", link["cable"])[1]
    lower_cages = link["at_other"][1] if "at_other" in link else upper_cages * PARTS[link["cable"][0]].fanout
    upper, lower = (port_of(PARTS[link[end]]) for end in ("switch", "other"))
    sharing = link["links"] // upper_cages, link["links"] // lower_cages
    return Need(lower, upper, link["gbps"], *sharing, link["protocol"], PARTS[link["other"]].kind == "nic")


@pytest.mark.parametrize("link", ON_SALE, ids=lambda link: link["id"])
def test_our_choice_fits_and_costs_no_more_than_the_worked_link(link):
    need, cable = need_for(link), PARTS[link["cable"][0]]
    ends = [link[end] for end in ("at_switch", "at_other") if end in link]
    assert_fits(
        need.upper,
        need.lower,
        need.gbps,
        cable,
        [PARTS[sku] for sku, _ in ends] or (None, None),
        need.protocol,
    )

    kit = join(starter_catalog(), need, cable.length_m)
    assert kit.checked
    assert kit.cable.length_m >= cable.length_m
    assert_fits(need.upper, need.lower, need.gbps, kit.cable, (kit.upper, kit.lower), need.protocol)
    worked = [(PARTS[sku], quantity) for sku, quantity in (*ends, link["cable"])]
    if kit.withdrawn or not any(part.withdrawn for part, _ in worked):
        assert kit.link_usd(need) * link["links"] <= sum(part.price * quantity for part, quantity in worked)


def test_a_connectx7_gets_flat_top_modules_on_angled_fibre():
    bought = quantities(h200s(32), "gpu_fabric")
    assert (bought["400g-sr4"], bought["400g-sr4-qdd"], bought["mmf-apc-20m"]) == (256, 256, 256)


def test_a_twin_port_module_serves_two_links():
    need = Need(port_of(PARTS["cx7-400"]), port_of(PARTS["sw-64x800"]), 400, fanout=2, to_server=True)
    kit = join(starter_catalog(), need, 20)
    assert (kit.upper.sku, kit.lower.sku, kit.legs) == ("800g-sr8", "400g-sr4", 1)
    assert kit.link_usd(need) == kit.upper.price / 2 + kit.cable.price + kit.lower.price


def test_a_withdrawn_part_is_the_last_choice():
    dearer = h200s(4, catalog=catalog_with(changed={"400g-sr4": {"withdrawn": True}}))
    assert "400g-sr4" not in quantities(dearer, "gpu_fabric")
    assert "part_withdrawn" not in findings(dearer)
    only = catalog_with(changed={"400g-sr4": {"withdrawn": True}}, without=["400g-dr4-flat"])
    assert PARTS["400g-sr4"].name in findings(h200s(4, catalog=only))["part_withdrawn"].message


def test_where_nothing_fits_the_gap_names_both_ports():
    result = h200s(4, catalog=catalog_with(without=["400g-sr4", "400g-dr4-flat"]))
    assert not result.buildable
    message = findings(result)["catalog_gap"].message
    assert "400G OSFP flat-top port of the ConnectX-7" in message
    assert "400G QSFP-DD port of the 32x400G switch" in message


def test_cards_are_billed_or_shown_as_included():
    def cards(result):
        return {
            x.sku: (x.quantity, x.included, x.total > 0) for x in result.bom.lines if x.sku.startswith("cx")
        }

    assert cards(h200s(2)) == {"cx7-400": (16, False, True)}
    assert cards(design(nodes=2, platform="b300")) == {"cx8-800": (16, True, False)}
    assert cards(h200s(1)) == {}


def test_added_drives_fit_the_bays():
    bought = quantities(design(nodes=1, platform="b300", options={"local_nvme_tb": 30}), "compute")
    assert {PARTS[sku].form for sku in bought if PARTS[sku].kind == "drive"} == {"E1.S"}


def test_a_catalog_with_no_form_factors_still_sizes_and_says_so():
    data = starter_catalog().model_dump()
    unknown = {
        "lane_gbps",
        "cage_lanes",
        "end_a",
        "end_b",
        "signal",
        "fibre_end",
        "fabric_nic",
        "frontend_nic",
    }
    parts = [{k: v for k, v in p.items() if k not in unknown} for p in data["parts"] if p["kind"] != "cord"]
    result = h200s(8, catalog=Catalog.model_validate(data | {"parts": parts}))
    assert result.buildable
    assert "cables_unchecked" in findings(result)
    assert "cables_unchecked" not in findings(h200s(8))
