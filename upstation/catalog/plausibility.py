"""Figures that can't be right, or probably aren't.

They are checked when somebody saves them, and never by the engine's schemas: a stored version that holds
one must still open.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from sizing.engine.catalog.platform import STANDARD_SERVER_GPUS
from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.catalog.changes import Change, Records
from upstation.catalog.columns import columns_of, figure
from upstation.catalog.kinds import in_sentence, name_of
from upstation.catalog.models import Record

Parts = Mapping[str, Record]


class Fault(NamedTuple):
    field: str
    message: str
    is_impossible: bool


# The densest liquid-cooled trays draw about 7 kW a U.
LIKELY_KW_A_U, MOST_KW_A_U = 8, 25
LIKELY_KG_A_U = 60
# Wide enough for every real part, and narrow enough to catch a figure given in the wrong unit.
_USUAL: dict[str, dict[str, tuple[float, float]]] = {
    "gpu": {"tdp_w": (30, 5000), "memory_gb": (4, 2048), "memory_bandwidth_gb_s": (100, 50_000)},
    "gpu_server": {"psu_w": (300, 20_000), "ram_gb": (16, 65_536), "nvme_drive_tb": (0.1, 400)},
    "drive": {"capacity_tb": (0.1, 400)},
    "nic": {"power_w": (1, 500)},
    "switch": {"power_w": (10, 20_000)},
    "optic": {"power_w": (0.1, 100)},
    "rack": {"width_mm": (400, 1500), "depth_mm": (400, 2000)},
    "pdu": {"rated_kw": (1, 500)},
    "cdu": {"capacity_kw": (10, 10_000), "power_w": (100, 100_000)},
    "rear_door": {"capacity_kw": (1, 500)},
    "power_supply": {"output_w": (100, 10_000)},
}
# Each figure can be at most the next.
_ORDERED: dict[str, list[tuple[str, ...]]] = {
    **{
        kind: [("typical_kw", "provisioned_kw")]
        for kind in ("management_node", "storage_node", "cpu_node", "rack_system")
    },
    "gpu_server": [("typical_kw", "provisioned_kw"), ("nvme_count", "nvme_bays")],
    "planning": [
        ("room_air_kw", "dense_air_kw", "contained_air_kw", "rear_door_kw"),
        ("async_write_low_gb_s", "async_write_high_gb_s"),
        ("parallel_optional_gb_s", "parallel_required_gb_s"),
        ("box_least_card_gb", "box_preferred_card_gb"),
        ("box_large_model_b", "box_several_cards_b"),
    ],
}
_USUALLY_ORDERED: dict[str, list[tuple[str, ...]]] = {
    "gpu": [("bf16_tflops", "fp8_tflops", "fp4_tflops"), ("link_gb_s", "memory_bandwidth_gb_s")],
}


def _references(record: Record, parts: Parts) -> Iterator[Fault]:
    """A field named after a kind, such as a server's `gpu`, holds the SKU of a part of that kind."""
    for kind in record.keys() & PART_KINDS.keys():
        if record[kind] and parts.get(record[kind], {}).get("kind") != kind:
            yield Fault(kind, f"No {in_sentence(name_of(kind))} has the SKU “{record[kind]}”", True)


def _ranges(kind: str, record: Record) -> Iterator[Fault]:
    for name, (low, high) in _USUAL.get(kind, {}).items():
        if record[name] and not low <= record[name] <= high:
            usual = f"It is usually from {figure(low)} to {figure(high)}"
            yield Fault(name, f"{figure(record[name])} may be in another unit. {usual}", False)


def _order(kind: str, record: Record) -> Iterator[Fault]:
    for orders, is_impossible in (_ORDERED, True), (_USUALLY_ORDERED, False):
        for names in orders.get(kind, ()):
            for less, more in pairwise(name for name in names if record[name] is not None):
                if record[less] > record[more]:
                    low, high = (f"“{columns_of(kind)[n].title}”, {figure(record[n])}" for n in (less, more))
                    verb = "can't be" if is_impossible else "is seldom"
                    yield Fault(less, f"{low}, {verb} above {high}", is_impossible)


