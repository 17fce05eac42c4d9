"""The physical properties, over every server on sale with every kind of fabric."""

import pytest

from tests.engine.properties import test_bill, test_cabling, test_racks
from tests.engine.properties.proving import blockers, sized
from tests.engine.properties.strategies import CATALOG

CHECKS = [
    test.check
    for module in (test_bill, test_cabling, test_racks)
    for test in vars(module).values()
    if hasattr(test, "check")
]
FABRICS = {"ethernet": {}, "infiniband": {"fabric": "infiniband"}, "two planes": {"planes": 2}}


@pytest.mark.parametrize(
    ("server", "fabric"),
    [
        (sku, fabric)
        for sku, platform in CATALOG.servers.items()
        for fabric, gbps in (("ethernet", 0), ("infiniband", 400), ("two planes", 800))
        if (platform.fabric_gbps or 0) >= gbps
    ],
)
def test_it_can_be_built(server, fabric):
    site = {"rack_kw": 150, "racks_per_row": 6}
    design = sized(
        {"nodes": 19, "pins": {"server": server}, "options": FABRICS[fabric], "site": site}, advise=False
    )
    assert not blockers(design)
    for check in CHECKS:
        check(design)
