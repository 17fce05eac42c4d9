"""Liquid-cooled servers, rack-scale systems, and the site's voltage and total power."""

import pytest

from sizing.engine.report.power_schedule import power_links
from tests.engine.cluster.designs import billed, catalog_with, findings, quickly

SITE = {"rack_kw": 150}
LIQUID = {"server": "hgx-b300-liquid"}


def test_a_rack_scale_system_is_bought_whole_and_needs_no_fabric_alone():
    design = quickly(platform="gb200", gpus=8, site=SITE)
    assert (design.pools[0].nodes, design.pools[0].gpus, design.networks.gpu_fabric) == (18, 72, None)
    assert billed(design)["gb200-nvl72"] == 1
    rack = design.racks.types[0]
    # With a 3 kW CDU of 4 U and two 1U out-of-band switches, for 71 ports of its own and the CDU's.
    assert (rack.kw, rack.used_ru) == (132 + 3 + 2 * 0.112, 18 + 9 + 8 + 4 + 2)
    assert rack.weight_kg == pytest.approx(1472 + 100 + 2 * 7.41)
    assert (rack.circuit, rack.circuit_pairs, rack.pdu) == ("415v-3ph-60a", 4, None)
    assert sum(group.count for group in design.inventory.links if group.upper.devices == "gpu-oob") == 72
    assert [link.feed for link in power_links(design) if link.spot.rack == 1] == ["A", "B"] * 4


def test_nodes_count_trays():
    assert billed(quickly(platform="gb300", nodes=19, site=SITE))["gb300-nvl72"] == 2


def test_a_site_that_says_nothing_is_warned_of_what_a_rack_scale_system_draws():
    design = quickly(platform="gb300", gpus=72)
    assert (design.buildable, design.racks.limit_kw) == (True, 146)
    assert "145" in findings(design)["rack_power_unconfirmed"].message


def test_the_usual_rack_power_is_too_little_and_the_remedy_works():
    design = quickly(platform="gb300", gpus=72, site={"rack_kw": 40}, advise=True)
    change = findings(design)["rack_power_too_low"].changes[-1]
    assert change.set == {"site.rack_kw": 145.3}


def test_a_replica_uses_the_link_between_trays_and_never_straddles_racks():
    work = {"kind": "inference", "model": "deepseek-r1", "precision": "fp4", "software": "tuned"}
    design = quickly(platform="gb200", site=SITE, workloads=[work | {"concurrent_requests": 30_000}])
    (result,), racks = design.workloads, design.pools[0].gpus // 72
    assert result.gpus_per_replica > 4
    assert result.replicas <= racks * (72 // result.gpus_per_replica)


def test_liquid_cooled_servers_bring_manifolds_and_cdus_and_split_their_heat():
    design = quickly(pins=LIQUID, nodes=16, site={"rack_kw": 115, "racks_from": "customer"})
    assert billed(design, "cooling").items() >= {"rack-manifold": 2, "cdu-rack-250": 2}.items()
    site = design.facilities
    assert site.water_kw == pytest.approx(16 * 13.2 * 0.85)
    assert site.air_kw == pytest.approx(site.heat_kw - site.water_kw)
    assert site.coolant_lpm == 270
    assert all(kind.kw - kind.liquid_kw <= 40 for kind in design.racks.types)


def test_cdus_that_serve_a_row_have_a_spare_and_take_floor_positions():
    # 143 kW leaves no room for a CDU in the rack. One of 1,200 l/min serves six racks of 177.
    design = quickly(platform="gb300", gpus=6 * 72, site={"rack_kw": 143})
    assert billed(design, "cooling") == {"cdu-row-1350": 2}
    assert design.racks.positions == design.racks.count + 2
    assert design.headline.kw == pytest.approx(design.racks.total_kw + 13.7)


def test_without_water_the_heat_goes_to_the_air_or_it_cannot_be_built():
    request = {"pins": LIQUID, "nodes": 2, "site": {"facility_water": False}}
    design = quickly(**request)
    assert (design.buildable, billed(design)["cdu-sidecar-200"], design.facilities.water_kw) == (True, 1, 0)
    dry = quickly(**request, catalog=catalog_with(without=["cdu-sidecar-200"]))
    assert findings(dry)["no_facility_water"].severity == "blocker"


def test_a_european_site_gets_400_volt_circuits():
    design = quickly(platform="h200", nodes=3, site={"voltage": 400})
    assert design.racks.types[0].circuit == "400v-3ph-63a"


def test_the_total_power_is_a_limit_and_a_budget_stays_within_it():
    design = quickly(platform="h200", nodes=32, site={"total_kw": 300}, advise=True)
    assert findings(design)["site_power_short"].changes[-1].set["site.total_kw"] >= design.headline.kw
    filled = quickly(platform="h200", budget_usd=2e7, site={"total_kw": 300})
    assert filled.buildable
    assert 270 < filled.headline.kw <= 300
