from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import connection
from django.urls import reverse

from upstation.projects.models import Project
from upstation.projects.services.erasing import delete_project, erase_details
from upstation.projects.services.lifecycle import change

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
    assert "<b>1,200 projects</b>, $1,200 in all" in followed.text
    assert "hx-get" not in followed.text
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


@pytest.mark.parametrize("text", ["{} revision 2", "Re: {}, revision 2", "proposal-{}-r2.pdf", "{}"])
def test_a_number_is_found_as_a_proposal_prints_it(engineer_client, project, text):
    change(project, name="Wanted")
    Project.objects.create(name="Revision 2")
    assert found(engineer_client, text.format(project.number)) == {"Wanted"}


def test_a_name_is_found_without_its_space(engineer_client):
    for name in ("Llama 70B pilot", "Llama 8B pilot", "llama70b"):
        Project.objects.create(name=name)
    assert found(engineer_client, "llama70b") == {"Llama 70B pilot", "llama70b"}


@pytest.mark.parametrize("erase", [erase_details, delete_project])
def test_what_was_erased_is_not_found(engineer_client, project, erase):
    change(project, name="qzx")
    erase(project)
    assert found(engineer_client, "qzx") == set()


def test_the_first_releases_index_is_dropped(project):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL had a plain index, which no write depends on")
    with connection.cursor() as cursor:
        cursor.execute("CREATE VIRTUAL TABLE project_search USING fts5(search_text)")
        for event in ("insert", "update", "delete"):
            body = "BEGIN INSERT INTO project_search VALUES ('x'); END"
            cursor.execute(f"CREATE TRIGGER project_search_{event} AFTER {event} ON projects_project {body}")
        migration = import_module("upstation.projects.migrations.0002_no_search_index")
        migration.drop_index(None, SimpleNamespace(connection=connection, execute=cursor.execute))
        assert not cursor.execute(
            "SELECT name FROM sqlite_master WHERE name LIKE 'project_search%'"
        ).fetchall()
    change(project, name="Still saved")
