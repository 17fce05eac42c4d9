"""From what the editor posts to the changes that it means.

A field is posted under its key, and under `was:<key>` with its text from before the typing began. A button
posts a command, in a save of its own:

    add:<item>=<kind>     a workload, a custom line or a tender's requirement, whose id the page chooses
    remove:<item>         any of those, or a line's overrides
    adopt=<offer>         a build, remedy, saving or way to buy that the design offers
    pin:<pin>=<sku>       a part from the list of one pin, or none
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sizing.documents.buying.offers import offers_of
from sizing.engine.request.requirement import MAX_WORKLOADS
from upstation.projects.answers.asked import AnswerError, Asked, Questionnaire
from upstation.projects.answers.requirement import as_answers
from upstation.projects.commercials import CUSTOM, MAX_TENDER_ROWS, PREFIX, TENDER, items_under
from upstation.projects.commercials.entries import Entry, entry_for
from upstation.projects.editor.pins import pinning
from upstation.projects.models import Fields, Scenario
from upstation.projects.outcome import outcome_of

NOT_FIELDS = {"base", "seen", "tab", "turn", "csrfmiddlewaretoken"}
ITEM = re.compile(r"(workloads|quote\.custom|quote\.tender|quote\.lines)\.[\w:.+-]+", re.ASCII)


@dataclass
class Posted:
    """`earlier` has the typed fields as they were, for when what was typed can't be saved."""

    changes: Fields = field(default_factory=dict)
    earlier: Fields = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


def names_in(data: Mapping[str, str]) -> list[str]:
    return [name for name in data if name not in NOT_FIELDS and not name.startswith("was:")]


def is_command(name: str) -> bool:
    return name == "adopt" or name.startswith(("add:", "remove:", "pin:"))


def field_for(key: str, questions: Questionnaire) -> Asked | Entry:
    try:
        return entry_for(key) if key.startswith(PREFIX) else questions[key]
    except KeyError:
        raise AnswerError("There is no such field. Reload the page.") from None


def _typed(key: str, text: str, scenario: Scenario, questions: Questionnaire) -> object:
    value = field_for(key, questions).read(text)
    item = key.rpartition(".")[0]
    if key.startswith(("workloads.", CUSTOM, TENDER)) and f"{item}.kind" not in scenario.fields:
        raise AnswerError(
            f"“{text[:60]}” wasn’t saved: what it belongs to has been removed. History can restore it."
        )
    return value


def _added(item: str, kind: str, scenario: Scenario, questions: Questionnaire) -> Fields:
    key = f"{item}.kind"
    if key in scenario.fields:
        return {}
    if item.startswith("workloads.") and len(questions.workloads) >= MAX_WORKLOADS:
        raise AnswerError(f"A design holds {MAX_WORKLOADS} workloads at most.")
    if item.startswith(TENDER) and len(items_under(TENDER, scenario.commercials)) >= MAX_TENDER_ROWS:
        raise AnswerError(f"A proposal holds {MAX_TENDER_ROWS} of a tender’s requirements at most.")
    return {key: field_for(key, questions).read(kind)}


def _adopted(key: str, scenario: Scenario) -> Fields:
    design = outcome_of(scenario).design
    if not (design and (offer := offers_of(design).get(key))):
        raise AnswerError("That choice is no longer on offer.")
    return as_answers(offer.patch, scenario.answers)


def _commanded(name: str, value: str, scenario: Scenario, questions: Questionnaire) -> Fields:
    verb, _, item = name.partition(":")
    if verb == "adopt":
        return _adopted(value, scenario)
    if verb == "pin":
        return pinning(item, value, questions)
    if not ITEM.fullmatch(item):
        raise AnswerError("There is no such item. Reload the page.")
    if verb == "add":
        return _added(item, value, scenario, questions)
    return {key: None for key in scenario.fields if key.rpartition(".")[0] == item}


def _earlier(key: str, text: str | None, scenario: Scenario, questions: Questionnaire) -> Fields:
    """Takes back what was saved of a value while it was still being typed."""
    with suppress(AnswerError):
        if text is not None and text != field_for(key, questions).write(scenario.fields.get(key)):
            return {key: _typed(key, text, scenario, questions) if text.strip() else None}
    return {}


def read_posted(data: Mapping[str, str], scenario: Scenario, questions: Questionnaire) -> Posted:
    """One unreadable field holds up no other."""
    posted = Posted()
    for name in names_in(data):
        earlier = _earlier(name, data.get(f"was:{name}"), scenario, questions)
        posted.earlier |= earlier
        try:
            if is_command(name):
                posted.changes |= _commanded(name, data[name], scenario, questions)
            else:
                posted.changes[name] = _typed(name, data[name], scenario, questions)
        except AnswerError as error:
            posted.changes |= earlier
            posted.errors[name] = str(error)
    return posted
