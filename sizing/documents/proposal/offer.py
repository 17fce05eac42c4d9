"""What is offered, and in which words. An issued proposal stores these, so a new field needs a default."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from sizing.engine.design.result import Design
from sizing.engine.values import Frozen
from sizing.quote.pricing import Quote

MAX_OPTIONS = 3

Verdict = Literal["met", "likely", "partly", "open", "unmet"]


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
