"""Designs side by side, with their differences marked: scenarios, revisions, or old prices and new."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sizing.documents.formats import percent
from sizing.engine.common.words import count, kilowatts, listing, rough
from sizing.engine.design.bill import GROUP_NAMES
from sizing.engine.design.result import Design
from sizing.quote.pricing import CUSTOM_GROUP, Quote, QuoteLine
from upstation.catalog.versions import catalog_of
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import split_key
from upstation.projects.models.stored import State
from upstation.projects.movement import money_moved

ABSENT = "–"

# What one column says in one section: key -> (label, value).
Said = dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Column:
    title: str
    state: State
    design: Design | None
    quote: Quote | None
    words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    label: str
    values: list[str]

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1

    @property
    def cells(self) -> list[tuple[str, bool]]:
        """Each value, and whether it differs from the first column's."""
        return [(value, value != self.values[0]) for value in self.values]


@dataclass(frozen=True)
class Comparison:
    titles: list[str]
    totals: list[tuple[str, str]]
    sections: dict[str, list[Row]]

    @property
    def differences(self) -> int:
        return sum(row.differs for rows in self.sections.values() for row in rows)


def _labelled(pairs: Iterable[tuple[str, str]]) -> Said:
    seen: Counter[str] = Counter()
    said = {}
    for label, value in pairs:
        seen[label] += 1
        said[f"{label} {seen[label]}"] = (label, value)
    return said


def _design(design: Design, _: Quote) -> Said:
    headline = design.headline
    blockers = [finding.message for finding in design.findings if finding.severity == "blocker"]
    figures = {
        "GPUs": listing([f"{pool.gpus:,} × {pool.name}" for pool in design.pools]) or ABSENT,
        "Nodes": f"{headline.nodes:,}",
        "Racks": f"{headline.racks:,}",
        "Power to provision": kilowatts(headline.kw),
        "Lead time": count(headline.lead_time_weeks, "week"),
        "Time to first token": f"{rough(headline.ttft_ms)} ms" if headline.ttft_ms else "",
        "Time between tokens": f"{rough(headline.itl_ms)} ms" if headline.itl_ms else "",
        "Blockers": " ".join(blockers) or "None",
    }
    return _labelled((label, value) for label, value in figures.items() if value)


def _workloads(design: Design, _: Quote) -> Said:
    pairs = []
    for place, work in enumerate(design.workloads, 1):
        name = f"Workload {place}" if len(design.workloads) > 1 else "Workload"
        pairs += [(name, work.label)]
        pairs += [(f"{name}: {said.name}", said.value) for said in work.asked]
    return _labelled(pairs)


def _other_answers(state: State) -> Said:
    questions = Questionnaire(state.answers, catalog_of(state.catalog_version_id))
    return {
        asked.key: (asked.question.label, asked.say(asked.value))
        for asked in questions
        if asked.value is not None and split_key(asked.key)[0] is None
    }


def _line(line: QuoteLine, quote: Quote) -> str:
    discount = f", less {percent(line.discount_pct)}" if line.discount_pct else ""
    optional = " (optional)" if line.optional else ""
    return f"{line.quantity:,} × {quote.currency.write(line.unit_price)}{discount}{optional}"


def _bill(_: Design, quote: Quote) -> Said:
    groups = {group.group: group.name for group in quote.groups}
    return {
        line.key: (": ".join(filter(None, [groups.get(line.group), line.description])), _line(line, quote))
        for line in (*quote.lines, *quote.optional_lines)
    }


def _price(_: Design, quote: Quote) -> Said:
    figures = {
        "Subtotal": quote.currency.write(quote.subtotal),
        "Discount": f"{quote.currency.write(quote.discount)} ({percent(quote.discount_pct)})"
        if quote.discount
        else "None",
        "Tax": "Excluded"
        if quote.tax_pct is None
        else f"{quote.currency.write(quote.tax)} ({percent(quote.tax_pct)})",
        "Total": quote.currency.write(quote.total),
    }
    return _labelled(figures.items())


def _interleaved(columns: Sequence[Said]) -> list[str]:
    """Every column's keys. One that the earlier columns lack goes beside its neighbours, not at the end."""
    keys: list[str] = []
    for said in columns:
        place = len(keys)
        for key in reversed(said):
            if key in keys:
                place = keys.index(key)
            else:
                keys.insert(place, key)
    return keys


def _group_place(line_key: str) -> int:
    return [*GROUP_NAMES, CUSTOM_GROUP].index(line_key.partition(":")[0])


def _rows(columns: Sequence[Said], place: Callable[[str], int] = lambda _: 0) -> list[Row]:
    labels = {key: label for said in columns for key, (label, _) in said.items()}
    return [
        Row(labels[key], [said[key][1] if key in said else ABSENT for said in columns])
        for key in sorted(_interleaved(columns), key=place)
    ]


def _total(quote: Quote | None, first: Quote | None) -> tuple[str, str]:
    if quote is None:
        return "No design", ""
    currency = quote.currency
    change = quote.total - first.total if first and first.currency.code == currency.code else None
    return currency.write(quote.total), money_moved(change, currency) if change else ""


def compare(columns: Sequence[Column]) -> Comparison:
    def of_designs(read: Callable[[Design, Quote], Said]) -> list[Said]:
        return [read(c.design, c.quote) if c.design and c.quote else {} for c in columns]

    sections = {
        "Design": _rows(of_designs(_design)),
        "Workloads": _rows(of_designs(_workloads)),
        "Other answers": _rows([_other_answers(column.state) for column in columns]),
        "Price": _rows(of_designs(_price)),
        "Bill of materials": _rows(of_designs(_bill), _group_place),
        "Wording": _rows([_labelled(pair for pair in c.words.items() if pair[1]) for c in columns]),
    }
    return Comparison(
        titles=[column.title for column in columns],
        totals=[_total(column.quote, columns[0].quote) for column in columns],
        sections={name: rows for name, rows in sections.items() if rows},
    )
