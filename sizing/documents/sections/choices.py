"""What the buyer could do differently, and what it would save."""

from sizing.documents.sections.blocks import Column, Panel, Row, Section, Table
from sizing.documents.sections.source import Source, capital, sentence
from sizing.engine.common.words import dollars
from sizing.engine.design.advice import Saving


def savings_section(source: Source) -> Section:
    savings = [saving for saving in source.design.savings if saving.saves > 0]
    columns = [Column("Change"), *(Column(name, numeric=True) for name in ("Saves", "New list total"))]
    table = Table("Ways to spend less", columns, [_row(saving) for saving in savings])
    lede = "Each change is priced by itself, at list prices, so the savings don’t add up."
    return Section(
        "savings", "Ways to spend less", [Panel("", tables=[table])] if savings else [], lede * bool(savings)
    )


def _row(saving: Saving) -> Row:
    cells = [dollars(saving.saves), dollars(saving.total)]
    return Row(capital(saving.change), cells, note=sentence(saving.caveat))
