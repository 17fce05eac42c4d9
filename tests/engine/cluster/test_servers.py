"""A GPU in several servers, added as catalog data alone."""

import pytest

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import PCIE, design, findings, hpc, quantities, serve, train
from tests.engine.properties import test_cabling, test_racks


def selling(*servers):
    """Each server is the SKU of one to copy, and the fields that differ."""
    data = starter_catalog().model_dump()
    by_sku = {part["sku"]: part for part in data["parts"]}
    added = [by_sku[like] | {"name": fields["sku"]} | fields for like, fields in servers]
    return Catalog.model_validate(data | {"parts": [*data["parts"], *added]})


HALF = (
    "hgx-h200",
    {
        "sku": "h200-4",
        "gpu_count": 4,
        "price": 175_000,
        "height_ru": 4,
        "provisioned_kw": 5.5,
        "psu_count": 4,
    },
)
PAIR = (
    "pcie-rtx-pro-6000",
    {"sku": "rtx-2", "gpu_count": 2, "price": 66_680, "provisioned_kw": 2, "psu_count": 2},
)
SMALL = selling(HALF, PAIR)


def on(server, *workloads, catalog=SMALL, **request):
    return design(*workloads, catalog=catalog, pins={"server": server}, **request)


def test_a_pinned_four_gpu_server_gives_a_whole_design():
    result = on("h200-4", gpus=10)
    (pool,) = result.pools
    assert result.buildable
    assert (pool.platform, pool.server, pool.nodes, pool.gpus) == ("h200", "h200-4", 3, 12)
    assert quantities(result, "compute")["h200-4"] == 3
    assert result.networks.gpu_fabric.host_links == 12


def test_it_has_a_rail_for_each_of_its_gpus():
    # 64 servers fill half the ports of two 64-port leaves on each of 4 rails.
    fabric = on("h200-4", nodes=64).networks.gpu_fabric
    assert (fabric.shape, fabric.leaves, fabric.spines, fabric.host_links) == ("rail_optimized", 8, 4, 256)


@pytest.mark.parametrize(("server", "nodes"), [("h200-4", 1), ("h200-4", 5), ("h200-4", 70), ("rtx-2", 40)])
def test_small_servers_are_cabled_and_racked_soundly(server, nodes, monkeypatch):
    for module in (test_cabling, test_racks):
        monkeypatch.setattr(module, "CATALOG", SMALL)
    result = on(server, nodes=nodes, growth={"extra_gpus": 6})
    tests = [*vars(test_cabling).values(), *vars(test_racks).values()]
    checks = [test.check for test in tests if hasattr(test, "check")]
    assert checks
    for check in checks:
        check(result)
        check(result.horizon)


@pytest.mark.parametrize(("server", "gpus"), [("hgx-h200", 24), ("h200-4", 12), ("rtx-2", 6)])
def test_nodes_count_the_chosen_server(server, gpus):
    assert on(server, nodes=3).headline.gpus == gpus


def test_a_replica_wider_than_the_server_is_a_pipeline_of_whole_servers():
    # 405B at BF16 plans 974 GB: 7 H200s, so two servers of four.
    result = on("h200-4", serve("llama-3.1-405b", precision="bf16", preset="batch", concurrent_requests=1))
    (step,) = (each for each in result.working if each.key == "workloads.0.gpus_per_replica")
    assert result.workloads[0].gpus_per_replica == 8
    assert {each.name: each.value for each in step.inputs}["Pipeline stages"] == "2"


def test_a_job_takes_whole_servers():
    result = on("h200-4", train(tokens_b=20, days=30))
    assert result.workloads[0].gpus == result.headline.gpus == 4 * result.headline.nodes


def test_a_cheaper_server_that_is_sold_on_request_does_not_hide_the_first():
    catalog = selling(("hgx-h200", {"sku": "h200-used", "price": 300_000, "only_when_pinned": True}))
    result = design(hpc(8), catalog=catalog)
    assert (result.pools[0].server, result.bom.total) == ("hgx-h200", design(hpc(8)).bom.total)
    (used,) = (each for each in result.alternatives if each.server == "h200-used")
    assert (used.offer.set["pins.server"], used.total < result.bom.total) == ("h200-used", True)
    assert design(hpc(8), catalog=catalog, platform="h200").pools[0].server == "hgx-h200"


def test_each_server_of_a_gpu_is_a_candidate():
    catalog = selling(("hgx-h200", {"sku": "h200-hot", "price": 300_000, "provisioned_kw": 14}))
    assert design(hpc(8), catalog=catalog).pools[0].server == "h200-hot"
    assert (
        design(hpc(8), catalog=catalog, platform="h200", site={"rack_kw": 12}).pools[0].server == "hgx-h200"
    )


def test_a_smaller_server_is_for_the_lean_build():
    result = design(serve(), catalog=SMALL, every_platform=True)
    assert (result.pools[0].server, result.builds[1].gpus) == ("pcie-rtx-pro-6000", 2)
    assert "rtx-2" not in {each.server for each in result.alternatives}


def test_as_many_nodes_with_fewer_gpus_are_no_cheaper_alternative():
    assert "cheaper_alternative" not in findings(design(nodes=2, catalog=SMALL))


def test_an_hgx_server_with_no_fabric_port_joins_its_own_gpus_and_no_others():
    catalog = selling(("hgx-h200", {"sku": "alone", "fabric_port_gbps": None}))
    assert on("alone", hpc(8), catalog=catalog).buildable
    assert "no ports" in findings(on("alone", hpc(16), catalog=catalog))["platform_unsuitable"].message


def test_a_fabric_port_does_not_make_pcie_cards_work_as_one():
    catalog = selling(("pcie-rtx-pro-6000", {"sku": "ported", "fabric_port_gbps": 400}))
    assert not on("ported", hpc(16), catalog=catalog).buildable


@pytest.mark.parametrize(
    ("request_", "field", "cause"),
    [
        ({"pins": {"server": "h200"}}, "pins.server", "Choose from: .*h200-4"),
        ({"pins": {"server": "h200-4"}, "platform": PCIE}, "pins.server", "holds the H200"),
        ({"platform": "h200", "growth": {"extra_gpus": 8}}, "growth.extra_gpus", "65,536"),
    ],
)
def test_a_request_that_the_server_rules_out_is_refused(request_, field, cause):
    with pytest.raises(RequestError, match=cause) as refused:
        size(parse(Requirement, {"nodes": 8192, **request_}), SMALL)
    assert refused.value.errors[0]["field"] == field


def test_a_server_of_six_gpus_is_refused():
    with pytest.raises(ValueError, match="1, 2, 4 or 8"):
        selling(("hgx-h200", {"sku": "six", "gpu_count": 6}))
