"""Pinned parts, owned servers and other equipment, in the editor."""

import re

import pytest
from playwright.sync_api import expect

from sizing.engine.request.overrides import PIN_NAMES
from tests.documents.sections.samples import words
from tests.projects.editor.screens import field, saved
from upstation.projects.answers.overrides import DESCRIBED


def row(client, at, pin, sku):
    html = client.get(at("pin_choices", pin)).text
    return words(re.search(rf'<tr id="pin-{pin}-{sku}">.*?</tr>', html, re.DOTALL)[0])


def results(reply):
    return words("".join(reply["regions"]))


@pytest.mark.parametrize(
    ("pin", "sku"),
    list(
        zip(
            PIN_NAMES,
            ["oam-mi325x", "qm9700", "sn5400", "nvme-large", "nvme-15.36", "pdu-400v-3ph-63a"],
            strict=True,
        )
    ),
)
def test_a_choice_gives_the_total_that_its_row_showed(pin, sku, engineer_client, at, post_live, stored):
    total = re.search(r"\$[\d,]+", row(engineer_client, at, pin, sku))[0]
    assert f"Total, tax excluded {total}" in results(post_live({f"pin:{pin}": sku}))
    assert stored()[f"pins.{pin}"] == sku
    assert "In use" in row(engineer_client, at, pin, sku)
    post_live({f"pin:{pin}": ""})
    assert f"pins.{pin}" not in stored()


def test_a_choice_that_cannot_work_says_why_and_has_no_price(engineer_client, at):
    said = row(engineer_client, at, "frontend_switch", "qm9700")
    assert "the front-end is Ethernet" in said
    assert "$" not in said


def test_a_part_or_a_pin_that_does_not_exist_is_refused(engineer_client, at, post_live, stored):
    before = stored()
    assert post_live({"pin:pdu": "hgx-h200", "pin:rack": "rack-42u"})["errors"].keys() == {
        "pin:pdu",
        "pin:rack",
    }
    assert stored() == before
    assert engineer_client.get(at("pin_choices", "rack")).status_code == 404


def test_owned_servers_leave_the_bill_and_come_back(post_live):
    owned = results(post_live({"owned.0.server": "hgx-h200", "owned.0.count": "2"}))
    assert "No GPU server needs to be bought" in owned
    assert "$323,685.00" not in owned
    assert "$323,685.00" in results(post_live({"owned.0.server": ""}))


def test_described_equipment_is_billed_once_it_is_complete(post_live):
    post_live({"equipment.0.sku": DESCRIBED})
    assert "The last complete design" in results(post_live({"equipment.0.name": "Firewall"}))
    described = {"height_ru": "1U", "kw": "400 W", "count": "2", "unit_price": "$12k"}
    reply = post_live({f"equipment.0.{name}": value for name, value in described.items()})
    assert re.search(r"Firewall .* 2 \$12,000\.00 \$24,000\.00", results(reply))


def test_an_engineer_pins_a_switch_and_enters_what_the_customer_has(open_editor, stored):
    page = open_editor()
    page.locator("#pins > summary").click()
    page.locator("#pins-fabric_switch > summary").click()
    page.locator("#pin-fabric_switch-qm9700").get_by_role("button").click()
    expect(page.locator("#brief")).to_contain_text("over InfiniBand")
    expect(page.locator("#pin-fabric_switch-qm9700")).to_contain_text("In use")
    expect(field(page, "pins.fabric_switch")).to_have_value("qm9700")

    page.locator("#section-owned > summary").click()
    field(page, "owned.0.server").select_option("hgx-h200")
    field(page, "owned.0.count").fill("2")
    expect(page.locator("#brief")).to_contain_text("yours already")
    page.locator("#section-equipment > summary").click()
    field(page, "equipment.0.sku").select_option("cpu-1u")
    field(page, "equipment.0.count").fill("3")
    expect(page.locator("#live-bill")).to_contain_text("$156,000.00")
    saved(page)
    assert (stored()["owned.0.count"], stored()["equipment.0.count"]) == (2, 3)
