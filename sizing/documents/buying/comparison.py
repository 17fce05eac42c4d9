"""The one comparison, as rows of cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sizing.documents.formats import share
from sizing.engine.common.words import count, dollars, kilowatts, rough
from sizing.engine.design.ownership import Column, Comparison

MOST_COLUMNS_ON_PAPER = 8
# Rows that are shown only where a stated count does more work on some platforms than on others.
_WORK, _SAME_WORK = "Work done", "Three years, for the same work"
_STATUS = {
    "chosen": ("This design", "success"),
    "possible": ("", ""),
    "ruled_out": ("Ruled out", "blocker"),
    "unpriced": ("Price missing", "warning"),
}


@dataclass(frozen=True)
class Option:
    key: str
    name: str
    badge: str
    tone: str
    reason: str
    chosen: bool
    adoptable: bool
    has_figures: bool


@dataclass(frozen=True)
class Cell:
    text: str
    chosen: bool
    note: str = ""


@dataclass(frozen=True)
class ComparisonView:
    recommendation: str
    options: Sequence[Option]
    rows: Sequence[tuple[str, Sequence[Cell]]]
    footnote: str


def _headroom(column: Column) -> str | None:
    if column.spare_gpus is None or not column.gpus:
        return None
    if column.spare_gpus < 0:
        return f"{count(-column.spare_gpus, 'GPU')} short"
    if not column.spare_gpus:
        return "No spare GPU"
    return f"{count(column.spare_gpus, 'GPU')} ({share(column.spare_gpus / column.gpus)})"


def _ms(value: float | None) -> str | None:
    return None if value is None else f"{rough(value)} ms"


_ROWS: dict[str, Callable[[Column], str | None]] = {
    "Price": lambda c: None if c.price is None else dollars(c.price),
    "Three-year cost": lambda c: None if c.three_year_cost is None else dollars(c.three_year_cost),
    _WORK: lambda c: f"{rough(c.work)}×",
    _SAME_WORK: lambda c: dollars(float(c.three_year_cost or 0) / (c.work or 1)),
    "GPUs": lambda c: None if c.gpus is None else f"{c.gpus:,}",
    "Racks": lambda c: None if c.racks is None else f"{c.racks:,}" if c.racks else "None",
    "Power": lambda c: None if c.kw is None else kilowatts(c.kw),
    "First token": lambda c: _ms(c.ttft_ms),
    "Between tokens": lambda c: _ms(c.itl_ms),
    "Headroom": _headroom,
    "Lead time": lambda c: None if c.lead_time_weeks is None else count(c.lead_time_weeks, "week"),
}


def _cell(label: str, column: Column, judged_on: str) -> Cell:
    lowest = label == judged_on and column.lowest_cost
    return Cell(_ROWS[label](column) or "", column.status == "chosen", "Lowest" * lowest)


def _for_paper(columns: Sequence[Column]) -> list[Column]:
    """A page can't scroll. The design, the box and renting stay, with the first of the other servers."""
    servers = [column for column in columns[1:] if column.kind == "cluster"]
    room = MOST_COLUMNS_ON_PAPER - (len(columns) - len(servers))
    left_out = {column.key for column in servers[room:]}
    return [column for column in columns if column.key not in left_out]


def comparison_view(comparison: Comparison, *, adjusted: bool, paper: bool = False) -> ComparisonView:
    # Cheapest first, so that a narrow screen scrolls only to what matters least.
    own, *others = _for_paper(comparison.columns) if paper else comparison.columns
    columns = [own, *sorted(others, key=lambda c: (c.three_year_cost is None, c.three_year_cost or 0))]
    options = [
        Option(
            c.key,
            c.name,
            *_STATUS[c.status],
            c.reason,
            c.status == "chosen",
            bool(c.adopt),
            c.price is not None,
        )
        for c in columns
    ]
    priced = [column for column in columns if column.price is not None]
    differ = any(column.work != 1 for column in priced)
    judged_on = _SAME_WORK if differ else "Three-year cost"
    labels = [label for label in _ROWS if differ or label not in (_WORK, _SAME_WORK)]
    rows = [(label, [_cell(label, column, judged_on) for column in priced]) for label in labels]
    footnote = (
        "Three-year cost adds support, electricity and any colocation to the price. Headroom is the GPUs "
        "beyond those that the work needs. Latencies are predictions, for the slowest workload; power and "
        "lead times rest on estimates."
    )
    if differ:
        footnote += " Work done is the GPUs’ training speed, and the cost for the same work is in proportion."
    if adjusted:
        footnote += " This design is at its quoted price, and the others are at list prices."
    if left_out := len(comparison.columns) - len(columns):
        footnote += f" The design’s web page also has {count(left_out, 'more platform')}."
    filled = [(label, cells) for label, cells in rows if any(cell.text for cell in cells)]
    return ComparisonView(comparison.recommendation, options, filled, footnote)
