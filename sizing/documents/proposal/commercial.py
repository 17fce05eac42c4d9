"""The sections that make it a contract: requirements, price and payment, and who does what."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from sizing.documents.formats import percent
from sizing.documents.price_terms import extras
from sizing.documents.proposal.front import letter_of
from sizing.documents.proposal.offer import VERDICTS, Demand, Option, Wording
from sizing.documents.sections.blocks import Column, Panel, Row, Section, Table
from sizing.documents.sections.source import capital
from sizing.engine.common.words import listing
from sizing.quote.payments import Instalment, amounts_due
from sizing.quote.pricing import ZERO, Quote

_TONES = {"met": "success", "likely": "note", "partly": "warning", "open": "warning", "unmet": "blocker"}
_PREDICTED = "Speeds are predictions, given as a range."
_LIKELY = (
    "“Likely” means that our best estimate meets it, but either the slow end of the range doesn’t, "
    "or the case lies outside what has been measured."
)


def requirements_section(options: Sequence[Option], tender: Sequence[Demand]) -> Section:
    panels = [Panel(each.name, tables=[_demands(each.demands)]) for each in options if each.demands]
    if tender:
        panels.append(Panel("From your tender", tables=[_demands(tender)]))
    predicted = any(option.demands and option.design.workloads for option in options)
    likely = any(demand.verdict == "likely" for option in options for demand in option.demands)
    lede = " ".join([_PREDICTED] * predicted + [_LIKELY] * likely)
    return Section("requirements", "Your requirements", panels, lede)


def _demands(demands: Sequence[Demand]) -> Table:
    rows = [
        Row(
            each.asked, [capital(each.given), VERDICTS[each.verdict]], each.subject, tone=_TONES[each.verdict]
        )
        for each in demands
    ]
    return Table("Requirements", [Column("You asked for"), Column("We offer"), Column("Result")], rows)


def price_section(options: Sequence[Option], payments: Sequence[Instalment]) -> Section:
    name = capital(options[0].quote.currency.name)
    columns = [Column(letter_of(option) or name, numeric=True) for option in options]
    rows = _price_rows(options)
    # A total alone is said by the payments' last row.
    panels = (
        []
        if payments and len(rows) == 1
        else [Panel("", tables=[Table("Price", [Column("Price"), *columns], rows)])]
    )
    if payments:
        table = Table(
            "Payments", [Column("Due"), Column("Share", numeric=True), *columns], _due(options, payments)
        )
        panels.append(Panel("Payment schedule" * bool(panels), tables=[table]))
    return Section("price", "Price and payment" if payments else "Price", panels)


def _price_rows(options: Sequence[Option]) -> list[Row]:
    """From the undiscounted price to the total, with no parts in the way."""
    quotes = [option.quote for option in options]

    def row(label: str, amount: Callable[[Quote], Decimal | None], *, total: bool = False) -> Row:
        amounts = [(quote.currency, amount(quote)) for quote in quotes]
        return Row(label, ["Excluded" if x is None else money.write(x) for money, x in amounts], total=total)

    def rated(label: str, rates: set[Decimal | None]) -> str:
        rate = rates.pop()
        return label if rates or rate is None else f"{label}, {percent(rate)}"

    taxes, rows = {quote.tax_pct for quote in quotes}, []
    if any(map(_line_discounts, quotes)):
        rows.append(row("All items, before discounts", lambda q: q.subtotal + _line_discounts(q)))
        rows.append(row("Discounts on single lines", lambda q: -_line_discounts(q)))
    discounted, taxed = any(quote.discount for quote in quotes), taxes != {None}
    if discounted or taxed:
        rows.append(row("Subtotal", lambda q: q.subtotal))
    if discounted:
        rows.append(row(rated("Discount", {q.discount_pct for q in quotes}), lambda q: -q.discount))
    if discounted and taxed:
        rows.append(row("Before tax", lambda q: q.net))
    if taxed:
        rows.append(row(rated("Tax", set(taxes)), lambda q: None if q.tax_pct is None else q.tax))
    rows.append(row(_total_label(options), lambda q: q.total, total=True))
    if any(quote.optional_lines for quote in quotes):
        rows.append(row("Optional items, not in the total", lambda q: q.optional_total))
    return rows


def _total_label(options: Sequence[Option]) -> str:
    taxed = {option.quote.tax_pct is not None for option in options}
    return "Total" if len(taxed) > 1 else "Total with tax" if taxed.pop() else "Total, tax excluded"


def _line_discounts(quote: Quote) -> Decimal:
    return sum((line.discount for line in quote.lines), ZERO)


def _due(options: Sequence[Option], payments: Sequence[Instalment]) -> list[Row]:
    written = [map(each.quote.currency.write, amounts_due(each.quote, payments)) for each in options]
    rows = [
        Row(capital(payment.when), [percent(payment.pct), *amounts])
        for payment, *amounts in zip(payments, *written, strict=True)
    ]
    return [*rows, Row(_total_label(options), ["100%", *(option.price for option in options)], total=True)]


def scope_section(options: Sequence[Option], wording: Wording, seller: str, customer: str) -> Section:
    """What is on the bill decides who does the extras, so the table can't promise what isn't priced."""
    ours, theirs = _tasks(wording.our_work), _tasks(wording.their_work)
    offered = [extras(option.quote) for option in options]
    for tasks, is_billed, words in (
        (ours, True, "Supply {}, as on the bill"),
        (theirs, False, "Arrange any {}: not in the price"),
    ):
        listed = [listing([name for name in each if each[name] == is_billed]) for each in offered]
        if len(set(listed)) == 1:
            tasks += [words.format(names) for names in listed[:1] if names]
        else:
            pairs = zip(options, listed, strict=True)
            tasks += [f"{letter_of(option)}: {words.format(names)}" for option, names in pairs if names]
    rows = [Row(task, [seller]) for task in ours] + [Row(task, [customer]) for task in theirs]
    table = Table("Scope of work", [Column("Work"), Column("Done by")], rows)
    return Section("scope", "Who does what", [Panel("", tables=[table])])


def _tasks(text: str) -> list[str]:
    return [task for line in text.splitlines() if (task := line.strip().lstrip("-•* "))]
