import pytest

from sizing.engine.cluster.networks.pairs import divide_leaf
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import PCIE, catalog_with, design, findings, h200s, quantities, train


def counts(network):
    return network.leaves, network.spines, network.super_spines, network.host_links, network.uplinks


# From NVIDIA's DGX SuperPOD H100 reference architecture.
@pytest.mark.parametrize(
    ("nodes", "even_spines", "expected"),
    [
        (31, False, (8, 4, 0, 248, 256)),
        (63, False, (16, 8, 0, 504, 512)),
        (95, True, (24, 16, 0, 760, 768)),
        (127, False, (32, 16, 0, 1016, 1024)),
        (128, False, (32, 16, 0, 1024, 1024)),
        (256, False, (64, 32, 0, 2048, 2048)),
        (512, False, (128, 128, 64, 4096, 4096)),
        (1024, False, (256, 256, 128, 8192, 8192)),
        (2048, False, (512, 512, 256, 16384, 16384)),
    ],
)
def test_the_fabric_matches_published_clusters(nodes, even_spines, expected):
    assert counts(h200s(nodes, options={"even_spines": even_spines}).networks.gpu_fabric) == expected


@pytest.mark.parametrize(
    ("nodes", "options", "switch", "expected"),
    [
        (4, {}, "sw-32x400", (1, 0, 0, 32, 0)),
        (2, {"redundant_fabric": True}, "sw-32x400", (2, 2, 0, 16, 32)),
        (8, {}, "sw-64x400", (1, 0, 0, 64, 0)),
        (8, {"redundant_fabric": True}, "sw-64x400", (2, 2, 0, 64, 64)),
        (9, {}, "sw-64x400", (8, 4, 0, 72, 256)),
        (9, {"fat_tree": True}, "sw-64x400", (3, 2, 0, 72, 96)),
        (32, {}, "sw-64x400", (8, 4, 0, 256, 256)),
    ],
)
def test_small_fabrics(nodes, options, switch, expected):
    result = h200s(nodes, options=options)
    assert (result.networks.gpu_fabric.switch, counts(result.networks.gpu_fabric)) == (switch, expected)
    assert ("single_point_of_failure" in findings(result)) == (expected[0] == 1)


def test_one_node_has_no_fabric_and_no_switches():
    networks = h200s(1).networks
    assert (networks.gpu_fabric, networks.frontend) == (None, None)
    assert "2 x 200G" in h200s(1).customer_ports[0]


def test_uneven_spines_are_pointed_out():
    result = h200s(95)
    assert result.networks.gpu_fabric.spines == 12
    assert "16" in findings(result)["uneven_spines"].remedy


def test_a_cheaper_fat_tree_is_priced():
    saving = next(each for each in h200s(9).savings if each.code == "fat_tree")
    assert saving.total == h200s(9, options={"fat_tree": True}).bom.total


def test_where_no_infiniband_is_sold_it_gets_ethernet_and_says_so():
    result = h200s(
        32, options={"infiniband_required": True}, catalog=catalog_with(without=["qm9700", "q3400"])
    )
    assert result.buildable
    assert "infiniband_not_listed" in findings(result)


def test_leaving_out_a_fabric_that_the_work_needs_is_warned_of():
    result = h200s(4, train(), options={"gpu_fabric": False})
    assert result.networks.gpu_fabric is None
    assert "fabric_left_out" in findings(result)


def test_a_fabric_that_the_customer_supplies_is_powered_but_not_priced():
    theirs, ours = h200s(32, options={"fabric_supplied_by": "customer"}), h200s(32)
    assert theirs.bom.total == ours.bom.total - ours.bom.subtotals["gpu_fabric"]
    assert theirs.racks == ours.racks


def test_fabric_links_take_the_cheapest_optical_medium():
    # No AOC joins QSFP-DD to a ConnectX-7. The twelve switches share a rack, so the uplinks are short.
    assert quantities(h200s(32), "gpu_fabric") == {
        "sw-64x400": 12,
        "cord-c13-c14-2m": 12 * 2,
        "400g-sr4-qdd": 256,
        "mmf-apc-20m": 256,
        "400g-sr4": 256,
        "aoc-400-3m": 256,
    }
    # At 800G, each link is two fibres between twin-port modules.
    assert quantities(design(nodes=32, platform="b300"), "gpu_fabric") == {
        "sw-64x800": 12,
        "800g-sr8": 3 * 256,
        "800g-sr8-flat": 256,
        "mmf-apc-20m": 2 * 256,
        "mmf-apc-3m": 2 * 256,
        "cord-c13-c14-2m": 12 * 4,
    }


