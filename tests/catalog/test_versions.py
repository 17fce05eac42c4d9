from decimal import Decimal

import pytest

from sizing.starter import starter_catalog
from tests.catalog.edits import edit_part
from upstation.catalog import versions
from upstation.catalog.models import CatalogVersion, Part
from upstation.catalog.versions import catalog_of, costs, current_catalog, load_starter, retired_since


def test_an_empty_database_gets_the_starter_catalog(db):
    stored, shipped = current_catalog(), starter_catalog()
    assert [(p.sku, p.price) for p in stored.parts] == [(p.sku, p.price) for p in shipped.parts]
    assert (stored.ai_models, stored.sizing) == (shipped.ai_models, shipped.sizing)
    assert stored.planning_prices


def test_loading_again_keeps_edits_and_retirements(starter):
    edit_part("hgx-b300", None, price="1.00")
    last = edit_part("sw-32x800", None, retired=True)
    assert load_starter() == last
    assert current_catalog().by_sku["hgx-b300"].price == 1
    assert current_catalog().by_sku["sw-32x800"].retired


def test_loading_again_adds_a_part_that_is_new_in_the_release(starter):
    Part.objects.filter(sku="rack-42u").delete()
    assert [change[1] for change in load_starter().changes] == ["rack-42u"]


def test_a_version_keeps_its_prices_and_cannot_be_saved_again(starter, administrator):
    first = edit_part("hgx-b300", administrator, price="100.00")
    edit_part("hgx-b300", administrator, price="200.00")
    assert catalog_of(first.pk).by_sku["hgx-b300"].price == 100
    assert first.author == administrator
    with pytest.raises(TypeError):
        first.save()


def test_a_reused_id_is_not_served_from_the_cache(starter):
    first = edit_part("hgx-b300", None, price="100.00")
    assert catalog_of(first.pk).by_sku["hgx-b300"].price == 100
    second = edit_part("hgx-b300", None, price="200.00")
    CatalogVersion.objects.filter(pk=first.pk).update(snapshot=second.snapshot, digest=second.digest)
    assert catalog_of(first.pk).by_sku["hgx-b300"].price == 200


def test_a_catalog_is_parsed_once(starter, django_assert_num_queries):
    parsed = current_catalog()
    with django_assert_num_queries(1):
        assert versions.current_catalog() is parsed


def test_costs_stay_out_of_the_snapshot(starter):
    version = edit_part("hgx-b300", None, cost="432109.87")
    assert costs() == {"hgx-b300": Decimal("432109.87")}
    assert version.digest == starter.digest


def test_retired_since_names_only_later_retirements(starter):
    earlier = edit_part("sw-32x800", None, retired=True)
    edit_part("sw-32x400", None, retired=True)
    assert retired_since(starter.pk) == {"sw-32x800", "sw-32x400"}
    assert retired_since(earlier.pk) == {"sw-32x400"}
