"""What the design rests on, and how to prove it on delivery: the requirement, assumptions and software."""

from collections.abc import Sequence

from sizing.documents.sections.blocks import Column, Command, Fact, Panel, Row, Section, Table, Topic
from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, capital
from sizing.documents.sections.workloads import work_name
from sizing.engine.design.notes import Input

_GENERAL = "General"


def requirement_section(source: Source) -> Section:
    design = source.design
    works, left_out = first(design.workloads, source.room.requirements, "workloads")
    topics = [Topic(work_name(work), _facts(work.asked)) for work in works]
    topics.append(Topic(_GENERAL, _facts(design.asked)))
    answered = [topic for topic in topics if topic.facts]
    title = "" if source.paper else "Your requirement, as we understood it"
    panels = [Panel(title, lede=left_out, topics=answered, folded=True)] if answered else []
    return Section("requirement", "Your requirement", panels)


def _facts(answers: Sequence[Input]) -> list[Fact]:
    return [Fact(capital(answer.name), answer.value) for answer in answers]


def software_section(source: Source) -> Section:
    design, panels = source.design, []
    if design.stack and source.room.software:
        rows = [Row(layer.name, [layer.value]) for layer in design.stack]
        table = Table("Software stack", [Column("Layer"), Column("Suggested")], rows)
        panels.append(
            Panel("Software stack", "A suggestion: none of it is on the bill.", tables=[table], folded=True)
        )
    commands = [
        Command(f"{work.label}, {launch.role}", launch.command, " ".join(launch.notes))
        for work in design.workloads
        for launch in work.launch
    ]
    if commands and source.room.software:
        lede = "The sizing assumes these vLLM settings. SGLang has the same ones under other names."
        panels.append(Panel("Serving settings", lede, commands=commands, folded=True))
    if design.acceptance and source.room.software:
        rows = [Row(step.test, [step.pass_mark]) for step in design.acceptance]
        table = Table("Acceptance test", [Column("Test"), Column("Pass mark")], rows)
        panels.append(
            Panel("Acceptance test", "Run it on delivery, before you sign off.", tables=[table], folded=True)
        )
    return Section("software", "Software and acceptance", panels)


def assumptions_section(source: Source) -> Section:
    """A label such as "Storage: dataset" goes under its subject. Workloads come last, to be cut first."""
    subjects: dict[str, list[Fact]] = {_GENERAL: []}
    for label, value in dict.fromkeys((each.label, each.value) for each in source.design.assumptions):
        subject, _, name = label.rpartition(": ")
        subjects.setdefault(subject or _GENERAL, []).append(Fact(capital(name), value))
    workloads = {work.label for work in source.design.workloads}
    ordered = sorted(subjects, key=lambda name: name in workloads)
    topics = [Topic(name, subjects[name]) for name in ordered if subjects[name]]
    if not topics:
        return Section(
            "assumptions", "Assumptions", [], "Every question was answered, so nothing was assumed."
        )
    shown, left_out = first(topics, source.room.assumptions, "subjects")
    lede = "These were not answered, so we assumed them. Correcting one may change the design."
    return Section("assumptions", "Assumptions", [Panel("", lede=left_out, topics=shown)], lede)
