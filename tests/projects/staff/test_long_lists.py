import pytest
from django.db import connection
from django.urls import reverse

from upstation.projects import search_index
from upstation.projects.models import Project
from upstation.projects.services.lifecycle import change, delete_project, erase_details

LIST = reverse("projects:list")


@pytest.fixture
def many(db):
    made = (Project(name=f"Site {n}", search_text=f"site {n}", total_cents=100) for n in range(1200))
    Project.objects.bulk_create(made)


def found(client, text, **more):
    return {project.name for project in client.get(LIST, {"q": text, **more}).context["page"]}


def test_the_totals_of_a_long_list_follow_the_page(engineer_client, many):
    assert "More than 1,000 projects" in engineer_client.get(LIST).text
    followed = engineer_client.get(LIST, {"totals": ""}, headers={"HX-Request": "true"})
    assert followed.text == "<b>1,200 projects</b>, $1,200 in all"
    assert "Page 1 of 48" in engineer_client.get(LIST, {"totals": ""}).text


@pytest.mark.parametrize(("asked", "shown", "has_next"), [(40, 40, True), (47, 47, True), (99, 48, False)])
def test_paging_runs_past_what_was_counted(engineer_client, many, asked, shown, has_next):
    page = engineer_client.get(LIST, {"page": asked}).context["page"]
    assert (page.number, len(page), page.has_next()) == (shown, 25, has_next)


def test_a_common_word_and_a_rare_one(engineer_client, many):
    assert "More than 100 projects" in engineer_client.get(LIST, {"q": "site"}).text
    assert found(engineer_client, "site 1199") == {"Site 1199"}
    assert found(engineer_client, "site 1199", status="won") == set()


@pytest.mark.parametrize(
    "text", ["gacor", "大学", "京大学", '"the', "d\" o'", "NEAR(", "a*b", "STRASSE", "😀😀😀"]
)
def test_any_part_of_any_word_is_found(engineer_client, text):
    name = 'Megacorp 東京大学 "the third" o\'near( a*b Straße 😀😀😀'
    Project.objects.create(name=name)
    Project.objects.create(name="gac cor aco")
    assert found(engineer_client, text) == {name}


def test_a_search_follows_a_new_name(engineer_client, project):
    change(project, name="Before")
    change(project, name="Afterwards")
    assert (found(engineer_client, "before"), found(engineer_client, "afterw")) == (set(), {"Afterwards"})


def stored_index():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT indexdef FROM pg_indexes WHERE indexname = 'project_search'")
            return cursor.fetchone()[0]
        return b"".join(
            block for (block,) in cursor.execute("SELECT block FROM project_search_data").fetchall()
        )


def test_an_index_that_a_migration_broke_is_put_back(project):
    with connection.cursor() as cursor:
        on_sqlite = connection.vendor == "sqlite"
        cursor.execute("DROP TRIGGER project_search_update" if on_sqlite else "DROP INDEX project_search")
    change(project, name="Zebra")
    assert search_index.candidates(["zebra"], 10) is None
    connection.check_constraints()
    search_index.install()
    if on_sqlite:
        assert search_index.candidates(["zebra"], 10) == [project.pk]
    else:
        assert "gin_trgm_ops" in stored_index()


@pytest.mark.parametrize("erase", [erase_details, delete_project])
def test_erasing_leaves_no_letters_in_sqlites_index(engineer_client, project, erase):
    change(project, name="qzx")
    search_index.forget_removed()
    on_sqlite = connection.vendor == "sqlite"
    assert not on_sqlite or b"qzx" in stored_index()
    erase(project)
    assert found(engineer_client, "qzx") == set()
    assert not on_sqlite or b"qzx" not in stored_index()
