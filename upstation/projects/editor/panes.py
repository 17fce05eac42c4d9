"""What each pane of the editor shows. Each has a template with an `inputs` and a `results` part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sizing.documents.buying.view import Tip, tips
from sizing.documents.pdf.cover import printed_title
from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.sections.bill import bill_view
from sizing.documents.sections.findings import findings_view
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.summary import headline_figures, in_brief
from sizing.documents.sections.workloads import speed
from sizing.engine.report.ownership.buying import at_price
from sizing.engine.size import with_buying_advice
from sizing.quote.adjustments import CUSTOM_KINDS
from upstation.accounts.models import Company
from upstation.projects.access import Access
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.design import design_from
from upstation.projects.answers.keys import new_workload_id
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.answers.work import KINDS
from upstation.projects.commercials import PREFIX
from upstation.projects.editor.controls import control, new_custom_item, priced_groups
from upstation.projects.editor.inputs import sections
from upstation.projects.movement import last_move
from upstation.projects.outcome import Outcome, last_complete
from upstation.projects.proposals.content import draft_of
from upstation.projects.proposals.listed import listed
from upstation.projects.services.issuing import next_revision
from upstation.projects.staleness import has_newer_catalog, retired_parts

Context = dict[str, Any]


def _problems(outcome: Outcome, questions: Questionnaire) -> list[tuple[str, str, str]]:
    problems = []
    for error in outcome.errors:
        try:
            problems.append((error["field"], questions.label(error["field"]), error["message"]))
        except KeyError:
            problems.append(("", "", error["message"]))
    return problems


def _view(outcome: Outcome) -> Context:
    """The few parts of the design's page that every edit draws. The rest waits until it is unfolded."""
    if outcome.design is None or outcome.quote is None:
        return {}
    source, quote = Source(outcome.design, Room(), working=False, paper=False), outcome.quote
    return {
        "figures": headline_figures(source, quote),
        "findings": findings_view(source),
        "brief": in_brief(source),
        "bill": bill_view(source, quote),
        "price_basis": price_basis(quote),
        "inclusions": inclusions(quote),
    }


def _shared(access: Access, questions: Questionnaire) -> Context:
    scenario = access.scenario
    shown = last_complete(scenario, explain=False)
    latest, moved = last_move(scenario)
    newer_catalog = has_newer_catalog(scenario)
    return {
        "access": access,
        "design": shown.design,
        "quote": shown.quote,
        "view": _view(shown),
        "problems": _problems(shown, questions),
        "moved": moved,
        "mover": latest.who if latest.author != access.user else "",
        "newer_catalog": newer_catalog,
        "retired": retired_parts(scenario, shown.design) if newer_catalog else [],
    }


def _buying_tips(questions: Questionnaire, shared: Context) -> Sequence[Tip]:
    """A box or renting may beat one server. Where no box can be built, the tip is to buy servers."""
    design, answers, catalog = shared["design"], questions.answers, questions.catalog
    if shared["problems"] or design.headline.nodes > 1:
        return ()
    if design.pools:
        advised = with_buying_advice(design, requirement_from(answers, catalog), catalog)
    else:
        advised = design_from(answers, catalog)
    return tips(at_price(advised, shared["quote"].net))


def _design(access: Access, questions: Questionnaire, shared: Context) -> Context:
    design = shared["design"]
    return {
        # Called by the template, and so only when the inputs are drawn.
        "sections": lambda: sections(questions),
        "new_workload": new_workload_id(access.scenario.answers),
        "kinds": KINDS,
        "buying": {"tips": _buying_tips(questions, shared)},
        "workloads": [(work, speed(work)) for work in design.workloads] if design else [],
    }


def _pricing(access: Access, _: Questionnaire, shared: Context) -> Context:
    said, quote = access.scenario.commercials, shared["quote"]
    return {
        "groups": priced_groups(quote, said) if quote else {},
        "discount": control(f"{PREFIX}discount_pct", said, 0),
        "tax": replace(control(f"{PREFIX}tax_pct", said), placeholder="Excluded"),
        "new_item": new_custom_item(said),
        "kinds": CUSTOM_KINDS,
    }


def _proposal(access: Access, _: Questionnaire, shared: Context) -> Context:
    said, company, revisions = access.scenario.commercials, Company.current(), listed(access)
    usual = {"summary": None, "validity_days": company.validity_days, "terms": None, "with_working": None}
    controls = {name: control(PREFIX + name, said, value) for name, value in usual.items()}
    design, draft = shared["design"], None
    if design and access.user:
        draft = draft_of(
            access.scenario, design, shared["quote"], access.user, revision=0, reason="", preview=False
        )
    return controls | {
        "shown": draft.shown if draft else "",
        "title": printed_title(access.project.name, design) if design else access.project.name,
        "standard_terms": company.terms,
        "revisions": revisions,
        "next_revision": next_revision(access.project, revisions[0].proposal if revisions else None),
    }


@dataclass(frozen=True)
class Pane:
    name: str
    own_context: Callable[[Access, Questionnaire, Context], Context]
    # The design's form is large, and an edit seldom changes it. The other panes' inputs sit among results.
    always_whole: bool = True

    @property
    def template(self) -> str:
        return f"projects/editor/{self.name}.html"

    def context(self, access: Access, questions: Questionnaire) -> Context:
        shared = _shared(access, questions)
        routes = {"live": f"projects:live_{self.name}", "switch": f"projects:edit_{self.name}"}
        return shared | self.own_context(access, questions, shared) | {"tab": self.name, **routes}


PANES = {
    "design": Pane("design", _design, always_whole=False),
    "pricing": Pane("pricing", _pricing),
    "proposal": Pane("proposal", _proposal),
}
