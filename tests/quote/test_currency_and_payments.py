from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sizing.documents.price_terms import price_basis
from sizing.quote.adjustments import Adjustments
from sizing.quote.currency import Currency
from sizing.quote.payments import Instalment, ScheduleError, amounts_due, read_schedule
from sizing.quote.pricing import quote
from tests.documents.sections.samples import ADJUSTMENTS, sized

EUROS, YEN = Currency(code="EUR", rate=Decimal("0.9213")), Currency(code="JPY", rate=Decimal("151.37"))


@pytest.mark.parametrize(("currency", "server"), [(EUROS, "298210.99"), (YEN, "48996198")])
def test_a_converted_bill_adds_up_in_its_own_coins(currency, server):
    """A server lists at $323,685."""
    assert str(quote(sized("two_nodes"), None, currency).lines[0].unit_price) == server
    priced = quote(sized("two_nodes"), ADJUSTMENTS, currency)
    lines = [line.quantity * line.unit_price - line.discount for line in priced.lines]
    assert sum(lines) - priced.discount + priced.tax == priced.total
    assert all(amount == round(amount, currency.places) for amount in [*lines, priced.discount, priced.tax])
    assert priced.usd.total == quote(sized("two_nodes"), ADJUSTMENTS).total


def test_the_price_terms_name_the_currency_the_rate_and_the_sellers_region():
    basis = price_basis(quote(sized("two_nodes"), Adjustments(region="Germany"), EUROS))
    assert "in euros as of" in basis
    assert basis.endswith("They are converted at 1 USD = 0.9213 EUR. Region: Germany.")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**11), st.sets(st.integers(1, 9999), max_size=11), st.sampled_from([EUROS, YEN]))
def test_payments_add_up_to_the_total_and_each_is_within_a_coin_of_its_share(coins, cuts, currency):
    coin, edges = Decimal(1).scaleb(-currency.places), [0, *sorted(cuts), 10_000]
    schedule = [Instalment(pct=Decimal(b - a) / 100, when="then") for a, b in pairwise(edges)]
    priced = quote(sized("one_node")).model_copy(update={"total": coins * coin, "currency": currency})
    amounts = amounts_due(priced, schedule)
    assert sum(amounts) == priced.total
    for amount, payment in zip(amounts, schedule, strict=True):
        assert amount >= 0
        assert abs(amount - priced.total * payment.pct / 100) <= coin


def test_a_schedule_is_read_as_people_paste_it():
    pasted = "• 30\N{NO-BREAK SPACE}% – on order\r\n\r\n- 70%\ton delivery, less 2% if early \r\n"
    assert [(each.pct, each.when) for each in read_schedule(pasted)] == [
        (30, "on order"),
        (70, "on delivery, less 2% if early"),
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("50% on order\n40% on delivery", "add up to 90%"),
        ("50% on order, 50% on delivery", "a line of its own"),
        ("Half on order", "Write “Half on order” as a share"),
        ("100%", "when it is due"),
        ("0% now\n100% later", "0% now"),
        ("5% monthly\n" * 20, "at most 12"),
    ],
)
def test_a_schedule_that_is_wrong_says_why(typed, cause):
    with pytest.raises(ScheduleError, match=cause):
        read_schedule(typed)
