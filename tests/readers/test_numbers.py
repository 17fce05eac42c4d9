from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.readers import numbers as n

UNITS = [unit for unit in vars(n).values() if isinstance(unit, n.Unit)]


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("1,000", n.PLAIN, "1000"),
        ("1 000 000", n.PLAIN, "1000000"),
        ("1\u202f000", n.PLAIN, "1000"),
        ("17,5", n.KILOWATTS, "17.5"),
        ("12,5 %", n.PERCENT, "0.125"),
        ("0,125", n.DOLLARS_A_KWH, "0.125"),
        ("1.000,50", n.DOLLARS, "1000.5"),
        ("1 000,5", n.PLAIN, "1000.5"),
        ("1.000.000", n.DOLLARS, "1000000"),
        ("1,5B", n.BILLIONS, "1.5"),
        ("1,500", n.KILOWATTS, "1500"),
        ("600 streams", n.ANYTHING, "600"),
        ("2k images a minute", n.ANYTHING, "2000"),
        ("30/s", n.ANYTHING, "30"),
        ("8k", n.PLAIN, "8000"),
        ("1.250k", n.PLAIN, "1250"),
        ("1e3", n.PLAIN, "1000"),
        (".5", n.PLAIN, "0.5"),
        ("５０", n.PLAIN, "50"),
        ("2,000 staff", n.counting("people", "5", "staff"), "2000"),
        ("8k tokens", n.counting("tokens"), "8000"),
        (" 70B ", n.BILLIONS, "70"),
        ("70", n.BILLIONS, "70"),
        ("350M", n.BILLIONS, "0.35"),
        ("1.4 trillion tokens", n.BILLIONS, "1400"),
        ("7,000,000,000", n.BILLIONS, "7"),
        ("40 kW", n.KILOWATTS, "40"),
        ("8000W", n.KILOWATTS, "8"),
        ("$2M", n.DOLLARS, "2000000"),
        ("250k USD", n.DOLLARS, "250000"),
        ("12¢", n.DOLLARS_A_KWH, "0.12"),
        ("40%", n.PERCENT, "0.4"),
        ("40", n.PERCENT, "0.4"),
        ("0.5 %", n.PERCENT, "0.005"),
        ("2 s", n.MILLISECONDS, "2000"),
        ("90 min", n.HOURS, "1.5"),
        ("6 weeks", n.DAYS, "42"),
        ("2 years", n.MONTHS, "24"),
        ("1.5 PB", n.TERABYTES, "1500"),
        ("400 Gb/s", n.GIGABYTES_A_SECOND, "50"),
        ("400 GB/s", n.GIGABYTES_A_SECOND, "400"),
    ],
)
def test_reads_what_people_type(text, unit, expected):
    assert n.read_number(text, unit) == Decimal(expected)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,5000", n.PLAIN, "two ways"),
        ("1,00,000", n.PLAIN, "two ways"),
        ("1,5.5", n.PLAIN, "two ways"),
        ("1.000", n.PLAIN, "Write 1,000 or 1"),
        ("10 20", n.PLAIN, "two ways"),
        ("2 dozen streams", n.ANYTHING, "not a unit"),
        ("3 millions", n.ANYTHING, "not a unit"),
        ("600 streams", n.PLAIN, "not a unit"),
        ("40%", n.ANYTHING, "not a unit"),
        ("0.4", n.PERCENT, "40% or 0.4%"),
        ("500,000", n.BILLIONS, "count or billions"),
        ("40k", n.KILOWATTS, "not a unit"),
        ("5m", n.MILLISECONDS, "not a unit"),
        ("40 kW", n.TERABYTES, "not a unit"),
        ("10²", n.PLAIN, "not a unit"),
        ("-5", n.PLAIN, "negative"),
        ("50-100", n.PLAIN, "one number"),
        ("NaN", n.PLAIN, "one number"),
        ("Infinity", n.PLAIN, "one number"),
        ("5\0", n.PLAIN, "one number"),
        ("", n.PLAIN, "one number"),
        ("1e999999999", n.PLAIN, "too large"),
        ("1e-999999999", n.PLAIN, "too small"),
        ("9" * 50, n.PLAIN, "too large"),
        ("1" * 100_000, n.PLAIN, "too long"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_refuses_with_the_cause(text, unit, cause):
    with pytest.raises(n.NumberError, match=cause):
        n.read_number(text, unit)


@given(st.text() | st.text("0123456789,. eE+-kMB$%٣", max_size=12), st.sampled_from(UNITS))
def test_any_text_gives_a_finite_amount_or_a_message(text, unit):
    try:
        amount = n.read_number(text, unit)
    except n.NumberError:
        return
    assert 0 <= amount <= n.LARGEST


@given(st.floats(1e-6, 1e12) | st.integers(0, 10**12), st.sampled_from(UNITS))
def test_what_is_written_reads_back_the_same(value, unit):
    assert float(n.read_number(n.write_number(value, unit), unit)) == value
