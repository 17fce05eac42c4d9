import pytest
from django.urls import reverse

from sizing.engine.catalog.snapshot import Catalog
from tests.catalog.edits import edit_part
from upstation.catalog.changes import read_records
from upstation.catalog.plausibility import standing_faults
from upstation.catalog.versions import catalog_of


def test_the_starter_catalog_has_no_faults(starter):
    assert standing_faults(read_records()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sku,provisioned_kw\nhgx-b300,14300", "14,300 kW is too much for 8 U. If that is watts, give 14.3"),
        ("sku,provisioned_kw,typical_kw\nhgx-b300,1.4,1.1", "1.4 kW is less than the 8.8 kW that its GPUs"),
        ("sku,provisioned_kw,typical_kw\nmgmt-1u,1,2", "“Typical power (kW)”, 2, can't be above “Power to"),
        ("sku,visible_memory_gib\nb300,2680", "Software can't see 2,680 GiB of 288 GB"),
        ("sku,nvme_count\nhgx-b300,99", "“NVMe drives fitted”, 99, can't be above"),
        ("sku,usable_kw\n208v-1ph-30a,4992", "30 A at 208 V carries 6.2 kW at most"),
        (
            "convention,value\nroom_air_kw,35",
            "“Cooling: room air”, 35, can't be above “Cooling: dense air”, 30",
        ),
        ("convention,value\nrear_door_kw,35", "“Cooling: air's limit”, 40, can't be above"),
    ],
)
def test_the_impossible_is_refused(plan_of, text, cause):
    assert [problem.cause[: len(cause)] for problem in plan_of(text).problems] == [cause]


@pytest.mark.parametrize(
    "text",
    ["sku,tdp_w\nb300,1.1", "sku,visible_memory_gib\nb300,26.8", "sku,capacity_tb\nnvme-3.84,3840"],
)
def test_the_unlikely_is_queried(plan_of, text):
    plan = plan_of(text)
    assert (plan.problems, len(plan.doubts)) == ([], 1)


def test_limits_that_move_together_are_judged_together(plan_of):
    assert plan_of("convention,value\ncontained_air_kw,90\nrear_door_kw,120").is_sound


def test_an_old_fault_is_shown_but_stops_nothing(import_file, engineer_client, client):
    version = edit_part("hgx-b300", None, provisioned_kw=14300)
    assert catalog_of(version.pk) == Catalog.model_validate_json(client.get("/catalog.json").content)
    import_file("sku,price\nhgx-b300,5")
    assert "14,300 kW is too much" in engineer_client.get(reverse("catalog:manage")).text