def test_fabric_links_stay_optical_inside_one_rack():
    result = h200s(2)
    assert result.racks.count == 1
    assert {links.medium for links in result.inventory.links if links.network == "gpu_fabric"} == {
        "multimode"
    }
    assert {links.medium for links in result.inventory.links if links.network == "frontend"} == {
        "dac",
        "cat6",
    }


def test_a_longer_spine_run_moves_to_fibre():
    bought = quantities(h200s(128, catalog=catalog_with(leaf_to_spine_m=50)), "gpu_fabric")
    assert (bought["400g-sr4-qdd"], bought["mmf-apc-50m"]) == (3 * 1024, 1024)


def test_the_access_leaf_has_48_host_ports_and_4_uplinks():
    catalog = starter_catalog()
    assert divide_leaf(catalog.by_sku["sw-48x25"], 3, catalog.sizing) == (48, 4)


@pytest.mark.parametrize(
    ("nodes", "shape", "leaves", "spines", "uplinks"),
    [
        (45, "mlag_pair", 2, 0, 0),
        (46, "mlag_square", 4, 0, 0),
        (93, "mlag_square", 4, 0, 0),
        (94, "leaf_spine", 6, 2, 24),
    ],
)
def test_the_front_end_grows_from_a_pair_to_a_square_to_spines(nodes, shape, leaves, spines, uplinks):
    frontend = design(nodes=nodes, platform="rtx-5090").networks.frontend  # with 3 management nodes
    assert (frontend.switch, frontend.shape) == ("sw-48x25", shape)
    assert counts(frontend) == (leaves, spines, 0, 2 * (nodes + 3), uplinks)


def test_storage_traffic_never_crosses_a_square():
    assert design(nodes=32, platform=PCIE).networks.frontend.shape == "mlag_square"
    assert h200s(32).networks.frontend.shape == "leaf_spine"


def test_a_front_end_too_wide_for_one_tier_of_spines_goes_in_pods():
    frontend = design(nodes=1024, platform=PCIE).networks.frontend
    assert frontend.leaves > 32
    assert frontend.super_spines


def test_a_proof_of_concept_gets_one_front_end_switch():
    result = h200s(2, growth={"outlook": "proof_of_concept"})
    assert counts(result.networks.frontend)[:2] == (1, 0)
    assert any("front-end switch" in each for each in result.growth.to_replace)


@pytest.mark.parametrize(
    ("nodes", "read_gb_s", "own"), [(2, 79, False), (2, 80, True), (32, 299, False), (32, 300, True)]
)
def test_storage_gets_its_own_network_at_40_a_node_or_300_in_all(nodes, read_gb_s, own):
    result = h200s(nodes, storage={"read_gb_s": read_gb_s})
    assert (result.networks.storage is not None) == own
    assert quantities(result, "storage_network").get("nic-2x200") == (nodes if own else None)
    assert any("fast tier" in hosts.label for hosts in result.networks.frontend.hosts) != own


def test_links_too_slow_for_the_demand_are_pointed_out():
    assert "storage_links_short" in findings(h200s(2, storage={"read_gb_s": 101}))  # 2 x 200G is 50 GB/s
    assert "storage_links_short" not in findings(h200s(2, storage={"read_gb_s": 100}))


def test_out_of_band_has_a_switch_in_every_rack_gathered_47_to_one():
    result = h200s(256)
    assert 94 < result.racks.count <= 141
    assert (result.networks.oob.leaves, result.networks.oob.spines) == (result.racks.count, 3 + 1)


def test_without_an_out_of_band_network_the_customer_takes_every_management_port():
    # 2 GPU servers with 4 each, 5 storage nodes, the fabric switch and 2 PDUs.
    assert h200s(2).customer_ports[-1].startswith("16 x 1G")


def test_a_hall_too_large_for_the_planned_cables_is_warned_of():
    assert findings(h200s(32))["cables_provisional"].severity == "note"
    assert findings(h200s(512))["cables_provisional"].severity == "warning"
