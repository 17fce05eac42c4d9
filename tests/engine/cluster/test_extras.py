from decimal import Decimal

import pytest

from sizing.quote.adjustments import Adjustments
from sizing.quote.margin import margins
from sizing.quote.pricing import quote
from sizing.quote.support import as_quoted
from tests.engine.cluster.designs import design, findings, h200s, quantities

ALL = ["spares", "support", "installation", "licences"]


def three_years(result):
    return next(period for period in result.ownership.periods if period.years == 3)


def test_extras_are_outside_the_total_until_they_are_chosen():
    plain, full = h200s(32), h200s(32, options={"extras": ALL})
    assert [offer.extra for offer in plain.bom.offers] == ALL
    assert not plain.bom.subtotals.keys() & set(ALL)
    assert full.bom.total == full.headline.total == plain.bom.total + sum(o.total for o in plain.bom.offers)
    assert not full.bom.offers


def test_they_are_worked_out_from_the_inventory():
    result = h200s(32, options={"extras": ALL})
    spares = quantities(result, "spares")
    # 5% of 256 modules, 2% of 256 cards, 3% of 50 drives, and never fewer than two of a cable.
    assert [spares[sku] for sku in ("400g-sr4", "cx7-400", "nvme-3.84", "dac-200-2m")] == [13, 6, 2, 2]
    work = quantities(result, "installation")
    assert (work["install-gpu-server"], work["install-rack"], work["burn-in"]) == (32, 13, 32 + 3 + 5)
    assert quantities(result, "licences") == {"nvaie-3y": 256}


def test_a_card_that_comes_with_its_licence_is_not_sold_another():
    result = design(gpus=8, pins={"server": "pcie-h200-nvl-8"}, options={"extras": ["licences"]})
    assert "licences" not in result.bom.subtotals
    assert "extra_not_priced" in findings(result)


@pytest.mark.parametrize(
    "asked", [{"gpus": 16, "platform": "h200"}, {"gpus": 1, "deployment": "workstation"}]
)
def test_support_has_one_figure_and_is_counted_once(asked):
    plain, supported = design(**asked), design(**asked, options={"extras": ["support"]})
    offered = next(offer.total for offer in plain.bom.offers if offer.extra == "support")
    assert offered == pytest.approx(plain.bom.total * Decimal("0.15"), abs=1)
    assert three_years(plain).support == offered == supported.bom.subtotals["support"]
    assert three_years(supported) == three_years(plain)
    discounted = quote(plain, Adjustments(discount_pct=6))
    assert three_years(as_quoted(plain, discounted)).support == offered


@pytest.mark.parametrize("optional", [True, False])
def test_a_sales_engineers_own_support_line_replaces_it_everywhere(optional):
    result = h200s(2)
    own = {"id": "1", "kind": "support", "description": "On site", "unit_price": 72_000, "optional": optional}
    priced = quote(result, Adjustments(custom_lines=[own]))
    costed = as_quoted(result, priced)
    assert "Support" not in [offer.name for offer in priced.offers]
    assert (costed.ownership.purchase, three_years(costed).support) == (result.bom.total, 72_000)


def test_a_card_that_comes_in_the_server_costs_nothing_more():
    found = margins(quote(design(nodes=2, platform="b300")), {"cx8-800": Decimal(2000)})
    assert found.overall.cost == 0
