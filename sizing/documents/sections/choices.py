"""What the buyer could do differently, and what it would save."""

from sizing.documents.sections.blocks import Column, Panel, Row, Section, Table
from sizing.documents.sections.source import Source, capital, sentence
from sizing.engine.common.words import dollars
from sizing.engine.design.advice import Saving


def savings_section(source: Source) -> Section:
    savings = sorted(source.design.savings, key=lambda saving: -saving.saves)
    figures = (Column(name, numeric=True) for name in ("GPUs freed", "Saves", "New list total"))
    table = Table("Ways to spend less", [Column("Change"), *figures], [_row(saving) for saving in savings])
    lede = "Each change is priced by itself, at list prices, so the savings don’t add up."
    return Section(
        "savings", "Ways to spend less", [Panel("", tables=[table])] if savings else [], lede * bool(savings)
    )


def _row(saving: Saving) -> Row:
    saves = dollars(saving.saves) if saving.saves > 0 else "Nothing"
    freed = f"{saving.gpus_freed:,}" if saving.gpus_freed else ""
    cells = [freed, saves, dollars(saving.total)]
    return Row(capital(saving.change), cells, note=sentence(saving.caveat))
