"""The currency that a quote is made out in. The catalog, the engine and the API know only US dollars."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Annotated

from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_precision, get_territory_currencies
from pydantic import Field

from sizing.engine.common.words import dollars
from sizing.engine.values import Frozen

MAX_RATE = 10**6
RATE_PLACES = 6
# Any other is written with its code: many countries have a dollar, a krona or a peso.
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}


@cache
def currency_names() -> dict[str, str]:
    """Those that are legal tender somewhere, by ISO 4217 code.

    >>> currency_names()["EUR"], "DEM" in currency_names()
    ('Euro', False)
    """
    codes = {code for land in get_global("territory_currencies") for code in get_territory_currencies(land)}
    return {code: get_currency_name(code, locale="en") for code in sorted(codes)}


def currency_choices() -> dict[str, str]:
    return {code: f"{code}: {name}" for code, name in currency_names().items()}


class Currency(Frozen):
    code: Annotated[str, Field(pattern=r"^[A-Z]{3}$")] = "USD"
    rate: Annotated[Decimal, Field(gt=0, le=MAX_RATE)] = Field(Decimal(1), description="For one US dollar")

    @property
    def is_dollars(self) -> bool:
        return self.code == "USD"

    @property
    def name(self) -> str:
        """
        >>> Currency(code="EUR").name
        'euros'
        """
        return get_currency_name(self.code, count=2, locale="en")

    @property
    def exchange(self) -> str:
        """
        >>> Currency(code="EUR", rate=Decimal("0.920000")).exchange
        '1 USD = 0.92 EUR'
        """
        return f"1 USD = {self.rate.normalize():,f} {self.code}"

    @property
    def places(self) -> int:
        """A yen has no cents. The dinars that have thousandths are priced in hundredths."""
        return min(2, get_currency_precision(self.code))

    def rounded(self, amount: Decimal) -> Decimal:
        """To the smallest coin, with halves going up."""
        return amount.quantize(Decimal(1).scaleb(-self.places), ROUND_HALF_UP)

    def from_dollars(self, usd: Decimal) -> Decimal:
        """
        >>> Currency(code="JPY", rate=Decimal("150.5")).from_dollars(Decimal("3.00"))
        Decimal('452')
        """
        return self.rounded(usd * self.rate)

    def percent_of(self, amount: Decimal, pct: Decimal) -> Decimal:
        """As a spreadsheet's `ROUND(amount * pct / 100, 2)` gives it.

        >>> USD.percent_of(Decimal("10.10"), Decimal(5))
        Decimal('0.51')
        """
        return self.rounded(amount * pct / 100)

    def write(self, amount: Decimal, *, cents: bool = True) -> str:
        """
        >>> Currency(code="EUR").write(Decimal("-1234.5")), Currency(code="JPY").write(Decimal(1234))
        ('−€1,234.50', 'JPY\\xa01,234')
        """
        sign = _SIGNS.get(self.code, f"{self.code}\N{NO-BREAK SPACE}")
        return dollars(amount, cents=cents and self.places > 0).replace("$", sign)


USD = Currency()
