"""What a proposal says: gathered from a draft, and read back once issued."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Literal

from django.utils import timezone
from pydantic_core import to_json

from sizing.documents.pdf import Cover, Pdf, proposal_pdf
from sizing.documents.pdf import Proposal as Letter
from sizing.documents.proposal.offer import Demand, Option
from sizing.engine.design.result import Design
from sizing.engine.values import Frozen
from sizing.quote.pricing import Quote
from upstation import __version__
from upstation.accounts.models import Company, User
from upstation.accounts.seller import current_seller
from upstation.projects.commercials import PREFIX, SUMMARY, WITH_WORKING
from upstation.projects.models import Project, Proposal, Scenario
from upstation.projects.outcome import engine_digest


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

    @property
    def options(self) -> tuple[Option, ...]:
        """One to three, in the order in which the documents give them."""
        first = Option(name=self.option_name, design=self.design, quote=self.quote, demands=self.demands)
        return first, *self.other_options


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


def cover_of(project: Project) -> Cover:
    return Cover(
        reference=project.number,
        title=project.name,
        customer=project.customer,
        dated=timezone.localdate(),
        seller=current_seller(),
    )


@dataclass(frozen=True)
class Draft:
    """A proposal that is ready to render."""

    content: Content
    cover: Cover
    letter: Letter
    # Of all that it is made from but the date. The Proposal tab sends back the one that it showed.
    shown: str

    @cached_property
    def fingerprint(self) -> str:
        """Of what it prints, which no cost is. Its number is left out, so that a repeat is known."""
        printed = [self.content, self.cover, self.letter.model_dump(exclude={"revision"})]
        return hashlib.sha256(to_json(printed) + self.cover.seller.logo_png).hexdigest()

    def render(self) -> Pdf:
        return proposal_pdf(self.content.design, self.content.quote, self.cover, self.letter)


def draft_of(
    scenario: Scenario, design: Design, quote: Quote, user: User, *, revision: int, reason: str, preview: bool
) -> Draft:
    project, said, company = scenario.project, scenario.commercials, Company.current()
    engineer = project.owner or user
    days = said.get(f"{PREFIX}validity_days", company.validity_days)
    quote = quote.model_copy(update={"validity_days": days, "terms": quote.terms or company.terms})
    cover = cover_of(project)
    words = {
        "valid_until": timezone.localdate() + timedelta(days=days),
        "summary": said.get(SUMMARY, ""),
        "engineer": engineer.name,
        "engineer_email": engineer.email,
        "contact": project.contact_name,
        "blocker_reason": reason,
        "with_working": said.get(WITH_WORKING, False),
    }
    content = Content(
        title=project.name,
        customer=project.customer,
        summary=words["summary"],
        engineer=str(engineer),
        design=design,
        quote=quote,
    )
    letter = Letter(revision=revision, draft=preview, **words)
    undated = letter.model_dump(exclude={"revision", "valid_until", "blocker_reason"})
    shown = fingerprint(scenario, cover.model_copy(update={"dated": None}), undated, days, quote.total)
    return Draft(content, cover, letter, shown)
