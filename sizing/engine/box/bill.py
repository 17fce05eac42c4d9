"""What a desk-side box costs, with the extras that were asked for."""

from decimal import Decimal

from sizing.engine.bill.builder import BillBuilder
from sizing.engine.bill.extras import Purchase, total_of
from sizing.engine.box.parts import Machine
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.request.requirement import Requirement


def box_purchase(machine: Machine, requirement: Requirement, catalog: Catalog) -> Purchase:
    bill, drives = BillBuilder(catalog), {each.drive.sku for each in (machine.hot, machine.cold) if each}
    for part, quantity in machine.parts:
        bill.add("storage" if part.sku in drives else "compute", part.sku, quantity)
    return Purchase(requirement, catalog, bill, [(machine.gpu, machine.cards)])


def box_total(machine: Machine, requirement: Requirement, catalog: Catalog) -> Decimal:
    return total_of(box_purchase(machine, requirement, catalog))
