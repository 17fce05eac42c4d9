from datetime import timedelta
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook

from upstation.projects.models import Project
from upstation.projects.services.lifecycle import change
from upstation.projects.services.scenarios import copy_scenario

TODAY = timezone.localdate()


@pytest.fixture
def listing(engineer_client):
    return lambda **query: engineer_client.get(reverse("projects:list"), query)


@pytest.fixture
def few(engineer, colleague):
    make = Project.objects.create
    make(name="Draft", customer="Ångström Labs", total_cents=100_50)
    make(name="Asked", contact_email="buyer@example.com", quote_requested_at=timezone.now())
    make(name="Issued", owner=engineer, status="issued", valid_until=TODAY, total_cents=200_00)
    make(name="Lapsed", owner=colleague, status="issued", valid_until=TODAY - timedelta(days=1))
    make(name="Won", owner=engineer, status="won", valid_until=TODAY - timedelta(days=1), total_cents=400_00)
    make(name="Shelved", archived=True, total_cents=800_00)


def names(response):
    return {project.name for project in response.context["page"]}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, {"Draft", "Asked", "Issued", "Lapsed", "Won"}),
        ({"show": "inbox"}, {"Asked"}),
        ({"show": "archived"}, {"Shelved"}),
        ({"show": "expiring"}, {"Issued"}),
        ({"status": "issued"}, {"Issued"}),
        ({"status": "expired"}, {"Lapsed"}),
        ({"status": "won"}, {"Won"}),
        ({"owner": "none"}, {"Draft", "Asked"}),
        ({"q": "labs ångström"}, {"Draft"}),
        ({"q": "BUYER@"}, {"Asked"}),
        ({"q": "%"}, set()),
    ],
)
def test_filters(listing, few, query, expected):
    assert names(listing(**query)) == expected


def test_a_project_is_found_by_its_number(listing, few):
    assert names(listing(q=Project.objects.get(name="Won").number)) == {"Won"}


def test_totals_cover_what_the_filters_leave(listing, few, engineer):
    assert str(listing().context["value"]) == "700.50"
    assert str(listing(owner=engineer.pk).context["value"]) == "600.00"


def test_the_pipeline_is_totalled_by_status(listing, few):
    Project.objects.filter(name="Lapsed").update(total_cents=50_00)
    assert [(each.standing, each.count, str(each.value)) for each in listing().context["stages"]] == [
        ("draft", 2, "100.50"),
        ("issued", 1, "200.00"),
        ("expired", 1, "50.00"),
        ("won", 1, "400.00"),
        ("lost", 0, "0.00"),
    ]


def test_what_expires_within_a_week_is_listed_soonest_first(listing, db):
    for days in (8, 7, 0, 1, -1):
        Project.objects.create(status="issued", valid_until=TODAY + timedelta(days=days))
    page = listing(show="expiring")
    assert [each.expiring for each in page.context["page"]] == ["today", "tomorrow", "in 7 days"]
    assert page.context["expiring"] == 3


def test_the_spreadsheet_has_the_filtered_list_and_text_stays_text(engineer_client, engineer, few):
    Project.objects.filter(name="Won").update(customer="=1+1", contact_name="{=A1}")
    sent = engineer_client.get(reverse("projects:export"), {"owner": engineer.pk}).getvalue()
    book = load_workbook(BytesIO(sent), data_only=True)
    headings, *rows = book["Projects"].values
    won, issued = (dict(zip(headings, row, strict=True)) for row in rows)
    assert (won["Company"], won["Contact"], won["Status"], won["Value (USD)"]) == (
        "=1+1",
        "{=A1}",
        "Won",
        400,
    )
    assert issued["Valid until"].date() == TODAY
    assert list(book["By status"].values)[-3:] == [("Won", 1, 400), ("Lost", 0, 0), ("All", 2, 600)]


def test_too_many_projects_for_a_spreadsheet_are_refused(engineer_client, few, monkeypatch):
    monkeypatch.setattr("upstation.projects.staff.pipeline.MAX_EXPORTED", 4)
    assert "holds up to 4" in engineer_client.get(reverse("projects:export")).text


def test_a_bad_filter_is_named_and_a_bad_page_is_forgiven(listing, few):
    assert "Status: Select a valid choice" in listing(status="nonsense").text
    assert len(names(listing(page="9" * 30))) == 5


def test_the_number_of_queries_does_not_grow_with_the_list(listing, engineer, project):
    with CaptureQueriesContext(connection) as one:
        listing()
    queries_for_one = len(one)
    Project.objects.bulk_create(Project(owner=engineer, total_cents=1) for _ in range(300))
    with CaptureQueriesContext(connection) as many:
        page = listing(page=2).context["page"]
    assert (len(page), page.paginator.count, len(many)) == (25, 301, queries_for_one)


def act(client, project, action, **form):
    return client.post(reverse("projects:act", args=[project.pk]), {"action": action, **form})


def test_archive_and_restore(listing, engineer_client, project):
    change(project, name="Pilot")
    act(engineer_client, project, "archive")
    assert (names(listing()), names(listing(show="archived"))) == (set(), {"Pilot"})
    act(engineer_client, project, "restore")
    assert names(listing()) == {"Pilot"}


def test_a_duplicate_has_the_scenarios_and_nothing_of_the_customer(
    engineer_client, engineer, project, issued
):
    copy_scenario(project.scenario, "B300", engineer)
    change(project, name="Pilot", contact_email="buyer@example.com")
    act(engineer_client, project, "duplicate")
    copy = Project.objects.exclude(pk=project.pk).get()
    assert (copy.name, copy.status, copy.contact_email, copy.owner) == (
        "",
        "draft",
        "",
        engineer,
    )
    assert [scenario.name for scenario in copy.scenarios.all()] == ["First design", "B300"]
    assert copy.scenario.answers == project.scenario.answers
    assert not copy.proposals.exists()


def test_an_action_returns_only_to_this_site(engineer_client, project):
    assert act(engineer_client, project, "archive", next="/staff/projects/?page=2").url.endswith("?page=2")
    assert act(engineer_client, project, "restore", next="//example.com/").url.startswith("/staff/")


def test_statuses(engineer_client, project, issued):
    for action, status in [("won", "won"), ("reopen", "issued"), ("lost", "lost")]:
        act(engineer_client, project, action)
        assert Project.objects.get().standing == status


def test_taking_over_from_the_inbox_opens_the_project(engineer_client, project):
    fields = {"action": "take-over", "next": "/staff/projects/?show=inbox"}
    response = engineer_client.post(f"/staff/projects/{project.pk}/act/", fields)
    assert response.url == project.scenario.get_absolute_url()
