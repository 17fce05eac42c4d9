"""A site that began with an older starter catalog, whose parts had no maker."""

import pytest

from sizing.engine.catalog.snapshot import Catalog
from sizing.starter import starter_catalog
from tests.catalog.edits import edit_part
from upstation.catalog.changes import read_records
from upstation.catalog.history import undo
from upstation.catalog.models import Part
from upstation.catalog.sheets.export import export_csv
from upstation.catalog.versions import catalog_of, current_catalog, load_starter

NEW_FIELDS = ("manufacturer", "part_number")


@pytest.fixture
def starter(db, monkeypatch):
    older = starter_catalog().model_dump(exclude={"parts": {"__all__": set(NEW_FIELDS)}})
    older["parts"] = [part for part in older["parts"] if part["sku"] != "cx8-800"]
    with monkeypatch.context() as patch:
        patch.setattr("upstation.catalog.starter.starter_catalog", lambda: Catalog.model_validate(older))
        version = load_starter()
    parts = list(Part.objects.all())
    for part in parts:
        part.spec = {name: value for name, value in part.spec.items() if name not in NEW_FIELDS}
    Part.objects.bulk_update(parts, ["spec"])
    return version


def maker_of(sku):
    part = current_catalog().by_sku[sku]
    return part.manufacturer, part.part_number


def test_new_fields_arrive_once_and_leave_prices_and_older_versions_alone(starter):
    edited = edit_part("cx7-400", None, price="1.00", cost="0.50", power_w=26)
    version = load_starter()
    assert maker_of("cx7-400") == ("NVIDIA", "MCX75310AAS-NEAT")
    record = read_records()["part"]["cx7-400"]
    assert (record["price"], record["cost"], record["power_w"]) == ("1.00", "0.50", 26)
    assert catalog_of(edited.pk).by_sku["cx7-400"].manufacturer is None
    assert load_starter() == version


def test_they_can_be_undone_for_good_without_retiring_the_new_parts(starter):
    undone = undo(load_starter(), None)
    assert load_starter() == undone
    assert maker_of("cx7-400") == (None, None)
    assert not current_catalog().by_sku["cx8-800"].retired


def test_a_field_that_the_site_has_set_or_cleared_is_its_own(starter):
    edit_part("cx7-400", None, part_number="OURS-1")
    edit_part("bf3-2x200", None, part_number="OURS-2")
    edit_part("bf3-2x200", None, part_number=None)
    load_starter()
    assert [maker_of("cx7-400"), maker_of("bf3-2x200")] == [("NVIDIA", "OURS-1"), ("NVIDIA", None)]


def test_a_part_that_the_site_added_or_renamed_is_given_no_maker(import_file):
    edit_part("sw-32x400", None, name="Another maker's switch")
    import_file("sku,kind,name,price,ports,port_gbps,power_w\ncx8-800,nic,Our own card,9,1,800,70")
    load_starter()
    assert maker_of("sw-32x400") == maker_of("cx8-800") == (None, None)


def test_a_row_from_before_a_field_existed_matches_its_own_export(plan_of):
    assert plan_of(export_csv(read_records())).changes == []
