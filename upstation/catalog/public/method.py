"""How solutions are sized, with the conventions in force filled in."""

from importlib.resources import files
from typing import NamedTuple

from sizing.engine.catalog.conventions import SECTIONS, Conventions
from upstation.catalog.columns import Column, columns_of, figure

INTRODUCTION = (
    "The work decides the GPUs. The GPUs decide the servers, and those decide the networks, storage, racks "
    "and price. Every estimate shows this working with its own numbers."
)

# In it, {name} is a convention's value, and {name_pct} a fraction as a percentage.
_STAGES = files(__package__).joinpath("stages.txt").read_text(encoding="utf-8")


class Stage(NamedTuple):
    title: str
    paragraphs: list[str]


class Convention(NamedTuple):
    column: Column
    value: str


def _said(column: Column, value: float) -> str:
    if not column.is_number:
        return column.show(value)
    if column.unit == "fraction":
        return f"{figure(round(value * 100, 6))}%"
    return f"{figure(float(f'{value:.3g}') if column.unit == 'to 1' else value)} {column.unit}"


def stages(conventions: Conventions) -> list[Stage]:
    values = {name: value for name, value in conventions if not isinstance(value, str)}
    words = {name: figure(round(value, 2) if value > 1 else value) for name, value in values.items()}
    words |= {f"{name}_pct": f"{figure(round(value * 100, 6))}%" for name, value in values.items()}
    sections = (section.strip().split("\n\n") for section in _STAGES.format_map(words).split("## ")[1:])
    return [Stage(title, [" ".join(text.split()) for text in texts]) for title, *texts in sections]


def conventions_in_force(conventions: Conventions) -> dict[str, list[Convention]]:
    columns = columns_of("planning")
    return {
        title: [
            Convention(columns[n], _said(columns[n], getattr(conventions, n))) for n in schema.model_fields
        ]
        for title, schema in SECTIONS.items()
    }
