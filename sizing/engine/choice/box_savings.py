"""What single changes to the work would save on a box."""

from sizing.engine.box.bill import box_total
from sizing.engine.box.parts import NoBoxError
from sizing.engine.box.search import Option, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.choice.brief import Brief
from sizing.engine.choice.levers import Lever, lighter_work
from sizing.engine.design.advice import Saving
from sizing.engine.design.trace import Trace


def box_savings(brief: Brief, chosen: Option) -> tuple[Saving, ...]:
    """Largest first. Each is the box that the changed answers would be given."""
    found = (_saving(lever, brief.changed(lever.patch), chosen) for lever in lighter_work(chosen.fit.plans))
    return tuple(sorted(filter(None, found), key=lambda saving: -saving.saves))


def _saving(lever: Lever, changed: Brief, chosen: Option) -> Saving | None:
    requirement, tasks, catalog = changed.requirement, changed.tasks, changed.catalog
    needs = storage_needs(requirement, tasks, catalog.sizing, Trace(explains=False))
    try:
        other = Search(requirement, tasks, needs, catalog).best()
    except NoBoxError:
        return None
    now, machine = chosen.machine, other.machine
    if machine.price >= now.price or other.needed_cards > machine.cards or not other.fit.meets_limits:
        return None
    if machine.power.circuit.sku != now.power.circuit.sku:
        lever = lever._replace(
            caveat=f"{lever.caveat} That box runs from a {machine.power.circuit.name} circuit."
        )
    move = "" if machine.gpu.sku == now.gpu.sku else f"{machine.cards} × {machine.gpu.name}"
    totals = box_total(machine, requirement, catalog), box_total(now, requirement, catalog)
    return lever.saving(*totals, chosen.needed_cards - other.needed_cards, move)
