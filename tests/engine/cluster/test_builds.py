"""The standard, lean and resilient builds."""

import pytest

from tests.engine.cluster.designs import PCIE, design, findings, h200s, hpc, serve, train

ASSISTANT = serve("gemma-3-27b", precision="fp8", concurrent_requests=12), serve("bge-large-en")
LARGE = serve("llama-3.1-70b", precision="bf16", concurrent_requests=500)


def built(build, *workloads, options=None, **request):
    return design(*workloads, options={"build": build, **(options or {})}, **request)


def test_a_request_that_names_no_build_is_standard_and_prices_all_three():
    result = design(*ASSISTANT, every_platform=True)
    assert (result.build, result.pools[0].gpus) == ("standard", 8)
    assert [each.build for each in result.builds] == ["standard", "lean", "resilient"]
    assert result.builds[0].total == result.bom.total
    assert not {"l40s", "h200-nvl"} & {each.platform for each in result.alternatives}


def test_a_small_assistant_gets_a_small_server_or_two():
    lean, resilient = built("lean", *ASSISTANT), built("resilient", *ASSISTANT)
    assert lean.bom.total < 130_000
    (pool,) = resilient.pools
    assert pool.gpus - pool.gpus // pool.nodes >= pool.needed_gpus
    assert "single_point_of_failure" not in findings(resilient)


def test_a_six_kilowatt_hall_gets_a_lean_design():
    request = {"site": {"rack_kw": 6}}
    work = serve("llama-3.1-70b", users=1500)
    standard, lean, _ = design(work, **request).builds
    assert (standard.buildable, lean.buildable) == (False, True)
    assert max(kind.kw for kind in built("lean", work, **request).racks.types) <= 6


def test_lean_serving_buys_no_fabric_and_no_storage():
    result = built("lean", LARGE, platform="h200")
    assert result.pools[0].nodes > 1
    assert (result.networks.gpu_fabric, result.storage) == (None, None)
    assert "fabric_left_out" not in findings(result)


@pytest.mark.parametrize("build", ["lean", "resilient"])
def test_distributed_training_keeps_hgx_its_fabric_and_its_storage(build):
    result = built(build, train(tokens_b=100, days=30))
    assert result.pools[0].hgx
    assert result.networks.gpu_fabric
    assert result.storage


def test_cards_share_a_model_over_pcie_only_outside_the_standard_build():
    work = serve("llama-3.1-70b", precision="bf16", preset="batch", concurrent_requests=4)
    assert not design(work, platform=PCIE).buildable
    lean = built("lean", work, platform=PCIE)
    assert (lean.buildable, lean.workloads[0].gpus_per_replica > 1) == (True, True)


@pytest.mark.parametrize(("nodes", "lean", "resilient"), [(2, 0, 0), (4, 1, 3), (15, 1, 3), (16, 3, 3)])
def test_management_nodes(nodes, lean, resilient):
    counts = [h200s(nodes, options={"build": build}).management_nodes for build in ("lean", "resilient")]
    assert counts == [lean, resilient]


def test_lean_takes_a_plain_fat_tree_only_where_it_is_cheaper():
    shapes = [h200s(nodes, options={"build": "lean"}).networks.gpu_fabric.shape for nodes in (9, 32)]
    assert shapes == ["fat_tree", "rail_optimized"]


def test_a_resilient_fabric_is_never_one_switch():
    assert h200s(2, options={"build": "resilient"}).networks.gpu_fabric.leaves == 2


def test_two_servers_plug_into_the_customers_switches():
    two, three = (built("lean", hpc(gpus, coupled=False), pins={"server": "pcie-l40s-2"}) for gpus in (4, 6))
    assert two.networks.frontend is None
    assert "4 x 25G" in two.customer_ports[0]
    assert three.networks.frontend.leaves == 2


def test_a_stated_answer_beats_the_builds_default():
    said = {"gpu_fabric": True, "management_nodes": 3}
    lean = built("lean", LARGE, platform="h200", options=said, storage={"fast_tier": True})
    assert (bool(lean.networks.gpu_fabric), bool(lean.storage), lean.management_nodes) == (True, True, 3)
    assert built("resilient", *ASSISTANT, options={"spare_nodes": 0}).pools[0].nodes == 1


def test_a_growing_platform_keeps_what_its_horizon_needs():
    result = built("lean", train("llama-3.1-8b"), gpus=16, platform="h200", growth={"extra_gpus": 240})
    assert result.networks.gpu_fabric.spines == result.horizon.networks.gpu_fabric.spines
    assert result.networks.frontend


def test_a_bare_count_is_not_made_cheaper_with_weaker_cards():
    assert built("lean", gpus=16, coupled=False).pools[0].platform == PCIE


@pytest.mark.parametrize("gpu", ["l40s", "h200-nvl"])
def test_a_pin_gives_the_standard_build_any_gpu_in_a_server_of_eight(gpu):
    assert design(serve(), platform=gpu).pools[0].server == f"pcie-{gpu}-8"


def test_builds_that_come_out_alike_say_so_and_the_others_say_what_they_give_up():
    standard, lean, resilient = design(hpc(8)).builds
    assert (standard.same_as, lean.same_as, resilient.same_as) == (None, "standard", None)
    assert "No spare server" in standard.gives_up[0]
    assert "more than the cheapest" in resilient.gives_up[-1]
