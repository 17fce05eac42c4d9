"""InfiniBand, two planes and pinned switches, against the counts that NVIDIA publishes."""

import pytest

from tests.engine.cluster.designs import billed, findings, quickly

IB, EVEN = {"fabric": "infiniband"}, {"even_spines": True}
PLANES, PLAIN = {"planes": 2}, {"fat_tree": True}
# From the DGX SuperPOD reference architectures (B200, B300, GB300) and the Enterprise ones (plain trees).
PUBLISHED = [
    ("b200", 248, IB | EVEN, (8, 4, 0)),
    ("b200", 512, IB | EVEN, (16, 8, 0)),
    ("b200", 1016, IB | EVEN, (32, 16, 0)),
    ("b200", 1024, IB | EVEN, (32, 16, 0)),
    ("b200", 4096, IB | EVEN, (128, 128, 64)),
    ("b200", 16_384, IB | EVEN, (512, 512, 256)),
    ("b300", 576, IB | EVEN, (8, 4, 0)),
    ("b300", 2304, IB | EVEN, (32, 18, 0)),
    ("b300", 10_368, IB | EVEN, (144, 72, 0)),
    ("b300", 512, PLANES, (16, 8, 0)),
    ("b300", 2048, PLANES, (64, 32, 0)),
    ("b300", 8192, PLANES, (256, 128, 0)),
    ("gb300", 1152, IB | EVEN, (16, 8, 0)),
    ("gb300", 4608, IB | EVEN, (64, 36, 0)),
    ("b300", 256, PLANES | PLAIN, (8, 4, 0)),
    ("b300", 1024, PLANES | PLAIN, (32, 16, 0)),
]


def switches(design):
    fabric = design.networks.gpu_fabric
    return fabric.leaves, fabric.spines, fabric.super_spines


@pytest.mark.parametrize(("platform", "gpus", "options", "expected"), PUBLISHED)
def test_published_switch_counts(platform, gpus, options, expected):
    assert switches(quickly(platform=platform, gpus=gpus, options=options)) == expected


@pytest.mark.parametrize(("gpus", "expected"), [(256, (4, 2, 0)), (512, (8, 4, 0))])
def test_a_pinned_switch_counts_its_logical_ports(gpus, expected):
    design = quickly(platform="h200", gpus=gpus, options=PLAIN, pins={"fabric_switch": "sw-64x800"})
    assert switches(design) == expected


def test_two_planes_save_a_tier_and_the_saving_is_offered():
    one = quickly(platform="b300", gpus=4096, advise=True)
    two = quickly(platform="b300", gpus=4096, options=PLANES)
    assert (sum(switches(one)), sum(switches(two))) == (320, 192)
    assert two.networks.gpu_fabric.host_links == 2 * 4096
    (saving,) = (each for each in one.savings if each.code == "two_planes")
    assert saving.offer.total == two.bom.total


def test_a_b300_on_two_planes_takes_8_flat_modules_16_fibres_and_8_finned_ones():
    bill = billed(quickly(platform="b300", nodes=4, options=PLANES), "gpu_fabric")
    assert (bill["800g-sr8-flat"], bill["mmf-apc-20m"], bill["800g-sr8"]) == (4 * 8, 4 * 16, 4 * 8)


def test_a_half_used_twin_port_module_is_bought_whole():
    # Each of 8 leaves has 31 servers, so 16 cages, and 32 uplinks with a module to two at each end.
    bill = billed(quickly(platform="b200", nodes=31, options=IB), "gpu_fabric")
    assert (bill["800g-sr8"], bill["400g-sr4"]) == (8 * 16 + 256, 248)


def test_an_ethernet_card_is_swapped_for_infiniband():
    bill = billed(quickly(platform="mi325x", nodes=2, options=IB))
    assert (bill["cx7-400"], bill["thor2-400"]) == (16, 0)


def test_a_pinned_infiniband_switch_implies_its_protocol():
    design = quickly(platform="h200", nodes=4, pins={"fabric_switch": "qm9700"})
    assert design.networks.gpu_fabric.protocol == "infiniband"


@pytest.mark.parametrize(("platform", "options"), [("h200", PLANES), ("b300", IB | PLANES)])
def test_a_port_that_does_not_split_keeps_one_plane(platform, options):
    design = quickly(platform=platform, nodes=4, options=options)
    assert design.networks.gpu_fabric.planes == 1
    assert "one_plane_only" in findings(design)


def test_the_fabric_manager_is_offered_and_racked_once_chosen():
    offered = quickly(platform="b200", nodes=16, options=IB)
    assert "fabric_manager" in {offer.extra for offer in offered.bom.offers}
    assert not billed(offered)["ufm"]
    chosen = quickly(platform="b200", nodes=16, options=IB | {"extras": ["fabric_manager"]})
    assert billed(chosen)["ufm"] == 2
    assert chosen.headline.kw == pytest.approx(offered.headline.kw + 2 * 0.689)
