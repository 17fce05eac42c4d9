"""The catalog's tables, as text that is ready to show."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.snapshot import PART_KINDS, Catalog
from upstation.catalog.columns import Column, columns_of
from upstation.catalog.kinds import headline, plural_of, specification
from upstation.catalog.offer import is_offered

# What a buyer came for goes first.
KINDS = list(dict.fromkeys(["gpu_server", "rack_system", "gpu", *PART_KINDS, "ai_model"]))
SHORT_TABLE_ROWS = 12
MOST_COLUMNS_ON_A_SCREEN = 10
# These steer the engine, and say nothing about the part.
_INTERNAL = {"for_sale", "only_when_pinned", "unverified"}


class Figure(NamedTuple):
    column: Column
    text: str
    estimated: bool


class Row(NamedTuple):
    key: str
    name: str
    notes: str
    figures: list[Figure]


class Table(NamedTuple):
    """`total` counts the rows that were left out too."""

    kind: str
    title: str
    columns: list[Column]
    rows: list[Row]
    total: int

    @property
    def is_wide(self) -> bool:
        return len(self.columns) > MOST_COLUMNS_ON_A_SCREEN


@once_per_catalog
def on_offer(catalog: Catalog) -> dict[str, list[BaseModel]]:
    """What customers can have, by kind. Kinds with nothing are left out."""
    entries: dict[str, list[BaseModel]] = {kind: [] for kind in KINDS}
    for part in catalog.parts:
        if is_offered(part, catalog):
            entries[part.kind].append(part)
    entries["ai_model"] += [model for model in catalog.ai_models if not model.retired]
    return {kind: listed for kind, listed in entries.items() if listed}


def _row(entry: BaseModel, columns: Sequence[Column]) -> Row:
    values = entry.model_dump(mode="json")
    estimated = values.get("estimated", ())
    if "slug" in values:
        # In a model's shape, 0 means "none" or "as usual".
        values = {
            name: None if value == 0 and value is not False else value for name, value in values.items()
        }
    figures = [Figure(c, c.show(values[c.name]), c.name in estimated) for c in columns]
    notes = values.get("notes") or values.get("unverified", "")
    return Row(values.get("sku") or values["slug"], values["name"], notes, figures)


def table(kind: str, entries: Sequence[BaseModel], total: int, *, full: bool) -> Table:
    figures = [c for c in specification(kind) if c.name not in _INTERNAL] if full else headline(kind)
    if kind in PART_KINDS:
        common = columns_of(kind)
        price = [common["price"], common["price_date"]]
        maker = [common["manufacturer"], common["model"], common["part_number"]]
        figures = [*price, common["lead_time_weeks"], *maker, *figures] if full else [*figures, price[0]]
    filled = [c for c in figures if any(getattr(entry, c.name) is not None for entry in entries)]
    return Table(kind, plural_of(kind), filled, [_row(entry, filled) for entry in entries], total)


def short_tables(catalog: Catalog) -> list[Table]:
    return [
        table(kind, entries[:SHORT_TABLE_ROWS], len(entries), full=False)
        for kind, entries in on_offer(catalog).items()
    ]


def full_tables(catalog: Catalog) -> list[Table]:
    return [table(kind, entries, len(entries), full=True) for kind, entries in on_offer(catalog).items()]
