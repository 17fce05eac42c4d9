"""The bill, against a count of everything that is racked and cabled."""

from collections import Counter
from decimal import Decimal

from sizing.engine.catalog.rack_parts import Whip
from sizing.engine.report.cable_schedule import links
from sizing.engine.request.requirement import EXTRAS
from tests.engine.properties.proving import for_every_design
from tests.engine.properties.strategies import CATALOG

EVERY_GROUP = {
    "nodes": 300,
    "platform": "h200",
    "storage": {"data_kind": "compressed_media", "archive_tb": 5000},
    "options": {"host_ram_ratio": 2, "local_nvme_tb": 60},
}


def installed_parts(design):
    parts = Counter()
    for group in design.inventory.devices:
        if group.quoted:
            assert (group.count - group.owned) % group.sold_in == 0
            parts[group.sku] += (group.count - group.owned) // group.sold_in
            for fitting in group.fittings:
                parts[fitting.sku] += fitting.quantity * (group.count - group.owned * fitting.standard)
    for link in links(design):
        if link.group.quoted:
            group, starts_lower = link.group, link.lower.lane in (None, 1)
            modules = group.per_link * starts_lower + group.per_port * link.starts_port
            for fitting in modules + group.per_cable * link.starts_cable:
                parts[fitting.sku] += fitting.quantity
    return parts + rack_parts(design.racks)


def rack_parts(racks):
    parts = Counter()
    for kind in racks.types if racks else ():
        parts["rack-manifold"] += kind.count * kind.manifolds
        if racks.supplied_by == "upstation":
            (whip,) = (whip for whip in CATALOG.on_sale(Whip) if whip.circuit == kind.circuit)
            circuits = kind.count * kind.circuit_pairs * 2
            parts[whip.sku] += circuits
            parts.update({} if kind.system else {racks.cabinet: kind.count, kind.pdu: circuits})
    for loop in racks.loops if racks else ():
        parts[loop.cdu] += loop.cdus * (not loop.in_rack)
    return parts


@for_every_design(EVERY_GROUP)
def test_the_bill_has_exactly_the_parts_that_are_installed(design):
    billed = Counter()
    for line in design.bom.lines:
        billed[line.sku] += 0 if line.group in EXTRAS else line.quantity
    assert billed == installed_parts(design)
    for pool in design.pools:
        server = design.parts[pool.server]
        assert billed[pool.server] * getattr(server, "trays", 1) + pool.owned_nodes == pool.nodes
        assert pool.nodes == pool.gpus / server.gpu_count
    drives = Counter()
    for tier in (design.storage, design.archive):
        if tier and tier.node:
            assert billed[tier.node] == tier.nodes
            drives[tier.drive] += tier.nodes * CATALOG.by_sku[tier.node].drive_count
    assert drives <= billed


@for_every_design(EVERY_GROUP)
def test_the_bill_adds_up_to_the_cent(design):
    bill, subtotals = design.bom, Counter()
    assert len({(line.group, line.sku, line.included) for line in bill.lines}) == len(bill.lines)
    for line in bill.lines:
        assert line.quantity > 0
        if line.group != "support":
            listed = (CATALOG.by_sku.get(line.sku) or design.parts[line.sku]).price
            assert line.unit_price == (0 if line.included else listed)
        assert line.unit_price == line.unit_price.quantize(Decimal("0.01"))
        assert line.total == line.unit_price * line.quantity
        subtotals[line.group] += line.total
    assert bill.subtotals == subtotals
    assert bill.total == subtotals.total() == design.headline.total
