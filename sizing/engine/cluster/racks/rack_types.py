"""Each row of like racks as a type: its contents from the floor up, its draw and weight, and its feeds."""

from collections.abc import Sequence
from typing import cast

from sizing.engine.catalog.parts import GpuServer, RackSystem
from sizing.engine.catalog.rack_parts import Manifold, Pdu
from sizing.engine.catalog.snapshot import CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.oob_switches import RACK_SWITCHES
from sizing.engine.cluster.racks.feeds import Cords, Feed, choose_feed, shelf_feed
from sizing.engine.cluster.racks.packing import Row
from sizing.engine.cluster.racks.room import Limits, footprint_m2
from sizing.engine.common.exact import divide_up, exact, round_up
from sizing.engine.design.inventory import DeviceRole
from sizing.engine.design.site import RackType, Slot

_BOTTOM_UP: tuple[DeviceRole, ...] = (
    *("cdu", "power_shelf", "gpu_node", "link_tray", "storage", "equipment", "management"),
    *("super_spine", "spine", "leaf", "oob"),
)


def rack_types(assembly: Assembly, rows: Sequence[Row], limits: Limits) -> tuple[list[RackType], list[Feed]]:
    """A type and a feed for each row."""
    groups, types, feeds, first = assembly.devices, [], [], 1
    levels = {name: _BOTTOM_UP.index(group.role) for name, group in groups.items()}
    placed = dict.fromkeys(groups, 0)
    cabinet_kg, cabinet_m2 = limits.cabinet.weight_kg, footprint_m2(limits.cabinet)
    for row in rows:
        system, liquid_kw, manifolds, manifolds_kg = _housed(assembly, row, limits)
        contents = {**row.contents, RACK_SWITCHES: 1} if limits.oob and not system else row.contents
        used_ru, kw, kg, slots, loads = 0, 0.0, 0.0, [], []
        for name in sorted(contents, key=levels.__getitem__):
            group, each = groups[name], contents[name]
            used_ru += group.height_ru * each
            kw += group.kw * each
            kg += group.weight_kg * each
            slots.append(Slot(name, placed[name], each, row.low_us.get(name) if row.low_us else None))
            loads.append(Cords(group.outlet, group.cords_a_feed * each, group.kw * each))
            placed[name] += each * row.racks
        if system:  # its cabinet is in its trays' weight
            feed, pairs = shelf_feed(assembly.catalog, system, limits.volts), system.power_shelves // 2
        else:
            feed, pairs = row.feed or _feed(assembly, loads, limits)
            kg += cabinet_kg
        kg += manifolds_kg
        types.append(
            RackType(
                role=row.role,
                count=row.racks,
                first=first,
                used_ru=used_ru,
                kw=exact(kw),
                weight_kg=round(kg, 2),
                floor_kg_m2=float(round_up(kg / (footprint_m2(system) if system else cabinet_m2))),
                circuit=feed.circuit.sku,
                circuit_pairs=pairs,
                pdu=None if system else feed.pdu.sku,
                contents=tuple(slots),
                system=system.sku if system else None,
                height_ru=system.height_ru if system else None,
                liquid_kw=liquid_kw,
                manifolds=manifolds,
            )
        )
        feeds.append(feed)
        first += row.racks
    return types, feeds


def _housed(assembly: Assembly, row: Row, limits: Limits) -> tuple[RackSystem | None, float, int, float]:
    """The system that the rack is, its heat in the coolant, and its manifolds with their weight."""
    system, liquid_kw, manifolds, manifolds_kg = None, 0.0, 0, 0.0
    for name, housing in limits.housings.items():
        if each := row.contents.get(name):
            group, system = assembly.devices[name], system or housing.system
            liquid_kw += each * group.kw * cast(GpuServer, assembly.part(group.sku)).liquid_share
            if housing.loop and housing.loop.manifold:
                manifold = cast(Manifold, assembly.part(housing.loop.manifold))
                manifolds += (needed := divide_up(each, manifold.servers))
                manifolds_kg += needed * manifold.weight_kg
    return system, exact(liquid_kw), manifolds, manifolds_kg


def _feed(assembly: Assembly, loads: Sequence[Cords], limits: Limits) -> tuple[Feed, int]:
    try:
        return choose_feed(loads, limits.feeds, limits.volts)
    except CatalogGapError as gap:
        if pdu := assembly.pinned("pdu", Pdu):
            raise PinError(pdu, f"is not {gap}") from None
        raise
