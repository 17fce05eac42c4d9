"""What single changes to the work would save on a box."""

from collections.abc import Iterator, Sequence

from sizing.engine.box.parts import NoBoxError
from sizing.engine.box.search import Option, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.levers import lighter_work
from sizing.engine.compute.tasks import Task
from sizing.engine.design.advice import Saving
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def box_savings(
    chosen: Option, requirement: Requirement, tasks: Sequence[Task], catalog: Catalog
) -> tuple[Saving, ...]:
    """Largest first. Each is the box that the changed answers would be given."""
    return tuple(sorted(_savings(chosen, requirement, tasks, catalog), key=lambda saving: -saving.saves))


def _savings(
    chosen: Option, requirement: Requirement, tasks: Sequence[Task], catalog: Catalog
) -> Iterator[Saving]:
    now = chosen.machine
    for lever, lighter in lighter_work(tasks, chosen.fit.plans):
        needs = storage_needs(requirement, lighter, catalog.sizing, Trace(explains=False))
        try:
            other = Search(requirement, lighter, needs, catalog).best()
        except NoBoxError:
            continue
        machine, caveat = other.machine, lever.caveat
        if machine.price >= now.price or other.needed_cards > machine.cards or not other.fit.meets_limits:
            continue
        if machine.power.circuit.sku != now.power.circuit.sku:
            caveat += f" That box runs from a {machine.power.circuit.name} circuit."
        same_card = machine.gpu.sku == now.gpu.sku
        yield Saving(
            code=lever.code,
            change=lever.change
            + ("" if same_card else f", and move to {machine.cards} × {machine.gpu.name}"),
            caveat=caveat,
            gpus_freed=max(0, chosen.needed_cards - other.needed_cards) if same_card else 0,
            total=machine.price,
            saves=now.price - machine.price,
        )
