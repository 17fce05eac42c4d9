"""When the price is paid: shares of the total, whose amounts add up to it exactly."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise

from sizing.engine.values import Frozen
from sizing.quote.pricing import Quote

MAX_INSTALMENTS = 12
MAX_WHEN_CHARS = 120
_LINE = re.compile(r"(?:[-•*]\s+)?([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s*%[\s:,–-]*(\S.*)")


class ScheduleError(ValueError):
    """Says what is wrong with a typed schedule."""


class Instalment(Frozen):
    pct: Decimal
    when: str


def read_schedule(text: str) -> tuple[Instalment, ...]:
    """One payment a line. No lines make no schedule.

    >>> [(str(each.pct), each.when) for each in read_schedule("32,5 % on order\\n67.5%: on delivery")]
    [('32.5', 'on order'), ('67.5', 'on delivery')]
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_INSTALMENTS:
        raise ScheduleError(f"Give at most {MAX_INSTALMENTS} payments.")
    schedule = tuple(map(_instalment, lines))
    total = sum(each.pct for each in schedule)
    if schedule and total != 100:
        raise ScheduleError(f"The payments add up to {total}%, not 100%. Give each a line of its own.")
    return schedule


def _instalment(line: str) -> Instalment:
    match = _LINE.fullmatch(line)
    if not match or not (pct := Decimal(match[1].replace(",", "."))):
        raise ScheduleError(f"Write “{line[:40]}” as a share and when it is due, such as “30% on order”.")
    if len(match[2]) > MAX_WHEN_CHARS:
        raise ScheduleError(f"Say when a payment is due in at most {MAX_WHEN_CHARS} characters.")
    return Instalment(pct=pct, when=match[2])


def amounts_due(quote: Quote, schedule: Sequence[Instalment]) -> list[Decimal]:
    """What has been paid so far is rounded, not each payment, so that no cent is lost or gained."""
    shares = accumulate((each.pct for each in schedule), initial=Decimal(0))
    paid = [quote.currency.percent_of(quote.total, share) for share in shares]
    return [after - before for before, after in pairwise(paid)]
