"""Expected figures are worked by hand from the starter catalog's prices."""

from decimal import Decimal

import pytest

from sizing.engine.report.ownership.buying import at_price
from tests.engine.cluster.designs import catalog_with, design

# $323,685 with its card and cords, drawing 8.2 kW when busy and provisioned at 10.2 kW.
CATALOG = catalog_with(changed={"hgx-h200": {"price": 323_685 - 5_499 - 8 * 22}})
ONE_SERVER = {"gpus": 8, "platform": "h200", "site": {"racks_from": "customer"}}


def sized(request):
    return design(catalog=CATALOG, **request)


def owning(base=ONE_SERVER, **inputs):
    return sized({**base, "ownership": {"utilization": 0.5, "idle_power_fraction": 0, **inputs}}).ownership


def inputs_of(ownership):
    return {each.field.removeprefix("ownership."): each for each in ownership.basis.inputs}


def test_one_off_and_monthly_costs_are_apart_and_add_up():
    ownership = owning()
    assert ownership.purchase == 323_685
    assert ownership.monthly.support == Decimal("1348.69")  # 5% a year
    assert ownership.monthly.electricity == Decimal("662.34")  # 8.2 x 0.5 x 1.54 x 730 x 0.1437
    assert {period.years: period.total for period in ownership.periods} == {
        1: Decimal("347817.36"),
        3: Decimal("396082.08"),
        5: Decimal("444346.80"),
    }


def test_idle_gpus_still_draw_power():
    # 8.2 kW x (0.25 + 0.75 x 0.5) x 1.54
    assert owning(idle_power_fraction=0.25).mean_kw == pytest.approx(7.8925)


def test_renting_and_the_break_even_month():
    on_demand, long_term = owning().rentals
    assert (on_demand.monthly, on_demand.break_even_month) == (13_140, 30)  # 8 x 4.50 x 365
    assert (long_term.monthly, long_term.break_even_month) == (16_936, 22)  # 8 x 2.90 x 730


def test_renting_wins_just_below_the_stated_utilisation_and_says_so():
    # A month costs 323,685 / 36 + 1,348.69 owned; full use adds 1,324.69 to that, or 26,280 in rent.
    assert owning().periods[1].rent_wins_below == pytest.approx(0.4143, abs=1e-4)
    below, above = owning(utilization=0.41), owning(utilization=0.42)
    assert (below.winner, above.winner) == ("on_demand", "own")
    assert below.verdict.startswith("Renting costs less")
    assert "left running, they cost $946,080" in below.verdict  # 8 GPUs at $4.50 for 26,280 hours


def test_a_cloud_cheaper_than_running_costs_never_breaks_even():
    ownership = owning(cloud_on_demand_usd_h=0.1)
    assert ownership.rentals[0].break_even_month is None
    assert ownership.periods[1].rent_wins_below == 1
    assert "however busy" in ownership.verdict


def test_a_cheap_contract_wins_at_any_utilisation():
    ownership = owning(cloud_long_term_usd_h=1, utilization=1)
    assert ownership.winner == "long_term"
    assert "any utilisation" in ownership.verdict


@pytest.mark.parametrize(("years", "rate"), [(1, 225), (3, 196), (5, 180)])
def test_colocation_is_charged_at_the_rate_for_its_term(years, rate):
    ownership = owning({**ONE_SERVER, "site": {"racks_from": "colo", "colo_years": years}})
    assert ownership.monthly.colocation == Decimal("10.2") * rate


def test_a_stated_colocation_rate_is_used_everywhere():
    design = sized({**ONE_SERVER, "site": {"racks_from": "colo"}, "ownership": {"colo_usd_kw_month": 100}})
    assert design.ownership.monthly.colocation == design.facilities.colocation.monthly == 1020


def test_jobs_are_taken_to_be_busier_than_serving():
    chat, hpc = {"model": "llama-3.1-8b"}, {"kind": "hpc", "gpus": 3}
    requests = [{"gpus": 8}, {"workloads": [chat]}, {"workloads": [chat, hpc], "platform": "h200"}]
    bases = [sized(request).ownership.basis for request in requests]
    assert [basis.utilization for basis in bases] == pytest.approx([0.8, 0.4, (0.4 + 3 * 0.8) / 4])
    assert all(basis.utilization_assumed for basis in bases)
    assert not sized({"workloads": [chat | {"utilization": 0.6}]}).ownership.basis.utilization_assumed


