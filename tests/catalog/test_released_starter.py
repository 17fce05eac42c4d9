"""A site that began with the released starter catalog, in which the B200 was not for sale."""

import pytest

from sizing.engine.catalog.snapshot import Catalog
from sizing.starter import starter_catalog
from tests.catalog.edits import edit_part
from tests.engine.cluster.designs import quickly
from tests.promises import released
from upstation.catalog.versions import current_catalog, load_starter


@pytest.fixture(autouse=True)
def starter(db, monkeypatch):
    then = Catalog.model_validate_json(released.served("catalog.json"))
    assert not then.gpus["b200"].for_sale
    with monkeypatch.context() as patch:
        patch.setattr("upstation.catalog.starter.starter_catalog", lambda: then)
        return load_starter()


def test_the_new_hardware_goes_on_sale_and_builds_as_on_a_new_site():
    load_starter()
    on_request = [sku for sku, each in starter_catalog().servers.items() if each.server.only_when_pinned]
    for sku in {*on_request, "hgx-h200"} - {"pcie-rtx-5090"}:  # that site had retired it
        for options in {}, {"fabric": "infiniband"}, {"planes": 2}:
            asked = {"nodes": 36, "pins": {"server": sku}, "options": options, "site": {"voltage": 400}}
            ours, new = quickly(catalog=current_catalog(), **asked), quickly(**asked)
            assert ours.buildable, (sku, options, ours.findings[0].message)
            assert all(group.checked for group in ours.inventory.links)
            assert (ours.networks, ours.racks.count) == (new.networks, new.racks.count)


def test_an_edit_to_another_field_is_kept_and_does_not_keep_it_off_sale():
    edit_part("b200", None, tdp_w=999)
    load_starter()
    assert current_catalog().platforms["b200"][0].gpu.tdp_w == 999


@pytest.mark.parametrize("edits", [[{"for_sale": True}, {"for_sale": False}], [{"retired": True}]])
def test_a_gpu_that_the_site_took_off_sale_stays_off(edits):
    for fields in edits:
        edit_part("b200", None, **fields)
    load_starter()
    assert "b200" not in current_catalog().platforms


def test_taken_off_sale_after_the_upgrade_it_stays_off_at_the_next_start():
    load_starter()
    edit_part("b200", None, for_sale=False)
    load_starter()
    assert "b200" not in current_catalog().platforms
