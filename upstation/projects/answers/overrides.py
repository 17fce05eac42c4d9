"""The questions that overrule the engine: pinned parts, owned servers and other equipment.

A list in the request is a run of numbered rows here, such as `owned.0.server`. Filling one shows the next.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sizing.engine.catalog.pinnable import on_offer
from sizing.engine.request.overrides import (
    MAX_EQUIPMENT,
    MAX_OWNED,
    NEEDED_TO_DESCRIBE,
    Equipment,
    Owned,
    PinName,
)
from sizing.readers import numbers as units
from sizing.readers.numbers import Unit, counting
from upstation.projects.answers.keys import Answers
from upstation.projects.answers.question import (
    Choices,
    Question,
    Setting,
    convention,
    for_clusters,
    schema_of,
)

# What `equipment.<row>.sku` holds for equipment that is described. No SKU can begin with a tilde.
DESCRIBED = "~described"
# For each list: a row's schema, the field that fills a row, and how many rows there are.
LISTS = {"owned": (Owned, "server", MAX_OWNED), "equipment": (Equipment, "sku", MAX_EQUIPMENT)}
ROW_KEY = re.compile(r"(owned|equipment)\.(\d+)\.(\w+)")
ROW_SCHEMA = {
    f"{name}.{row}.{field}": rules
    for name, (schema, _, rows) in LISTS.items()
    for row in range(rows)
    for field, rules in schema_of(schema).items()
}
PIN_LABELS: dict[PinName, str] = {
    "server": "Server",
    "fabric_switch": "Fabric switch",
    "frontend_switch": "Front-end switch",
    "storage_node": "Storage node",
    "drive": "Storage drive",
    "pdu": "PDU",
}


def filled_rows(answers: Answers, name: str) -> list[int]:
    _, head, rows = LISTS[name]
    return [row for row in range(rows) if f"{name}.{row}.{head}" in answers]


def listed(rows: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """The request's list, from the answers of each row."""
    return [{field: value for field, value in row.items() if value != DESCRIBED} for row in rows.values()]


def row_answers(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """The reverse."""
    head = LISTS[name][1]
    return {
        f"{name}.{row}.{field}": float(value) if field == "unit_price" else value
        for row, said in enumerate(rows)
        for field, value in ({head: DESCRIBED} | said).items()
    }


def _parts(use: str, key: str, setting: Setting) -> Choices:
    """A part that has since been retired stays in view."""
    offered = {sku: part.name for sku, part in on_offer(setting.catalog, use).items()}
    if use == "equipment":
        offered[DESCRIBED] = "Something else: describe it"
    chosen = setting.answers.get(key)
    return {chosen: chosen, **offered} if chosen and chosen not in offered else offered


PINS = tuple(
    Question(
        f"pins.{pin}",
        label,
        "Networks, racks, power and the bill follow from it.",
        choices=partial(_parts, pin, f"pins.{pin}"),
        otherwise="Recommend one",
        when=for_clusters,
    )
    for pin, label in PIN_LABELS.items()
    if pin != "server"
)


def _rows(
    name: str, first: Question, *others: tuple[Question, Callable[[object], bool]]
) -> Iterator[Question]:
    """Each of the `others` is asked when its test passes the row's first answer."""
    _, head, rows = LISTS[name]
    heads = [f"{name}.{row}.{head}" for row in range(rows)]

    def is_open(row: int, setting: Setting) -> bool:
        return for_clusters(setting) and (not row or not setting.answers.keys().isdisjoint(heads[row - 1 :]))

    def follows(key: str, test: Callable[[object], bool], setting: Setting) -> bool:
        return key in setting.answers and test(setting.answers[key]) and for_clusters(setting)

    for row, key in enumerate(heads):
        suffix = f" ({row + 1})" if row else ""
        choices, when = partial(_parts, name, key), partial(is_open, row)
        yield replace(first, name=key, label=first.label + suffix, choices=choices, when=when, reshapes=True)
        for each, test in others:
            named = f"{name}.{row}.{each.name}"
            yield replace(each, name=named, label=each.label + suffix, when=partial(follows, key, test))


OWNED = tuple(
    _rows(
        "owned",
        Question("server", "GPU server owned", "It carries work first, and is not billed.", otherwise="None"),
        (Question("count", "How many owned", "An NVL72 counts as one.", counting("servers", "4")), bool),
    )
)

_KILOGRAMS = Unit("kg", "25 kg", {"kg": "1", "lb": "0.45359237", "lbs": "0.45359237"})
_GIGABITS = Unit("Gb/s", "25", dict.fromkeys(("g", "gb/s", "gbps", "gbe"), "1"))
_DESCRIPTION = (
    Question("name", "Its name"),
    Question("height_ru", "Its height", unit=Unit("U", "2", {"u": "1", "ru": "1"})),
    Question("kw", "Its power", unit=units.KILOWATTS),
    Question("weight_kg", "Its weight", unit=_KILOGRAMS, otherwise="estimated from its height"),
    Question("ports", "Its ports to the front-end", unit=counting("ports", "2"), default=2),
    Question("port_gbps", "Its ports’ speed", unit=_GIGABITS, default=convention("equipment_port_gbps")),
    Question("unit_price", "Its price, each", unit=units.DOLLARS, otherwise="the customer supplies it"),
)
EQUIPMENT = tuple(
    _rows(
        "equipment",
        Question("sku", "Equipment", "It is racked, powered, cabled and billed.", otherwise="None"),
        (Question("count", "How many of it", unit=counting("units", "2")), bool),
        *(
            (replace(each, required=each.name in NEEDED_TO_DESCRIBE), lambda sku: sku == DESCRIBED)
            for each in _DESCRIPTION
        ),
    )
)
