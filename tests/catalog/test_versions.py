from decimal import Decimal

import pytest
from django.db import connection

from sizing.starter import starter_catalog
from tests.catalog.edits import edit_part
from upstation.catalog import changes, versions
from upstation.catalog.changes import StaleError, read_records, save
from upstation.catalog.editing import revise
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


def test_one_changed_price_among_thousands_of_parts_stores_only_that_part(import_file):
    rows = "".join(f"\nd{n},drive,Drive {n},9,hdd,4" for n in range(5000))
    whole = import_file("sku,kind,name,price,media,capacity_tb" + rows)
    version = edit_part("d2500", None, price="10")
    assert len(version.snapshot) < 1000
    assert [catalog_of(each.pk).by_sku["d2500"].price for each in (whole, version)] == [9, 10]


def test_every_version_reads_back_as_the_catalog_that_was_saved(import_file):
    saved = [
        edit_part("hgx-b300", None, price="1.00", notes='"changed": é'),
        import_file("sku,kind,name,price,media,capacity_tb\nbig,drive,Big,9,hdd,40"),
        import_file("convention,value\nrack_kw,17"),
        edit_part("big", None, cost="5"),
        import_file("slug,retired\nllama-3.1-8b,yes"),
        edit_part("hgx-b300", None, price="2.00"),
    ]
    # A difference can't say that a part has gone, as it may in a later release's migration.
    Part.objects.filter(sku="big").delete()
    saved += [edit_part("rack-42u", None, price="3.00"), edit_part("rack-42u", None, price="4.00")]
    versions.catalog_by_digest.cache_clear()
    for version in saved:
        assert changes.digest_of(catalog_of(version.pk).model_dump_json()) == version.digest


@pytest.mark.django_db(transaction=True)
def test_a_version_is_worked_out_before_the_write_lock_is_taken(starter, monkeypatch):
    locked = {}

    def watch(name):
        work = getattr(changes, name)

        def watched(*args):
            locked[name] = locked.get(name) or connection.in_atomic_block
            return work(*args)

        monkeypatch.setattr(changes, name, watched)

    slow = "read_records", "catalog_after", "stored_form", "_upsert"
    for name in slow:
        watch(name)
    edit_part("hgx-b300", None, price="1.00")
    assert locked == dict.fromkeys(slow, False)


@pytest.mark.parametrize("other", ["rack-42u", "hgx-b300"])
def test_a_version_saved_while_another_is_worked_out_is_kept(starter, monkeypatch, other):
    write = changes._write

    def overtaken(*args):
        monkeypatch.undo()
        edit_part(other, None, price="7.00")
        return write(*args)

    change = revise("gpu_server", "hgx-b300", read_records()["part"]["hgx-b300"], {"price": "1.00"})
    monkeypatch.setattr(changes, "_write", overtaken)
    if other == "hgx-b300":
        with pytest.raises(StaleError):
            save([change], None, "Late")
    else:
        assert catalog_of(save([change], None, "Late").pk).by_sku["hgx-b300"].price == 1
    assert current_catalog().by_sku[other].price == 7
