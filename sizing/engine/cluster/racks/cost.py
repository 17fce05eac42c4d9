"""What the racks and their power feeds add to the bill."""

from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Rack
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.racks.feeds import feed_of, feeds
from sizing.engine.common.exact import round_down, round_up
from sizing.engine.compute.pools import Compute
from sizing.engine.design.site import Racks
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO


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


def least_racks_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """Cabinets and feeds for the GPU servers' power alone, with none of it wasted."""
    site = requirement.site
    if site.racks_from != "upstation":
        return ZERO
    cabinet_usd, usd_a_kw = _rack_prices(catalog)
    kw = sum(pool.nodes * pool.server.provisioned_kw for pool in compute.pools)
    return round_up(kw / (site.rack_kw or catalog.sizing.rack_kw)) * cabinet_usd + round_down(kw * usd_a_kw)


@once_per_catalog
def _rack_prices(catalog: Catalog) -> tuple[Decimal, float]:
    """The least that a cabinet costs, and that A and B feeds do for each kW."""
    return (
        next((rack.price for rack in catalog.on_sale(Rack)), ZERO),
        min((2 * float(feed.pdu.price + feed.whip.price) / feed.kw for feed in feeds(catalog)), default=0),
    )
