"""What a PDF says that is in neither the design nor the quote."""

from datetime import date
from typing import Literal

from pydantic import Field

from sizing.documents.proposal.offer import Wording
from sizing.engine.design.result import Design
from sizing.engine.values import Frozen

Paper = Literal["letter", "a4"]
PAPERS: dict[Paper, str] = {"letter": "US Letter", "a4": "A4"}


def printed_title(title: str, design: Design) -> str:
    return title or ("GPU workstation" if design.deployment == "workstation" else "GPU cluster")


class Seller(Frozen):
    name: str = "UpStation"
    email: str = ""
    phone: str = ""
    address: str = ""
    region: str = Field("", description="Where its prices hold")
    terms: str = Field("", description="For a quote that has none of its own")
    logo_png: bytes = Field(b"", exclude=True, repr=False)


class Cover(Frozen):
    reference: str = Field("", description="Without one, the PDF makes its own from the design")
    title: str = ""
    customer: str = ""
    dated: date | None = None
    seller: Seller = Seller()
    paper: Paper = "letter"
    retired_parts: tuple[str, ...] = Field(
        (), description="Those that have gone off sale since it was priced"
    )


class Proposal(Frozen):
    revision: int
    valid_until: date
    summary: str = Field("", description="The engineer's own words")
    engineer: str = ""
    engineer_email: str = ""
    contact: str = Field("", description="The person at the customer")
    blocker_reason: str = Field("", description="Why it is issued in spite of a blocker")
    wording: Wording = Wording()
    draft: bool = False
