"""A proposal's words: what its engineer typed, over the company's templates."""

from typing import Any

from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.offer import Demand, Wording
from sizing.quote.payments import read_schedule
from upstation.accounts.models import Company
from upstation.projects.commercials import NEED, PREFIX, TENDER, items_under
from upstation.projects.models import Fields

# Each is a field of the company, and under `quote.` a field of one proposal.
TEMPLATED = ("validity_days", "currency", "paper", "terms", "payments", "warranty", "our_work", "their_work")


def section_key(section: str) -> str:
    return f"{PREFIX}with_{section}"


def defaults_of(company: Company) -> Fields:
    sections = {section_key(each): each not in company.sections_left_out for each in SECTIONS}
    return {PREFIX + name: getattr(company, name) for name in TEMPLATED} | sections


def wording_from(said: Fields, usual_need: str) -> Wording:
    """`said` has the company's defaults beneath it. What a left-out section would say is not kept."""
    sections = tuple(each for each in SECTIONS if said[section_key(each)])

    def words(name: str, section: str) -> Any:
        return said[PREFIX + name] if section in sections else ""

    tender = [
        Demand(asked=row["asked"], given=row.get("given", ""), verdict=row["kind"])
        for row in items_under(TENDER, said).values()
        if "asked" in row and "requirements" in sections
    ]
    return Wording(
        sections=sections,
        need=said.get(NEED, usual_need),
        tender=tuple(tender),
        payments=read_schedule(words("payments", "payments")),
        warranty=words("warranty", "warranty"),
        our_work=words("our_work", "scope"),
        their_work=words("their_work", "scope"),
    )
