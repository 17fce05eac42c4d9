"""The first screen: what it costs against the budget, and what could stop it."""

from decimal import Decimal

from sizing.documents.buying.offers import TOLD_ELSEWHERE
from sizing.engine.common.words import dollars
from sizing.engine.design.changes import Change
from sizing.engine.design.notes import Assumption, Finding
from sizing.engine.design.result import Design
from sizing.quote.pricing import Quote
from upstation.projects.answers.project import UNSURE

_MOST_BLOCKERS = 3


def against_budget(quote: Quote, budget_usd: float | None) -> tuple[str, str] | None:
    """The words, and their tone."""
    if not budget_usd:
        return None
    left = Decimal(str(budget_usd)) - quote.usd.net
    if left < 0:
        return f"{dollars(-left)} over your budget of {dollars(budget_usd)}", "warning"
    return f"{dollars(left)} under your budget of {dollars(budget_usd)}", "success"


def obstacles(design: Design) -> list[Finding]:
    """The blockers, or else the gravest warning. Being over the budget never hides another."""
    if not design.buildable:
        return [each for each in design.findings if each.severity == "blocker"][:_MOST_BLOCKERS]
    warnings = [
        each for each in design.findings if each.severity == "warning" and each.code not in TOLD_ELSEWHERE
    ]
    return [each for each in warnings if each.code != "over_budget"][:1]


def ways_into_budget(design: Design) -> list[Change]:
    """The builds aside, whose own cards say whether they fit."""
    builds = [each.offer for each in design.builds]
    ways = (change for each in design.findings if each.code == "over_budget" for change in each.changes)
    return [change for change in ways if change not in builds]


def passed_over(design: Design) -> Finding | None:
    """A cheaper platform for the same work, which a rule and no answer has put second."""
    cheaper = (each for each in design.findings if each.code == "cheaper_alternative")
    return next((each for each in cheaper if each.severity == "warning"), None)


def open_questions(design: Design) -> list[Assumption]:
    """Where "not sure" was pressed, something stands in, and the price is only as good as that."""
    labels = {question.label for question in UNSURE}
    return [each for each in design.assumptions if each.label in labels]
