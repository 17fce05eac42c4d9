"""What each pane of the editor shows. Each has a template with an `inputs` and a `results` part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from django.template.loader import render_to_string

from sizing.documents.buying.view import Tip, tips
from sizing.documents.price_terms import inclusions, price_basis
from sizing.documents.sections.bill import bill_view
from sizing.documents.sections.findings import findings_view
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.summary import headline_figures, in_brief
from sizing.documents.sections.workloads import speed
from sizing.engine.size import with_buying_advice
from sizing.quote.adjustments import CUSTOM_KINDS
from sizing.quote.pricing import Quote
from sizing.quote.support import as_quoted
from upstation.projects.access import Access
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.design import design_from
from upstation.projects.answers.keys import new_workload_id
from upstation.projects.answers.overrides import PIN_LABELS
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.answers.work import KINDS
from upstation.projects.commercials import CUSTOM, PREFIX
from upstation.projects.editor.controls import control, new_item, priced_groups
from upstation.projects.editor.inputs import sections
from upstation.projects.editor.proposal import proposal_context
from upstation.projects.movement import last_move
from upstation.projects.outcome import Outcome, last_complete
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
        "bill_html": partial(_bill_html, quote),
        "inclusions": inclusions(quote),
    }


@lru_cache(maxsize=64)
def _bill_html(quote: Quote) -> str:
    """Most edits leave the bill as it was."""
    bill = bill_view(quote, working=False, offers=True)
    view = {"bill": bill, "price_basis": price_basis(quote), "inclusions": inclusions(quote)}
    return render_to_string("documents/bill.html", {"view": view})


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
        "mover": latest.who if latest.author_id != (access.user and access.user.pk) else "",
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
    return tips(as_quoted(advised, shared["quote"]))


def _design(access: Access, questions: Questionnaire, shared: Context) -> Context:
    design = shared["design"]
    return {
        # Called by the template, and so only when the inputs are drawn.
        "sections": lambda: sections(questions),
        "new_workload": new_workload_id(access.scenario.answers),
        "kinds": KINDS,
        "pins": PIN_LABELS,
        "buying": {"tips": _buying_tips(questions, shared)},
        "workloads": [(work, speed(work)) for work in design.workloads] if design else [],
    }


def _pricing(access: Access, _: Questionnaire, shared: Context) -> Context:
    said, quote = access.scenario.commercials, shared["quote"]
    return {
        "groups": priced_groups(quote, said) if quote else {},
        "discount": control(f"{PREFIX}discount_pct", said, 0),
        "tax": replace(control(f"{PREFIX}tax_pct", said), placeholder="Excluded"),
        "new_item": new_item(CUSTOM, said),
        "kinds": CUSTOM_KINDS,
    }


def _proposal(access: Access, _: Questionnaire, shared: Context) -> Context:
    return proposal_context(access, shared["design"], complete=not shared["problems"])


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
