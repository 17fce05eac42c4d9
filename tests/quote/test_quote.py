from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.documents.price_terms import inclusions, price_basis
from sizing.engine.design.bill import Bill, Line
from sizing.engine.design.result import Design
from sizing.engine.values import RequestError, parse
from sizing.quote.adjustments import Adjustments
from sizing.quote.currency import USD
from sizing.quote.margin import margins
from sizing.quote.pricing import Quote, quote

SERVER, FABRIC_OPTIC, FRONT_OPTIC = "compute:server", "gpu_fabric:optic", "frontend:optic"
SUPPORT = {"id": "care", "kind": "support", "description": "Three years of support", "unit_price": "900"}


def design(servers=2, *, fabric=True, planning=True):
    """Servers at $1,000.00, and three optics at $10.10 in each network. A quote reads only the bill."""
    parts = [("compute", "server", servers, "1000.00"), ("frontend", "optic", 3, "10.10")]
    parts += [("gpu_fabric", "optic", 3, "10.10")] * fabric
    lines = [
        Line(
            group=group,
            sku=sku,
            description=sku.title(),
            quantity=quantity,
            unit_price=price,
            total=quantity * Decimal(price),
            price_estimated=True,
        )
        for group, sku, quantity, price in parts
    ]
    bill = Bill(
        total=sum(line.total for line in lines),
        subtotals={line.group: line.total for line in lines},
        lines=lines,
        price_date=date(2026, 3, 5),
        planning_prices=planning,
    )
    return Design.model_construct(bom=bill)


def priced(of=None, **changes):
    return quote(of or design(), parse(Adjustments, changes))


def line(of, key):
    return next(each for each in of.lines if each.key == key)


def test_with_no_adjustments_the_quote_is_the_bill():
    plain = quote(design())
    assert plain.total == plain.computed_total == Decimal("2060.60")
    assert [group.name for group in plain.groups] == ["Compute", "GPU fabric", "Front-end network"]
    assert not plain.shortfalls
    assert not plain.orphans


def test_discounts_apply_to_the_line_then_the_subtotal_and_tax_comes_last():
    result = priced(lines={SERVER: {"discount_pct": 10}}, discount_pct=5, tax_pct="8.875")
    assert result.subtotal == Decimal("1860.60")
    assert result.discount == Decimal("93.03")
    assert result.tax == Decimal("156.87")
    assert result.total == Decimal("1924.44")


def test_half_a_cent_rounds_up_as_in_a_spreadsheet():
    # 15% of $30.30 is $4.545, which rounding to even would make $4.54.
    assert line(priced(lines={FRONT_OPTIC: {"discount_pct": 15}}), FRONT_OPTIC).discount == Decimal("4.55")


@given(st.integers(0, 10**19), st.integers(0, 100_000))
def test_a_percentage_is_exact_at_any_size(cents, thousandths):
    expected = int(Fraction(cents * thousandths, 100_000) + Fraction(1, 2))
    assert USD.percent_of(Decimal(cents) / 100, Decimal(thousandths) / 1000) * 100 == expected


def test_an_override_is_marked_and_keeps_the_computed_value_beside_it():
    result = priced(lines={FABRIC_OPTIC: {"unit_price": "9", "quantity": 4}})
    changed, same_part = line(result, FABRIC_OPTIC), line(result, FRONT_OPTIC)
    assert (changed.total, changed.computed_quantity, changed.computed_unit_price) == (
        36,
        3,
        Decimal("10.10"),
    )
    assert (changed.price_overridden, changed.quantity_overridden, changed.price_estimated) == (
        True,
        True,
        False,
    )
    assert (same_part.price_overridden, same_part.price_estimated) == (False, True)


def test_an_override_of_zero_counts():
    assert priced(lines={SERVER: {"unit_price": 0}, FRONT_OPTIC: {"quantity": 0}}).total == Decimal("30.30")


def test_an_override_survives_a_resizing_and_warns_once_it_falls_short():
    changes = {"lines": {SERVER: {"quantity": 3}}}
    assert not priced(design(servers=3), **changes).shortfalls
    (short,) = priced(design(servers=5), **changes).shortfalls
    assert short.message == "Server: the design needs 5, and this quote has 3."


def test_an_override_whose_part_has_left_is_pointed_out():
    result = priced(design(fabric=False), lines={FABRIC_OPTIC: {"unit_price": "9"}, "racks:gone": {}})
    (orphan,) = result.orphans
    assert (orphan.key, orphan.adjustment.unit_price) == (FABRIC_OPTIC, 9)
    assert result.total == Decimal("2030.30")


def test_optional_lines_stay_outside_the_total():
    result = priced(
        custom_lines=[SUPPORT | {"optional": True}], lines={SERVER: {"optional": True}}, tax_pct=10
    )
    assert (result.total, result.optional_total) == (Decimal("66.66"), 2900)
    assert [short.key for short in result.shortfalls] == [SERVER]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "Not included: support, installation, licences, freight and tax."),
        (
            {"custom_lines": [SUPPORT | {"optional": True}]},
            "Not included: support, installation, licences, freight and tax.",
        ),
        (
            {"custom_lines": [SUPPORT], "tax_pct": 0},
            "Included as listed: support and tax at 0%. Not included: installation, licences and freight.",
        ),
    ],
)
def test_it_says_what_the_total_includes(changes, said):
    assert inclusions(priced(**changes)) == said


def test_only_planning_prices_are_called_estimates():
    assert "planning estimates, in US dollars as of March 5, 2026" in price_basis(priced())
    assert "estimates" not in price_basis(priced(design(planning=False)))


def test_a_quote_survives_storage():
    result = priced(custom_lines=[SUPPORT], lines={"racks:gone": {"quantity": 1}}, tax_pct="8.875")
    assert Quote.model_validate_json(result.model_dump_json()) == result


@pytest.mark.parametrize(
    "changes",
    [
        {"discount_pct": 101},
        {"discount_pct": "NaN"},
        {"discount_pct": "1e-999999"},
        {"tax_pct": -1},
        {"terms": "a\0b"},
        {"terms": "a\ud800b"},
        {"lines": {SERVER: {"quantity": True}}},
        {"lines": {SERVER: {"unit_price": "1e999999"}}},
        {"lines": {SERVER: {"unit_price": "0.001"}}},
        {"custom_lines": [SUPPORT, SUPPORT]},
        {"custom_lines": [SUPPORT | {"id": f"n{n}"} for n in range(51)]},
    ],
)
def test_impossible_adjustments_are_refused(changes):
    with pytest.raises(RequestError, match=next(iter(changes))):
        parse(Adjustments, changes)


def test_margin_is_after_discounts_and_leaves_out_lines_with_no_cost():
    result = margins(priced(discount_pct=10, tax_pct=20), {"server": Decimal(675)})
    assert (result.overall.revenue, result.overall.amount, result.overall.pct) == (1800, 450, 25)
    assert {each.key for each in result.uncosted} == {FABRIC_OPTIC, FRONT_OPTIC}
    assert margins(priced(), {}).overall is None
