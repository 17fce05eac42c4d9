"""What the racks and their power feeds add to the bill."""

from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.rack_parts import Rack
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.racks.feeds import feeds
from sizing.engine.cluster.racks.plan import RackPlan
from sizing.engine.common.exact import round_down, round_up
from sizing.engine.common.words import count
from sizing.engine.compute.pools import Compute
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO


def add_racks(bill: BillBuilder, plan: RackPlan) -> None:
    racks = plan.racks
    for loop in racks.loops:
        if not loop.in_rack:
            bill.add("cooling", loop.cdu, loop.cdus - loop.spare_cdus, f"for {count(loop.racks, 'rack')}")
            bill.add("cooling", loop.cdu, loop.spare_cdus, "spare")
    if racks.loops and (manifolds := sum([kind.manifolds * kind.count for kind in racks.types])):
        sku = next(loop.manifold for loop in racks.loops if loop.manifold)
        bill.add("cooling", sku, manifolds, "in the racks of liquid-cooled servers")
    if racks.supplied_by != "upstation":
        return
    cabinets = sum([kind.count for kind in racks.types if not kind.system])
    bill.add("racks", racks.cabinet, cabinets, "to hold the equipment")
    for kind, feed in zip(racks.types, plan.feeds, strict=True):
        purpose, circuits = f"for the A and B feeds of {kind.role} racks", 2 * kind.circuit_pairs * kind.count
        if kind.pdu:
            bill.add("racks", kind.pdu, circuits, purpose)
        bill.add("racks", feed.whip.sku, circuits, purpose)


def least_racks_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """Cabinets and feeds for the GPU servers' power alone, with none of it wasted."""
    site = requirement.site
    if site.racks_from != "upstation":
        return ZERO
    cabinet_usd, usd_a_kw = _rack_prices(catalog)
    kw = sum(pool.nodes * pool.server.provisioned_kw for pool in compute.pools if not pool.platform.rack)
    return round_up(kw / (site.rack_kw or catalog.sizing.rack_kw)) * cabinet_usd + (
        0 if requirement.pins.pdu else round_down(kw * usd_a_kw)
    )


@once_per_catalog
def _rack_prices(catalog: Catalog) -> tuple[Decimal, float]:
    """The least that a cabinet costs, and that A and B feeds do for each kW."""
    return (
        next((rack.price for rack in catalog.on_sale(Rack)), ZERO),
        min((2 * float(feed.pdu.price + feed.whip.price) / feed.kw for feed in feeds(catalog)), default=0),
    )
