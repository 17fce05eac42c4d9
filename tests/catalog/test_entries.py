from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from sizing.engine.catalog.snapshot import PART_KINDS
from tests.catalog.edits import edit_part
from upstation.catalog.changes import read_records
from upstation.catalog.editing import table_of
from upstation.catalog.forms import EntryForm
from upstation.catalog.models import AiModel, Part
from upstation.catalog.staleness import stale_parts
from upstation.catalog.versions import current_catalog, current_version

CONVENTIONS = "/admin/catalog/planning/"


def as_posted(form):
    values = {field.name: field.value() for field in form}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def address_of(sku):
    return reverse("catalog:part", args=[Part.objects.get(sku=sku).pk])


@pytest.fixture
def submit(administrator_client, starter):
    def post(address, meanwhile=None, **typed):
        shown = as_posted(administrator_client.get(address).context["form"])
        if meanwhile:
            meanwhile()
        return administrator_client.post(address, shown | typed)

    return post


def test_saving_any_entry_untouched_changes_nothing(starter):
    records = read_records()
    entries = [(part["kind"], sku) for sku, part in records["part"].items()]
    entries += [("ai_model", slug) for slug in records["ai_model"]] + [("planning", "conventions")]
    for kind, key in entries:
        form = EntryForm(as_posted(EntryForm(None, kind, key, records)), kind, key, records)
        assert form.errors == {}, key
        assert form.change.after == records[table_of(kind)][key]


def test_every_field_of_every_kind_is_on_its_page(administrator_client):
    for kind, schema in PART_KINDS.items():
        page = administrator_client.get(reverse("catalog:add_part"), {"kind": kind}).text
        assert [name for name in schema.model_fields if f'name="{name}"' not in page] == ["kind"]


def test_a_new_price_is_dated_unmarked_and_has_an_author(submit, administrator):
    edit_part("sw-32x800", None, price_date="2020-01-01")
    assert submit(address_of("sw-32x800"), price="$41,000.50").status_code == 302
    part = current_catalog().by_sku["sw-32x800"]
    assert (str(part.price), part.price_date) == ("41000.50", timezone.localdate())
    assert "price" not in part.estimated
    assert current_version().author == administrator


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("ports", "63", "multiple of 4"),
        ("ports", "64.5", "not a whole number"),
        ("price", "-1", "below zero"),
        ("price", "", "required"),
        ("cost", "1e99", "too large"),
        ("power_w", "nan", "not a number"),
        ("name", "a\x07b", "control character"),
        ("price_date", "2999-01-01", "in the future"),
    ],
)
def test_a_bad_figure_is_refused_beside_its_field(submit, starter, field, typed, message):
    form = submit(address_of("sw-32x800"), **{field: typed}).context["form"]
    assert message in form.errors[field][0]
    assert form[field].value() == typed
    assert current_version() == starter


def test_a_part_is_added_once_whatever_the_case_of_its_sku(submit):
    address = reverse("catalog:add_part") + "?kind=drive"
    drive = {"name": "Big", "price": "900", "media": "hdd", "capacity_tb": "40"}
    submit(address, sku="big", **drive)
    assert current_catalog().by_sku["big"].capacity_tb == 40
    assert "That belongs to Big." in submit(address, sku="BIG", **drive).text


def test_two_people_on_one_part_keep_both_edits(submit):
    submit(address_of("hgx-b300"), lambda: edit_part("hgx-b300", None, price="7"), lead_time_weeks="33")
    part = current_catalog().by_sku["hgx-b300"]
    assert (part.price, part.lead_time_weeks) == (7, 33)


def test_a_clash_on_one_field_is_shown_before_it_is_overwritten(submit, administrator_client):
    address = address_of("hgx-b300")
    form = submit(address, lambda: edit_part("hgx-b300", None, price="7"), price="8").context["form"]
    assert "$7.00" in form.errors["price"][0]
    administrator_client.post(address, as_posted(form))
    assert current_catalog().by_sku["hgx-b300"].price == 8


def test_conventions_are_edited_within_their_limits(submit):
    assert "at most 300" in submit(CONVENTIONS, rack_kw="301").context["form"].errors["rack_kw"][0]
    submit(CONVENTIONS, rack_kw="17.5", kv_fill="80%", planning_prices="")
    catalog = current_catalog()
    assert (catalog.sizing.rack_kw, catalog.sizing.kv_fill, catalog.planning_prices) == (17.5, 0.8, False)


def test_a_model_must_be_consistent(submit):
    address = reverse("catalog:ai_model", args=[AiModel.objects.get(slug="llama-3.1-8b").pk])
    assert "more active parameters" in submit(address, active_params_b="900").text


def test_retiring_a_part_that_is_needed_warns(submit, administrator_client):
    response = submit(address_of("pdu-208v-1ph-30a"), retired="on")
    assert "The circuit 208v-1ph-30a has no PDU" in administrator_client.get(response.url).text


def test_prices_go_stale_after_ninety_days(starter, administrator_client):
    for sku, days in ("hgx-b300", 91), ("rack-42u", 90):
        edit_part(sku, None, price_date=str(timezone.localdate() - timedelta(days)))
    assert not stale_parts().filter(sku="rack-42u").exists()
    page = administrator_client.get(reverse("catalog:parts"), {"show": "stale", "q": "B300 HGX"})
    assert [part.sku for part in page.context["page"]] == ["hgx-b300"]


def test_nothing_can_be_deleted_and_engineers_cannot_edit(starter, administrator_client, engineer_client):
    address = address_of("hgx-b300")
    assert administrator_client.post(address.replace("change", "delete")).status_code == 404
    assert engineer_client.post(address, {"price": "1"}).status_code == 403
    assert CONVENTIONS in administrator_client.get("/admin/", follow=True).text


def test_an_impossible_figure_is_refused_beside_its_field(submit):
    form = submit(address_of("hgx-b300"), provisioned_kw="14,300").context["form"]
    assert "If that is watts, give 14.3" in form.errors["provisioned_kw"][0]
    assert form.doubts == []


def test_an_unlikely_figure_is_saved_once_that_very_figure_is_confirmed(submit, starter):
    [doubt] = submit(address_of("hgx-b300"), fabric_port_gbps="").context["form"].doubts
    assert "usually has fabric ports" in doubt.message
    submit(address_of("hgx-b300"), fabric_port_gbps="", psu_w="6.6", confirmed=doubt.message)
    assert current_version() == starter
    submit(address_of("hgx-b300"), fabric_port_gbps="", confirmed=doubt.message)
    assert current_catalog().by_sku["hgx-b300"].fabric_port_gbps is None


def test_history_names_the_conventions_that_changed(submit):
    submit(CONVENTIONS, rack_kw="25 kW")
    assert current_version().summary == "Changed “Rack power” from 40 to 25 kW"
    submit(CONVENTIONS, rack_kw="26", pue="1.2")
    assert current_version().summary == "Changed “Rack power” and “PUE”"


def test_a_part_that_is_not_for_sale_says_so(submit, administrator_client):
    assert "Not for sale" in administrator_client.get(reverse("catalog:parts"), {"q": "a100-80gb"}).text
    form = submit(reverse("catalog:add_part") + "?kind=gpu", sku="A100-80GB").context["form"]
    assert "which is not for sale" in form.errors["sku"][0]
