"""What a design says about its cables: how sure they are, and what copper would save."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.networks.cables import all_link_groups, need_of
from sizing.engine.cluster.networks.clos import TITLES
from sizing.engine.cluster.networks.kits import COPPER, join
from sizing.engine.common.exact import round_down
from sizing.engine.common.words import count, dollars, listing
from sizing.engine.design.inventory import LinkGroup
from sizing.engine.design.site import Racks
from sizing.engine.values import ZERO


def note_cables(assembly: Assembly, links: Sequence[LinkGroup], racks: Racks) -> None:
    _note_fit(assembly, links)
    if not racks.floor_plan:
        _note_lengths(assembly, links, racks.count)
    if not assembly.requirement.options.copper:
        _note_copper(assembly, links, racks)


def _note_fit(assembly: Assembly, links: Sequence[LinkGroup]) -> None:
    if networks := list(dict.fromkeys(TITLES[group.network] for group in links if not group.checked)):
        assembly.trace.warn(
            "cables_unchecked",
            f"The {listing(networks)} cables are unchecked: the catalog doesn't give the form factor of "
            "every port and plug, so they may not fit, and a network card may be missing from the bill.",
            "Confirm both ends of each cable before ordering.",
        )
    used = {fitting.sku for group in links for fitting in group.fittings}
    parts = (assembly.catalog.by_sku[sku] for sku in sorted(used))
    if withdrawn := [part.name for part in parts if getattr(part, "withdrawn", False)]:
        assembly.trace.warn(
            "part_withdrawn",
            f"Nothing else fits, so the design uses what its maker has withdrawn: {'; '.join(withdrawn)}.",
            "Confirm supply, or find a compatible part, before ordering.",
        )


def _note_lengths(assembly: Assembly, links: Sequence[LinkGroup], racks: int) -> None:
    c = assembly.conventions
    remedy = "Say how many racks stand in a row, and the lengths are measured on a floor plan."
    if racks > c.floor_plan_racks:
        remedy = (
            f"A floor plan is drawn for one room of up to {c.floor_plan_racks:,} racks. Plan each hall apart."
        )
    if racks > min(c.hall_racks, c.floor_plan_racks):
        assembly.trace.warn(
            "cables_provisional",
            f"Cables are priced at {c.leaf_to_spine_m:g} m or less, and {racks:,} racks will stand further "
            "apart than that. Longer runs need single-mode optics, which changes the networks' price.",
            remedy,
        )
    elif not all(group.in_rack for group in links):
        assembly.trace.note("cables_provisional", "Cable lengths between racks are planning figures.", remedy)


def _price(assembly: Assembly, links: Sequence[LinkGroup]) -> Decimal:
    parts = assembly.catalog.by_sku
    return sum(((parts[f.sku].price or ZERO) * n for group in links for f, n in group.quantities()), ZERO)


def _note_copper(assembly: Assembly, links: Sequence[LinkGroup], racks: Racks) -> None:
    """It stays outside the total."""
    fabric = [group for group in links if group.network == "gpu_fabric" and group.quoted]
    if not fabric:
        return
    if racks.floor_plan or racks.count == 1:
        copper = _on_copper(assembly, racks)
        reached = sum(group.count for group in copper if group.medium in COPPER)
        if (saving := _price(assembly, fabric) - _price(assembly, copper)) > 0:
            message = f"Copper reaches {count(reached, 'fabric link')}, and would save {dollars(saving)}."
            assembly.trace.note("copper_saving", message, "Ask for copper where it reaches.")
    elif (saving := _likely_saving(assembly, fabric)) > 0:
        assembly.trace.note(
            "copper_saving",
            "Every fabric link is priced as optical. Once the racks are laid out, "
            f"{assembly.conventions.copper_fraction:.0%} or more of those that copper fits usually prove "
            f"short enough for it, which would save about {dollars(float(f'{saving:.2g}'))}.",
        )


def _on_copper(assembly: Assembly, racks: Racks) -> Sequence[LinkGroup]:
    asked = assembly.requirement
    asked = asked.model_copy(update={"options": asked.options.model_copy(update={"copper": True})})
    wirings = (wiring for wiring in assembly.wirings if wiring.network == "gpu_fabric")
    return all_link_groups(replace(assembly, requirement=asked), wirings, racks)


def _likely_saving(assembly: Assembly, fabric: Sequence[LinkGroup]) -> Decimal:
    c, catalog, saving = assembly.conventions, assembly.catalog, ZERO
    needs = {(w.lower, w.upper): need_of(assembly, w) for w in assembly.wirings if w.network == "gpu_fabric"}
    for group in fabric:
        need = needs[group.lower, group.upper]
        optical, copper = (
            join(catalog, need, group.length_m),
            join(catalog, need._replace(copper=True), c.in_rack_m),
        )
        if optical and copper and copper.cable.medium in COPPER:
            each_usd = optical.link_usd(need) - copper.link_usd(need)
            saving += each_usd * round_down(group.count * c.copper_fraction)
    return saving
