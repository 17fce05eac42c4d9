"""What a proposal says: gathered from a draft, and read back once issued."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Literal

from django.utils import timezone
from pydantic_core import to_json

from sizing.documents.formats import percent
from sizing.documents.pdf import Cover, Pdf, proposal_docx, proposal_pdf
from sizing.documents.pdf import Proposal as Letter
from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.front import letter_of
from sizing.documents.proposal.offer import VERDICTS, Demand, Option, Wording
from sizing.engine.design.result import Design
from sizing.engine.values import Frozen
from sizing.quote.pricing import Quote
from upstation import __version__
from upstation.accounts.models import Company, User
from upstation.accounts.seller import current_seller
from upstation.projects.commercials import PREFIX, SUMMARY
from upstation.projects.commercials.wording import defaults_of, wording_from
from upstation.projects.models import Proposal, Scenario
from upstation.projects.outcome import engine_digest
from upstation.projects.proposals.options import offered_by

# The first release printed every section that it had.
_AS_FIRST_RELEASED = Wording(sections=tuple(each for each in SECTIONS if each not in ("scope", "working")))


class Content(Frozen):
    """The stored copy. Pages and spreadsheets of an issued proposal read nothing else."""

    format: Literal[1] = 1
    title: str
    customer: str
    summary: str
    engineer: str
    design: Design
    quote: Quote
    # The first option is the design and quote above, with this name and these demands.
    option_name: str = ""
    demands: tuple[Demand, ...] = ()
    other_options: tuple[Option, ...] = ()
    seller: str = ""
    wording: Wording = _AS_FIRST_RELEASED

    @property
    def options(self) -> tuple[Option, ...]:
        """One to three, in the order in which the documents give them."""
        first = Option(name=self.option_name, design=self.design, quote=self.quote, demands=self.demands)
        return first, *self.other_options

    @property
    def buildable(self) -> bool:
        return all(option.design.buildable for option in self.options)

    @property
    def particulars(self) -> dict[str, str]:
        """Its options and its wording, by label, to set beside another revision's."""
        wording, currency = self.wording, self.quote.currency
        tender = (f"{each.asked}: {VERDICTS[each.verdict].lower()}. {each.given}" for each in wording.tender)
        return {
            **{letter_of(each): f"{each.name}, {each.price}" for each in self.options if each.name},
            "Exchange rate": "" if currency.is_dollars else currency.exchange,
            "Need": wording.need,
            "The tender’s requirements": " ".join(tender),
            "Payment": "; ".join(f"{percent(each.pct)} {each.when}" for each in wording.payments),
            "Warranty": wording.warranty,
            "What the seller does": wording.our_work,
            "What the customer does": wording.their_work,
            "Sections": "; ".join(SECTIONS.get(each, each) for each in wording.sections),
        }

    @property
    def price(self) -> str:
        """For a list of proposals."""
        least = min(self.options, key=lambda option: option.total).price
        return f"{len(self.options)} options, from {least}" if self.other_options else least


def content_of(proposal: Proposal) -> Content:
    return Content.model_validate(proposal.content)


def fingerprint(scenario: Scenario, cover: Cover, *printed: object) -> str:
    """Equal fingerprints mean equal documents."""
    made_from = [
        __version__,
        engine_digest(),
        sorted(scenario.fields.items()),
        scenario.catalog_version.digest,
        cover,
        *printed,
    ]
    return hashlib.sha256(to_json(made_from) + cover.seller.logo_png).hexdigest()


def cover_of(scenario: Scenario) -> Cover:
    project = scenario.project
    return Cover(
        reference=project.number,
        title=project.name,
        customer=project.customer,
        dated=timezone.localdate(),
        seller=current_seller(),
        paper=scenario.commercials.get(f"{PREFIX}paper") or Company.current().paper,
    )


@dataclass(frozen=True)
class Draft:
    """A proposal that is ready to render."""

    content: Content
    cover: Cover
    letter: Letter
    # Of all that it is made from but the date. The Proposal tab sends back the one that it showed.
    shown: str
    # Of the part of that which is changed elsewhere: other scenarios, and the company's templates.
    elsewhere: str

    @cached_property
    def fingerprint(self) -> str:
        """Of what it prints, which no cost is. Its number is left out, so that a repeat is known."""
        printed = [self.content, self.cover, self.letter.model_dump(exclude={"revision"})]
        return hashlib.sha256(to_json(printed) + self.cover.seller.logo_png).hexdigest()

    def render(self) -> Pdf:
        return proposal_pdf(self.content.options, self.cover, self.letter)

    def word_file(self) -> bytes:
        return proposal_docx(self.content.options, self.cover, self.letter)


def draft_of(
    scenario: Scenario, design: Design, user: User, *, revision: int, reason: str, preview: bool
) -> Draft:
    """Raises `OfferError`. The `reason` is printed only if an option has a blocker."""
    project, company, cover = scenario.project, Company.current(), cover_of(scenario)
    engineer, usual = project.owner or user, defaults_of(company)
    said = usual | scenario.commercials
    offered = offered_by(scenario, design, said, company)
    first, *others = offered.options
    content = Content(
        title=project.name,
        customer=project.customer,
        summary=said.get(SUMMARY, ""),
        engineer=str(engineer),
        design=first.design,
        quote=first.quote,
        option_name=first.name,
        demands=first.demands,
        other_options=tuple(others),
        seller=cover.seller.name,
        wording=wording_from(said, offered.usual_need),
    )
    letter = Letter(
        revision=revision,
        draft=preview,
        valid_until=timezone.localdate() + timedelta(days=first.quote.validity_days),
        summary=content.summary,
        engineer=engineer.name,
        engineer_email=engineer.email,
        contact=project.contact_name,
        blocker_reason="" if content.buildable else reason,
        wording=content.wording,
    )
    elsewhere = hashlib.sha256(to_json([offered.made_from, usual, cover.seller])).hexdigest()
    undated = letter.model_dump(exclude={"revision", "valid_until", "blocker_reason"})
    totals = [option.total for option in offered.options]
    shown = fingerprint(scenario, cover.model_copy(update={"dated": None}), undated, elsewhere, totals)
    return Draft(content, cover, letter, shown, elsewhere)
