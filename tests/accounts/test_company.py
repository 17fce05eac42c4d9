from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from upstation.accounts.models import Company

PAGE = "/staff/company/"
DETAILS = {"name": "Racks <b>& Co</b>", "region": "Canada", "validity_days": 14}


def picture(size, kind="JPEG", mode="RGB"):
    data = BytesIO()
    Image.new(mode, size).save(data, kind)
    return data.getvalue()


def upload(client, data):
    return client.post(PAGE, {**DETAILS, "new_logo": SimpleUploadedFile("logo.png", data)})


def test_the_name_reaches_public_pages_as_text(administrator_client, client):
    administrator_client.post(PAGE, DETAILS)
    assert "Racks &lt;b&gt;&amp; Co&lt;/b&gt;" in client.get("/").text


def test_a_logo_is_stored_small_and_kept_until_it_is_removed(administrator_client, client):
    upload(administrator_client, picture((3600, 600)))
    administrator_client.post(PAGE, DETAILS)
    logo = Image.open(BytesIO(client.get("/logo.png").content))
    assert (logo.format, logo.size) == ("PNG", (900, 150))
    administrator_client.post(PAGE, {**DETAILS, "remove_logo": "on"})
    assert client.get("/logo.png").status_code == 404


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "PNG, JPEG or WebP image"),
        (picture((400, 400), "PNG")[:200], "damaged"),
        (picture((6000, 6000), "PNG", "1"), "25 megapixels"),
    ],
    ids=["svg", "cut short", "huge"],
)
def test_a_bad_logo_is_explained(administrator_client, data, message):
    assert message in upload(administrator_client, data).text
    assert not Company.objects.exists()


@pytest.mark.parametrize("link", ["javascript:alert(1)", "ftp://example.com/"])
def test_the_meeting_link_is_a_web_address(administrator_client, link):
    assert "valid URL" in administrator_client.post(PAGE, {**DETAILS, "meeting_url": link}).text


def test_a_16_bit_grey_logo_keeps_its_greys(administrator_client, client):
    data = BytesIO()
    Image.new("I;16", (4, 4), 0x4000).save(data, "PNG")
    upload(administrator_client, data.getvalue())
    assert Image.open(BytesIO(client.get("/logo.png").content)).getpixel((0, 0)) == (0x40, 0x40, 0x40, 255)
