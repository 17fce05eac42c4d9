import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.catalog.edits import edit_part
from upstation.catalog.models import Part, Upload
from upstation.catalog.versions import current_version


def price():
    return Part.objects.get(sku="hgx-b300").price


def test_a_preview_saves_nothing_and_a_double_click_applies_once(upload, administrator_client, starter):
    address = upload("sku,price\nhgx-b300,100\n")
    preview = administrator_client.get(address)
    assert "Price down 100%" in preview.text
    assert current_version() == starter
    for _ in range(2):
        administrator_client.post(address, {"plan": preview.context["plan"].fingerprint})
    assert (price(), current_version().pk, Upload.objects.count()) == (100, starter.pk + 1, 0)


def test_a_preview_that_has_gone_stale_is_shown_again(upload, administrator_client):
    address = upload("sku,price\nhgx-b300,100\n")
    fingerprint = administrator_client.get(address).context["plan"].fingerprint
    edit_part("hgx-b300", None, price="7")
    assert "has changed since" in administrator_client.post(address, {"plan": fingerprint}, follow=True).text
    assert price() == 7


def test_one_bad_row_stops_the_whole_file(upload, administrator_client, starter):
    address = upload("sku,price\nhgx-b300,100\nrack-42u,<b>call</b>\n")
    preview = administrator_client.get(address)
    assert "Row 3, column price" in preview.text
    assert "&lt;b&gt;call" in preview.text
    administrator_client.post(address, {"plan": preview.context["plan"].fingerprint})
    assert current_version() == starter


def test_a_file_that_is_no_table_says_so(upload, administrator_client):
    assert "No header row was found" in administrator_client.get(upload("hello")).text


def test_a_file_over_ten_megabytes_is_not_kept(administrator_client):
    file = SimpleUploadedFile("big.csv", b"x" * (10 * 2**20 + 1))
    assert "larger than 10 MB" in administrator_client.post(reverse("catalog:import"), {"file": file}).text
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("name", "engineer_gets"), [("manage", 200), ("history", 200), ("export", 200), ("import", 403)]
)
def test_who_may_open_what(client, engineer_client, administrator_client, name, engineer_gets):
    statuses = [
        each.get(reverse(f"catalog:{name}")).status_code
        for each in (client, engineer_client, administrator_client)
    ]
    assert statuses == [302, engineer_gets, 200]


def test_an_unknown_export_is_refused(engineer_client):
    assert engineer_client.get(reverse("catalog:export"), {"only": "secrets"}).status_code == 400


def test_an_unlikely_figure_is_applied_only_with_its_tick(upload, administrator_client, starter):
    address = upload("sku,tdp_w\nb300,1.1\n")
    sent = {"plan": administrator_client.get(address).context["plan"].fingerprint}
    assert "may be in another unit" in administrator_client.post(address, sent, follow=True).text
    assert current_version() == starter
    administrator_client.post(address, sent | {"confirmed": "on"})
    assert current_version() != starter
