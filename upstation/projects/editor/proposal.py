"""The Proposal pane: the words, sections and options, beside the card that issues them."""

from dataclasses import dataclass, replace
from typing import Any

from sizing.documents.pdf.cover import PAPERS, printed_title
from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.front import blockers_of
from sizing.documents.proposal.offer import VERDICTS
from sizing.engine.design.result import Design
from sizing.quote.currency import USD, currency_choices
from upstation.accounts.models import Company
from upstation.projects.access import Access
from upstation.projects.commercials import (
    NEED,
    OPTION,
    OPTION_LETTERS,
    PREFIX,
    RATE,
    SUMMARY,
    TENDER,
    items_under,
)
from upstation.projects.commercials.wording import TEMPLATED, defaults_of, section_key
from upstation.projects.editor.controls import Control, control, new_item
from upstation.projects.models import Fields
from upstation.projects.proposals.content import Draft, draft_of
from upstation.projects.proposals.listed import listed
from upstation.projects.proposals.options import OfferError, choices_for
from upstation.projects.services.issuing import next_revision


@dataclass(frozen=True)
class OptionRow:
    name: Control
    source: Control | None
    choices: dict[str, str]


def _option_rows(said: Fields, choices: dict[str, str]) -> list[OptionRow]:
    rows = [OptionRow(control(f"{OPTION}a.name", said), None, {})]
    for letter in OPTION_LETTERS[1:]:
        source = control(f"{OPTION}{letter}.source", said)
        gone = {} if source.text in ("", *choices) else {source.text: "No longer available"}
        rows.append(OptionRow(control(f"{OPTION}{letter}.name", said), source, {"": "None"} | choices | gone))
    return rows


def _cautions(draft: Draft) -> list[str]:
    """What would read badly, though it is no reason to refuse."""
    options, wording = draft.content.options, draft.content.wording
    quote, cautions = options[0].quote, []
    if not quote.currency.is_dollars and "US dollars" in quote.terms:
        cautions.append(f"The terms speak of US dollars, and the prices are in {quote.currency.name}.")
    if len({option.quote.tax_pct for option in options}) > 1:
        cautions.append("The options are taxed differently. Each scenario’s Pricing tab sets its tax.")
    if "requirements" in wording.sections:
        demands = [*(demand for option in options for demand in option.demands), *wording.tender]
        if unmet := dict.fromkeys(demand.asked for demand in demands if demand.verdict == "unmet"):
            cautions.append(f"It will say “Not met” of: {'; '.join(unmet)}.")
    return cautions


def _card(access: Access, design: Design | None) -> dict[str, Any]:
    if not (design and design.pools and access.user):
        return {}
    try:
        draft = draft_of(access.scenario, design, access.user, revision=0, reason="", preview=False)
    except OfferError as error:
        return {"fault": str(error)}
    options = draft.content.options
    return {
        "draft": draft,
        "options": options,
        "blockers": blockers_of(options),
        "cautions": _cautions(draft),
    }


def proposal_context(access: Access, design: Design | None, *, complete: bool) -> dict[str, Any]:
    """Unless the answers are `complete`, the design is an earlier one, and can't be issued."""
    own, usual, revisions = access.scenario.commercials, defaults_of(Company.current()), listed(access)
    said, card = usual | own, _card(access, design if complete else None)
    code = said[f"{PREFIX}currency"]
    controls = {name: control(PREFIX + name, own, usual[PREFIX + name]) for name in TEMPLATED}
    controls |= {name: control(PREFIX + name, said) for name in ("currency", "paper")}
    usual_need = card["draft"].content.wording.need if "draft" in card else ""
    return card | {
        **controls,
        "need": replace(control(NEED, own), placeholder=usual_need),
        "summary": control(SUMMARY, own),
        "rate": None if code == USD.code else control(RATE + code, own),
        "currencies": currency_choices(),
        "papers": PAPERS,
        "sections": [control(section_key(section), said) for section in SECTIONS],
        "option_rows": _option_rows(own, choices_for(access.scenario, design)),
        "has_options": any(key.startswith(OPTION) and key.endswith(".source") for key in own),
        "tender": {
            TENDER + item: {
                name: control(f"{TENDER}{item}.{name}", own) for name in ("asked", "given", "kind")
            }
            for item in items_under(TENDER, own)
        },
        "new_demand": new_item(TENDER, own),
        "verdicts": VERDICTS,
        "title": printed_title(access.project.name, design) if design else access.project.name,
        "revisions": revisions,
        "next_revision": next_revision(access.project, revisions[0].proposal if revisions else None),
    }
