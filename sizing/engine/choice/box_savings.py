"""What single changes to the work would save on a box."""

from collections.abc import Iterator, Sequence

from sizing.engine.box.parts import NoBoxError
from sizing.engine.box.search import Choice, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.levers import lighter_work
from sizing.engine.compute.resolve import Task
from sizing.engine.design.choices import Saving
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def box_savings(
    chosen: Choice, requirement: Requirement, tasks: Sequence[Task], catalog: Catalog
) -> tuple[Saving, ...]:
    """Largest first. Each is the box that the changed answers would be given."""
    return tuple(sorted(_savings(chosen, requirement, tasks, catalog), key=lambda saving: -saving.saves))


def _savings(
    chosen: Choice, requirement: Requirement, tasks: Sequence[Task], catalog: Catalog
) -> Iterator[Saving]:
    now = chosen.build
    for lever, lighter in lighter_work(tasks, chosen.fit.plans):
        needs = storage_needs(requirement, lighter, catalog.sizing, Trace(explains=False))
        try:
            other = Search(requirement, lighter, needs, catalog).best()
        except NoBoxError:
            continue
        build, caveat = other.build, lever.caveat
        if build.price >= now.price or other.needed_cards > build.cards or not other.fit.meets_limits:
            continue
        if build.power.circuit.sku != now.power.circuit.sku:
            caveat += f" That box runs from a {build.power.circuit.name} circuit."
        same_card = build.gpu.sku == now.gpu.sku
        yield Saving(
            code=lever.code,
            change=lever.change + ("" if same_card else f", and move to {build.cards} × {build.gpu.name}"),
            caveat=caveat,
            gpus_freed=max(0, chosen.needed_cards - other.needed_cards) if same_card else 0,
            total=build.price,
            saves=now.price - build.price,
        )
