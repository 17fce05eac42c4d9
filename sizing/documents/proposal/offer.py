"""What is offered, and in which words. An issued proposal stores these, so a new field needs a default."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from sizing.documents.proposal.contents import USUAL_SECTIONS
from sizing.engine.design.result import Design
from sizing.engine.values import Frozen
from sizing.quote.payments import Instalment
from sizing.quote.pricing import Quote

MAX_OPTIONS = 3

Verdict = Literal["met", "likely", "partly", "open", "unmet"]
VERDICTS: dict[Verdict, str] = {
    "met": "Met",
    "likely": "Likely",
    "partly": "Partly met",
    "open": "To confirm",
    "unmet": "Not met",
}


class Demand(Frozen):
    """One thing that the buyer asked for, against what the design gives."""

    subject: str = ""
    asked: str
    given: str = ""
    verdict: Verdict


class Option(Frozen):
    """One design at one price. The customer accepts one of a proposal's options."""

    name: str = Field("", description="Empty where it is the only one")
    design: Design
    quote: Quote = Field(description="In the proposal's currency")
    demands: tuple[Demand, ...] = ()

    @property
    def total(self) -> Decimal:
        return self.quote.total

    @property
    def currency(self) -> str:
        return self.quote.currency.code

    @property
    def usd_total(self) -> Decimal:
        return self.quote.usd.total

    @property
    def price(self) -> str:
        """The total, as the documents write it."""
        return self.quote.currency.write(self.total)


class Wording(Frozen):
    """What the engineer and the company's templates add to the designs."""

    sections: tuple[str, ...] = Field(USUAL_SECTIONS, description="Keys of `contents.SECTIONS`")
    need: str = Field("", description="The customer's need, in their words")
    tender: tuple[Demand, ...] = Field((), description="A tender's own requirements")
    payments: tuple[Instalment, ...] = ()
    warranty: str = ""
    our_work: str = Field("", description="One task a line")
    their_work: str = ""
