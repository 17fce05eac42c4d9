"""Each tier as built, against what is asked of it."""

from fractions import Fraction

import pytest

from tests.engine.properties.proving import LARGEST, for_every_design
from tests.engine.properties.strategies import CATALOG

FEWEST_NODES = {"erasure": 5, "replica3": 4, "nas": 5, "raid": 1}
FEWEST_FOR_A_PARALLEL_FILE_SYSTEM = 8
EVERY_PROTECTION = [
    {"nodes": 16, "storage": {"dataset_tb": 4000, "archive_tb": 9000, "protection": protection}}
    for protection in FEWEST_NODES
]


def exactly(figure):
    return Fraction(str(figure))


def plannable_tb(tier, nodes):
    bays, drive_tb = CATALOG.by_sku[tier.node].drive_count, exactly(CATALOG.by_sku[tier.drive].capacity_tb)
    raw_tb = nodes * bays * drive_tb
    if tier.protection == "erasure":
        data_chunks = min(8, nodes - 3)
        usable_tb = raw_tb * Fraction(nodes - 1, nodes) * Fraction(data_chunks, data_chunks + 2)
    elif tier.protection == "replica3":
        usable_tb = raw_tb * Fraction(nodes - 1, nodes) / 3
    elif tier.protection == "nas":
        efficiency = exactly(0.89) if nodes >= 16 else Fraction(nodes - 2, nodes)
        usable_tb = (raw_tb * efficiency - nodes * drive_tb) * exactly(0.97)
    else:
        usable_tb = raw_tb * Fraction(bays - 2, bays)
    return usable_tb * exactly(0.85)


def shortfalls(tier, nodes):
    """In the order that settles a tie."""
    parallel = "parallel" in tier.description.lower()
    if nodes < (FEWEST_FOR_A_PARALLEL_FILE_SYSTEM if parallel else FEWEST_NODES[tier.protection]):
        return ["protection"]
    node = CATALOG.by_sku[tier.node]
    copies = tier.protection == "replica3"
    have_and_need = {
        "read": (nodes * exactly(node.read_replica3_gb_s if copies else node.read_ec_gb_s), tier.read_gb_s),
        "write": (
            nodes * exactly(node.write_replica3_gb_s if copies else node.write_ec_gb_s),
            tier.write_gb_s,
        ),
        "capacity": (plannable_tb(tier, nodes), tier.needed_tb),
    }
    return [name for name, (have, need) in have_and_need.items() if have < exactly(need)]


@for_every_design(LARGEST, *EVERY_PROTECTION)
def test_storage_meets_its_demand_and_one_node_fewer_would_not(design):
    for tier in (design.storage, design.archive):
        if tier and tier.node:
            assert shortfalls(tier, tier.nodes) == []
            assert shortfalls(tier, tier.nodes - 1)[:1] == [tier.bound_by]
            assert tier.plannable_tb == pytest.approx(float(plannable_tb(tier, tier.nodes)), abs=0.1)
            assert CATALOG.by_sku[tier.node].media == CATALOG.by_sku[tier.drive].media
