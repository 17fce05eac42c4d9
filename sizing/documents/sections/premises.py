"""What the design rests on, and how to prove it on delivery: the requirement, assumptions and software."""

from collections.abc import Sequence

from sizing.documents.sections.blocks import Column, Fact, Panel, Row, Section, Table
from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, capital, joined
from sizing.engine.design.notes import Input


def requirement_section(source: Source) -> Section:
    design = source.design
    works, left_out = first(design.workloads, source.room.requirements, "workloads")
    rows = [Row(work.label, [_said(work.asked)]) for work in works if work.asked]
    rows += [Row(capital(answer.name), [capital(answer.value)]) for answer in design.asked]
    table = Table("The requirement", [Column("Subject"), Column("As we understood it")], rows)
    title = "" if source.paper else "Your requirement, as we understood it"
    panels = [Panel(title, lede=left_out, tables=[table], folded=True)] if rows else []
    return Section("requirement", "Your requirement", panels)


def _said(answers: Sequence[Input]) -> str:
    return joined(f"{capital(answer.name)}: {answer.value}" for answer in answers)


def software_section(source: Source) -> Section:
    design, panels = source.design, []
    if design.stack and source.room.software:
        rows = [Row(layer.name, [layer.value]) for layer in design.stack]
        table = Table("Software stack", [Column("Layer"), Column("Suggested")], rows)
        panels.append(
            Panel("Software stack", "A suggestion: none of it is on the bill.", tables=[table], folded=True)
        )
    if design.acceptance and source.room.software:
        rows = [Row(step.test, [step.pass_mark]) for step in design.acceptance]
        table = Table("Acceptance test", [Column("Test"), Column("Pass mark")], rows)
        panels.append(
            Panel("Acceptance test", "Run it on delivery, before you sign off.", tables=[table], folded=True)
        )
    return Section("software", "Software and acceptance", panels)


def assumptions(source: Source) -> tuple[list[Fact], str]:
    """Those that there is room for, and a note on the rest."""
    distinct = list(dict.fromkeys((each.label, each.value) for each in source.design.assumptions))
    shown, left_out = first(distinct, source.room.assumptions, "assumptions")
    return [Fact(capital(label), value) for label, value in shown], left_out
