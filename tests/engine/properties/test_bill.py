"""The bill, against a count of everything that is racked and cabled."""

from collections import Counter
from decimal import Decimal

from sizing.engine.catalog.parts import Pdu, Whip
from sizing.engine.report.cable_schedule import links, placements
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
    groups = {group.id: group for group in design.inventory.devices}
    parts = Counter()
    for _, devices in placements(design):
        if groups[devices].quoted:
            parts[groups[devices].sku] += 1
            for fitting in groups[devices].fittings:
                parts[fitting.sku] += fitting.quantity
    for link in links(design):
        if link.group.quoted:
            group = link.group
            for fitting in (
                group.per_link + group.per_cable * link.starts_cable + group.per_port * link.starts_port
            ):
                parts[fitting.sku] += fitting.quantity
    return parts + rack_parts(design.racks)


def rack_parts(racks):
    parts = Counter()
    for kind in racks.types if racks and racks.supplied_by == "upstation" else ():
        parts[racks.cabinet] += kind.count
        for part in CATALOG.on_sale(Pdu) + CATALOG.on_sale(Whip):
            if part.circuit == kind.circuit:
                parts[part.sku] += kind.count * kind.circuit_pairs * 2
    return parts


@for_every_design(EVERY_GROUP)
def test_the_bill_has_exactly_the_parts_that_are_installed(design):
    billed = Counter()
    for line in design.bom.lines:
        billed[line.sku] += 0 if line.group in EXTRAS else line.quantity
    assert billed == installed_parts(design)
    for pool in design.pools:
        assert billed[pool.server] == pool.nodes == pool.gpus / design.parts[pool.server].gpu_count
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
