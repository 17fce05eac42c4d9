"""What the racks and their power feeds add to the bill."""

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.racks.feeds import feed_of
from sizing.engine.design.site import Racks


def add_racks(bill: BillBuilder, racks: Racks, catalog: Catalog) -> None:
    if racks.supplied_by != "upstation":
        return
    bill.add("racks", racks.cabinet, racks.count, "to hold the equipment")
    for kind in racks.types:
        feed = feed_of(kind.circuit, catalog)
        for part in (feed.pdu, feed.whip):
            bill.add(
                "racks",
                part.sku,
                2 * kind.circuit_pairs * kind.count,
                f"for the A and B feeds of {kind.role} racks",
            )
