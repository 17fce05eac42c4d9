"""The design that a set of answers gives."""

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.design.notes import Assumption
from sizing.engine.design.result import Design
from sizing.engine.size import running_estimate, size
from sizing.engine.values import RequestError
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import Answers
from upstation.projects.answers.project import UNSURE
from upstation.projects.answers.requirement import about_answers, requirement_from


def design_from(
    answers: Answers, catalog: Catalog, *, explain: bool = True, shortlist: bool = False
) -> Design:
    """Each "not sure" heads the assumptions. Raises `RequestError`."""
    requirement = requirement_from(answers, catalog)
    try:
        design = (
            size(requirement, catalog, shortlist=shortlist)
            if explain
            else running_estimate(requirement, catalog)
        )
    except RequestError as error:
        raise about_answers(error, answers) from None
    questions = Questionnaire(answers, catalog)
    unsure = [
        Assumption(field="", label=q.label, value=q.help) for q in UNSURE if questions.is_unsure(q.name)
    ]
    return design.model_copy(update={"assumptions": (*unsure, *design.assumptions)}) if unsure else design
