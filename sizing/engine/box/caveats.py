"""Limits that a box's own findings and the offer of a box both mention."""

from sizing.engine.box.parts import Machine
from sizing.engine.box.power import ordinary_outlet
from sizing.engine.catalog.box_parts import WallCircuit
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.request.requirement import Requirement


def grows(requirement: Requirement) -> bool:
    return bool(requirement.growth.extra_gpus or requirement.growth.load_factor)


def outlet_caveat(machine: Machine, outlet: WallCircuit | None, catalog: Catalog) -> str | None:
    """None where the room's outlet takes the box, or any ordinary one would."""
    if machine.suits(outlet or ordinary_outlet(catalog)):
        return None
    power = machine.power
    lacking = f"The room's {outlet.name} outlet" if outlet else "An ordinary outlet"
    need = f"it draws up to {power.wall_w:,} W, and needs a {power.circuit.name} circuit of its own"
    return f"{lacking} can't run this box: {need}."
