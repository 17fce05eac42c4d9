"""A whole proposal, ready for a template. Its page, its PDF and its Word file are all drawn from this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from sizing.documents.proposal import commercial
from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.front import (
    MOST_BLOCKERS,
    Front,
    arrival_of,
    blockers_of,
    front_view,
    letter_of,
    price_bases,
    ready_for,
)
from sizing.documents.proposal.offer import Option, Wording
from sizing.documents.sections.blocks import Panel, Section
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.view import DesignView, build_view
from sizing.engine.design.codes import FindingCode

# These notes, like what a later deadline saves, are ways to spend less, and go out only with that section.
_THRIFT: set[FindingCode] = {"cheaper_alternative", "copper_saving"}
_IN_DOLLARS = "Amounts here are in US dollars."
_PREDICTIONS = "Speeds are predictions, which the acceptance test checks on delivery."


@dataclass(frozen=True)
class Part:
    """A section, then any `paragraphs`, a person's own `words`, and a `template` of `view` and `items`."""

    section: Section
    template: str = ""
    view: DesignView | None = None
    paragraphs: Sequence[str] = ()
    words: str = ""
    items: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.section or self.template or self.paragraphs or self.words)


@dataclass(frozen=True)
class ProposalView:
    """`view` is of the first option."""

    front: Front
    parts: Sequence[Part]
    view: DesignView
    options: Sequence[Option]

    @property
    def contents(self) -> list[Sequence[Part]]:
        """The parts in columns. Titles that name their option need wider ones."""
        rows = ceil(len(self.parts) / (2 if len(self.options) > 1 else 3))
        return [self.parts[start : start + rows] for start in range(0, len(self.parts), rows)]


def proposal_view(
    options: Sequence[Option], wording: Wording, *, seller: str = "", customer: str = "", paper: bool = False
) -> ProposalView:
    view, *others = (_view_of(option, wording, paper=paper) for option in options)
    first, chosen = options[0], set(wording.sections)
    blockers = blockers_of(options)[MOST_BLOCKERS:]
    scope = commercial.scope_section(options, wording, seller or "The seller", customer or "The customer")
    # Each with the key that it is chosen by. None: it can't be left out.
    parts: list[tuple[str | None, Part]] = [
        (None, Part(_titled("blockers", "More blockers"), paragraphs=blockers)),
        ("requirements", Part(commercial.requirements_section(options, wording.tender))),
        (None, Part(commercial.price_section(options, wording.payments))),
        *((key, _named_for(first, part)) for key, part in _design_parts(first, view)),
        *(
            pair
            for option, its in zip(options[1:], others, strict=True)
            for pair in _other_option(option, its)
        ),
        ("scope", Part(scope)),
        ("warranty", Part(_titled("warranty", "Warranty"), words=wording.warranty)),
        (None, _terms(options, tested="software" in chosen)),
        (
            "signatures",
            Part(_titled("signatures", "Signatures"), "documents/proposal/signatures.html" * paper),
        ),
        ("facilities", _named_for(first, _facilities(view, paper=paper))),
        ("working", _named_for(first, _working(view, paper=paper))),
    ]
    shown = [part for key, part in parts if part and (key is None or key in chosen)]
    return ProposalView(front_view(options, wording, view.figures), shown, view, options)


def _view_of(option: Option, wording: Wording, *, paper: bool) -> DesignView:
    """Blockers have a place of their own, so the view has only the other findings."""
    design = option.design
    if "savings" not in wording.sections:
        findings = tuple(each for each in design.findings if each.code not in _THRIFT)
        design = design.model_copy(update={"findings": findings, "further_weeks": ()})
    view = build_view(Source(design, Room(), working=not paper, paper=paper), option.quote)
    caveats = [finding for finding in view.findings.others if finding.severity != "blocker"]
    return replace(view, findings=replace(view.findings, others=caveats))


def _titled(anchor: str, title: str, lede: str = "") -> Section:
    return Section(anchor, title, [], lede)


def _included(anchor: str, title: str, template: str, view: DesignView, *, when: object = True) -> Part:
    return Part(_titled(anchor, title), f"documents/{template}.html" if when else "", view)


def _named_for(option: Option, part: Part, anchor: str = "") -> Part:
    if not option.name:
        return part
    title = f"{letter_of(option)}: {part.section.title}"
    return replace(part, section=replace(part.section, id=part.section.id + anchor, title=title))


def _design_parts(option: Option, view: DesignView) -> Iterator[tuple[str | None, Part]]:
    yield None, _included("bill", "Bill of materials", "proposal/bill", view)
    for section in view.hardware:
        yield section.id if section.id in SECTIONS else "compute", Part(section)
    buying = view.buying
    owning = buying.ownership.title if buying.ownership else ""
    compared = _included("alternatives", "Alternatives", "buying/comparison", view, when=buying.comparison)
    at_list_prices = [
        ("growth", Part(view.growth)),
        ("alternatives", Part(buying.builds)),
        ("alternatives", compared),
        ("savings", Part(view.savings)),
        ("ownership", _included("ownership", owning, "buying/ownership", view, when=buying.ownership)),
    ]
    for key, part in at_list_prices:
        converted = (
            part and not option.quote.currency.is_dollars and (key != "growth" or option.design.horizon)
        )
        lede = f"{part.section.lede} {_IN_DOLLARS * bool(converted)}".strip()
        yield key, replace(part, section=replace(part.section, lede=lede))
    if view.facilities:
        panel = Panel("", drawings=view.facilities.schedule)
        yield "schedule", Part(Section("schedule", "Schedule", [panel], arrival_of(option.design)))
    yield "software", Part(view.software)
    yield "findings", _included("findings", "Caveats", "blocks/findings", view, when=view.findings.others)
    yield "assumptions", Part(replace(view.requirement, title="Your answers"))
    yield "assumptions", Part(view.assumptions)


def _other_option(option: Option, view: DesignView) -> Iterator[tuple[str | None, Part]]:
    """All that it takes to accept it. The drawings and the reasoning are the first option's alone."""
    anchor = f"-{letter_of(option)[-1].lower()}"
    lede = f"{option.design.summary} {arrival_of(option.design)}"
    yield (
        None,
        Part(
            _titled(f"option{anchor}", option.name, lede),
            "documents/proposal/option.html",
            view,
            items=ready_for(option.design),
        ),
    )
    tests = [each for each in view.software.panels if each.title == "Acceptance test"]
    parts = {
        None: _included("bill", "Bill of materials", "bill", view),
        "software": Part(
            Section("software", "Acceptance test", [replace(p, title="", folded=False) for p in tests])
        ),
        "findings": _included("findings", "Caveats", "blocks/findings", view, when=view.findings.others),
    }
    for key, part in parts.items():
        yield key, _named_for(option, part, anchor)


def _terms(options: Sequence[Option], *, tested: bool) -> Part:
    quote = options[0].quote
    notes = [*price_bases(options), _PREDICTIONS if tested else "Speeds are predictions."]
    if not quote.currency.is_dollars:
        notes.append("Amounts marked $ are in US dollars, and are no part of the price.")
    return Part(_titled("terms", "Terms"), paragraphs=[" ".join(notes)], words=quote.terms)


def _facilities(view: DesignView, *, paper: bool) -> Part:
    template = "pdf/sheet" if paper else "facilities"
    return _included("facilities", "Facilities sheet", template, view, when=view.facilities)


def _working(view: DesignView, *, paper: bool) -> Part:
    """On a page, each figure opens to its own working."""
    return _included("working", "The working", "proposal/working", view, when=paper and view.design.working)
