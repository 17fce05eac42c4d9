from decimal import Decimal

import pytest
from django.urls import reverse

from tests.catalog.edits import edit_part
from upstation.catalog.changes import Change, read_records
from upstation.catalog.history import UndoError, large_move, undo
from upstation.catalog.models import Part
from upstation.catalog.versions import current_catalog, current_version


@pytest.mark.parametrize(
    ("new", "warning"),
    [("150.00", ""), ("50.00", ""), ("151.00", "Price up 51%"), ("10.00", "Price down 90%")],
)
def test_a_move_of_more_than_half_is_flagged(new, warning):
    assert large_move(Change("part", "x", {"price": "100.00"}, {"price": new})) == warning


def test_an_undo_restores_the_price_with_its_date_and_mark(import_file, administrator):
    before = read_records()
    version = import_file("sku,price,cost\nsw-32x800,5,4\nhgx-b300,6,5\n")
    assert undo(version, administrator).author == administrator
    assert read_records() == before


def test_an_undo_keeps_later_changes_to_other_fields(starter):
    version = edit_part("hgx-b300", None, cost="1")
    edit_part("hgx-b300", None, lead_time_weeks=33)
    undo(version, None)
    part = Part.objects.get(sku="hgx-b300")
    assert (part.cost, part.lead_time_weeks) == (None, 33)


def test_an_undo_never_overwrites_a_later_change(starter):
    version = edit_part("hgx-b300", None, price="1")
    edit_part("hgx-b300", None, price="2")
    with pytest.raises(UndoError, match=r"List price.*hgx-b300"):
        undo(version, None)
    assert Part.objects.get(sku="hgx-b300").price == Decimal(2)


def test_undoing_an_addition_retires_it_and_can_itself_be_undone(import_file):
    version = import_file("sku,kind,name,price,media,capacity_tb\nbig,drive,Big,9,hdd,40\n")
    undone = undo(version, None)
    assert current_catalog().by_sku["big"].retired
    undo(undone, None)
    assert not current_catalog().by_sku["big"].retired


def test_conventions_can_be_undone(import_file, starter):
    undo(import_file("convention,value\nrack_kw,17\n"), None)
    assert current_version().digest == starter.digest


def test_the_starter_cannot_be_undone(starter):
    with pytest.raises(UndoError, match="first version"):
        undo(starter, None)


def test_only_an_administrator_undoes_and_only_once(starter, client, engineer_client, administrator_client):
    version = edit_part("hgx-b300", None, cost="1")
    address = reverse("catalog:undo", args=[version.pk])
    assert client.post(address).url.startswith(reverse("account_login"))
    assert engineer_client.post(address).status_code == 403
    assert administrator_client.get(address).status_code == 405
    assert current_version() == version
    administrator_client.post(address)
    assert "Nothing was undone" in administrator_client.post(address, follow=True).text
    assert current_version().undoes == version