def test_a_gpu_hour_used():
    assert owning().periods[1].unit_costs[0].usd == pytest.approx(396_082.08 / (8 * 26_280 * 0.5))


def test_a_million_tokens_carry_the_whole_cost():
    work = {"model": "llama-3.1-8b", "requests_per_s": 5, "output_tokens": 400, "utilization": 0.25}
    period = sized({"workloads": [work]}).ownership.periods[0]
    millions = 5 * 400 * 0.25 * 8760 * 3600 / 1e6
    assert period.unit_costs[1].usd == pytest.approx(float(period.total) / millions)


def test_a_training_run_costs_its_gpu_hours():
    work = {"kind": "training", "model": "llama-3.1-8b", "tokens_b": 3.6, "days": 30}
    design = sized({"platform": "h200", "workloads": [work | {"measured_tokens_per_s_per_gpu": 1000}]})
    hour, run = design.ownership.periods[1].unit_costs
    assert run.usd == pytest.approx(design.workloads[0].gpu_hours * hour.usd)
    assert design.workloads[0].gpu_hours >= 1000


def test_spare_gpus_are_not_rented():
    design = sized({"workloads": [{"model": "llama-3.1-8b"}], "platform": "h200"})
    assert design.ownership.rentals[0].monthly == Decimal("4.50") * 730


def test_a_live_model_keeps_one_copy_rented_and_a_batch_none():
    work = {"model": "llama-3.1-8b", "measured_tokens_per_s_per_gpu": 400, "output_tokens": 400}
    live, batch = (
        sized({"workloads": [work | {"requests_per_s": 5, "preset": preset}], "platform": "h200"}).ownership
        for preset in ("chat", "batch")
    )
    # Five GPUs, busy 40% of the time.
    assert live.rentals[0].monthly == Decimal("4.50") * 730 * (1 + 4 * Decimal("0.4"))
    assert batch.rentals[0].monthly == Decimal("4.50") * 730 * 5 * Decimal("0.4")


def test_renting_pays_for_the_same_shared_storage():
    design = sized({"gpus": 16, "platform": "h200"})
    storage = float(sum(line.total for line in design.bom.lines if line.group == "storage"))
    expected = 16 * 2.90 * 730 + storage / 36 + storage * 0.05 / 12
    assert float(design.ownership.rentals[1].monthly) == pytest.approx(expected, abs=0.01)


def test_where_renting_wins_the_lean_build_is_named():
    assert "The lean build" in sized({"workloads": [{"model": "llama-3.1-8b"}]}).ownership.verdict


def test_what_must_be_owned_is_not_compared_with_renting():
    design = sized({"workloads": [{"model": "llama-3.1-8b"}], "ownership": {"must_own": True}})
    assert (design.ownership.rentals, design.ownership.winner) == ((), "own")
    assert design.ownership.periods[1].on_demand is None
    assert "rent" not in design.comparison.model_dump_json().lower().replace("different", "")


def test_a_missing_cloud_price_is_missing_until_it_is_given():
    server = {"gpus": 8, "platform": "rtx-pro-6000-server"}
    missing = owning(server)
    assert (missing.rentals[1].monthly, missing.periods[1].long_term) == (None, None)
    assert inputs_of(missing)["cloud_long_term_usd_h"].text == "Missing"
    assert owning(server, cloud_long_term_usd_h=1).rentals[1].monthly == 8 * 730


def test_every_default_is_dated_and_every_input_can_be_replaced():
    colocated = {**ONE_SERVER, "site": {"racks_from": "colo"}}
    defaults = inputs_of(sized(colocated).ownership)
    assert all("202" in each.source for each in defaults.values())
    replaced = {name: each.value * 1.25 for name, each in defaults.items()}
    changed = inputs_of(owning(colocated, **replaced))
    assert {name: each.value for name, each in changed.items() if each.stated} == replaced


def test_a_discount_changes_the_costs_and_only_its_own_column():
    design = sized(ONE_SERVER)
    quoted = at_price(design, Decimal(240_000))
    assert quoted.ownership.monthly.support == design.ownership.monthly.support  # on the list price
    assert quoted.comparison.columns[0].three_year_cost == quoted.ownership.periods[1].total
    prices = [[column.price for column in each.comparison.columns] for each in (design, quoted)]
    assert prices[1] == [240_000, *prices[0][1:]]