def _density(record: Record) -> Iterator[Fault]:
    height = record["height_ru"]
    if (kw := record.get("provisioned_kw", 0)) > LIKELY_KW_A_U * height:
        message = f"{figure(kw)} kW is too much for {height} U. If that is watts, give {figure(kw / 1000)}"
        yield Fault("provisioned_kw", message, kw > MOST_KW_A_U * height)
    if record["weight_kg"] > LIKELY_KG_A_U * height:
        yield Fault("weight_kg", f"{figure(record['weight_kg'])} kg is very heavy for {height} U", False)


def _gpu(record: Record, parts: Parts) -> Iterator[Fault]:
    seen, labelled = record["visible_memory_gib"], record["memory_gb"]
    # A label's "GB" is really GiB on most cards, and is rounded.
    if seen and seen > 1.05 * labelled:
        yield Fault(
            "visible_memory_gib", f"Software can't see {figure(seen)} GiB of {figure(labelled)} GB", True
        )
    elif seen and seen < 0.8 * labelled:
        message = f"Software usually sees more than {figure(seen)} GiB of {figure(labelled)} GB"
        yield Fault("visible_memory_gib", message, False)


def _gpu_server(record: Record, parts: Parts) -> Iterator[Fault]:
    gpu, kw = parts.get(record["gpu"], {}), record["provisioned_kw"]
    if gpu.get("kind") != "gpu":
        return
    cards_kw = record.get("trays", 1) * record["gpu_count"] * gpu["tdp_w"] / 1000
    # Cards can be capped below their rating, but not to less than half of it.
    if kw < cards_kw:
        message = f"{figure(kw)} kW is less than the {figure(cards_kw)} kW that its GPUs alone can draw"
        yield Fault("provisioned_kw", message, kw < cards_kw / 2)
    elif record["typical_kw"] < kw / 4 and kw <= LIKELY_KW_A_U * record["height_ru"]:
        message = f"{figure(record['typical_kw'])} kW is under a quarter of the {figure(kw)} kW provisioned"
        yield Fault("typical_kw", message, False)
    is_hgx = gpu["interconnect"] != "pcie" and gpu["link_domain_gpus"] >= STANDARD_SERVER_GPUS
    if is_hgx and not record["fabric_port_gbps"]:
        message = (
            f"A server of {gpu['name']} GPUs usually has fabric ports. Without them it can't join others"
        )
        yield Fault("fabric_port_gbps", message, False)


def _circuit(record: Record, parts: Parts) -> Iterator[Fault]:
    """Three phases carry √3 times what the volts between two of them and the breaker's amps give."""
    watts = record["volts"] * record["breaker_a"] * (math.sqrt(3) if record.get("phases") == 3 else 1)
    name, most, unit = (
        ("usable_kw", watts / 1000, "kW") if "phases" in record else ("continuous_w", watts, "W")
    )
    # Rounding up to a whole figure is no fault.
    if record[name] > 1.05 * most:
        carried = f"{record['breaker_a']} A at {record['volts']} V carries {figure(round(most, 1))} {unit}"
        yield Fault(name, f"{carried} at most, not {figure(record[name])}", True)


_BY_KIND: dict[str, Callable[[Record, Parts], Iterator[Fault]]] = {
    "gpu": _gpu,
    "gpu_server": _gpu_server,
    "rack_system": _gpu_server,
    "circuit": _circuit,
    "wall_circuit": _circuit,
}


def faults(kind: str, record: Record, parts: Parts) -> list[Fault]:
    found = [*_references(record, parts), *_ranges(kind, record), *_order(kind, record)]
    if "height_ru" in record and kind not in ("rack", "cdu"):
        found += _density(record)
    if kind in _BY_KIND:
        found += _BY_KIND[kind](record, parts)
    return found


def new_faults(change: Change, parts: Parts) -> list[Fault]:
    """Those that the change brings. An entry with an old fault can still be repriced or retired."""
    found = faults(change.kind, change.after, parts)
    known = faults(change.kind, change.before, parts) if found and change.before else []
    return [fault for fault in found if fault not in known]


def standing_faults(records: Records) -> list[str]:
    """For the overview: what is in use and looks wrong, however it got there."""
    entries = [(p["kind"], p["name"], p) for p in records["part"].values() if not p["retired"]]
    entries += [("planning", "Conventions", record) for record in records["planning"].values()]
    return [
        f"{name}, {in_sentence(columns_of(kind)[fault.field].title)}: {fault.message}."
        for kind, name, record in entries
        for fault in faults(kind, record, records["part"])
    ]
