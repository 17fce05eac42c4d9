"""A draft's options: its own design, and up to two other scenarios or builds."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from typing import get_args

from sizing.documents.proposal.demands import demands_of, need_of
from sizing.documents.proposal.offer import Option
from sizing.engine.common.words import listing
from sizing.engine.design.result import Design
from sizing.engine.values import BuildName
from sizing.quote.currency import USD, Currency
from sizing.quote.pricing import quote
from upstation.accounts.models import Company
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.commercials import LINES, OPTION, OPTION_LETTERS, PREFIX, RATE, adjustments_from
from upstation.projects.models import Fields, Scenario
from upstation.projects.outcome import outcome_of


class OfferError(ValueError):
    """Says what the engineer must settle before there can be a proposal."""


@dataclass(frozen=True)
class Offered:
    options: tuple[Option, ...]
    # All that the options after the first are computed from, which the draft's own fields don't tell.
    made_from: list[object]
    usual_need: str


def choices_for(scenario: Scenario, design: Design | None) -> dict[str, str]:
    """What can be offered beside this scenario, by the value that is stored."""
    others = scenario.project.scenarios.exclude(pk=scenario.pk).values_list("pk", "name")
    builds = get_args(BuildName) if design and design.deployment == "cluster" else ()
    return {f"scenario:{pk}": f"The scenario “{name}”" for pk, name in others} | {
        f"build:{build}": f"This design’s {build} build"
        for build in builds
        if design and build != design.build
    }


def _state_of(source: str, scenario: Scenario, letter: str) -> Scenario:
    kind, _, which = source.partition(":")
    if kind == "scenario":
        if found := scenario.project.scenarios.filter(pk=which).first():
            return found
        raise OfferError(f"Option {letter} is a scenario that has been deleted. Choose another, or none.")
    rebuilt = copy(scenario)
    rebuilt.answers = scenario.answers | {"options.build": which}
    # Prices and discounts carry over. A quantity was set for the parts of one design.
    rebuilt.commercials = {
        key: value
        for key, value in scenario.commercials.items()
        if not (key.startswith(LINES) and key.endswith(".quantity"))
    }
    return rebuilt


def _currency(said: Fields) -> Currency:
    code = said[f"{PREFIX}currency"]
    if code == USD.code:
        return USD
    if RATE + code not in said:
        raise OfferError(f"State the exchange rate: how many {code} one US dollar buys.")
    return Currency(code=code, rate=Decimal(said[RATE + code]))


def _usual_name(design: Design, designs: Sequence[Design]) -> str:
    cards = listing([f"{pool.gpus:,} × {pool.name}" for pool in design.pools])
    if design.box:
        return f"{cards}, desk-side"
    builds = {each.build for each in designs if not each.box}
    return f"{cards}, {design.build} build" if len(builds) > 1 else cards


def _design_of(state: Scenario, letter: str) -> Design:
    design = outcome_of(state, explain=False).design
    if design is None or not design.pools:
        raise OfferError(f"Option {letter} ({state.name}) has no design yet. Complete it, or choose another.")
    return design


def offered_by(scenario: Scenario, design: Design, said: Fields, company: Company) -> Offered:
    """Each has its own scenario's prices, discounts and tax, and this one's currency and terms."""
    currency, states, designs = _currency(said), {"a": scenario}, {"a": design}
    for slot in OPTION_LETTERS[1:]:
        if source := said.get(f"{OPTION}{slot}.source"):
            states[slot] = _state_of(source, scenario, slot.upper())
            designs[slot] = _design_of(states[slot], slot.upper())
    shared = {"validity_days": said[f"{PREFIX}validity_days"], "terms": said[f"{PREFIX}terms"]}
    options: list[Option] = []
    need = ""
    for letter, (slot, state) in zip(OPTION_LETTERS.upper(), states.items(), strict=False):
        its = designs[slot]
        adjustments = adjustments_from(state.commercials, company.region).model_copy(update=shared)
        priced = quote(its, adjustments, currency)
        if any(priced.groups == each.quote.groups and priced.total == each.total for each in options):
            raise OfferError(f"Option {slot.upper()} has the same bill as an earlier one. Choose another.")
        asked = requirement_from(state.answers, catalog_by_digest(state.catalog_version.digest))
        name = said.get(f"{OPTION}{slot}.name") or _usual_name(its, list(designs.values()))
        name = f"Option {letter}: {name}" if len(states) > 1 else ""
        options.append(Option(name=name, design=its, quote=priced, demands=demands_of(asked, its, priced)))
        need = need or need_of(asked, its)
    others = [state for state in states.values() if state.pk != scenario.pk]
    made_from: list[object] = [[sorted(each.fields.items()), each.catalog_version.digest] for each in others]
    return Offered(tuple(options), made_from, need)
