from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse
from django.utils import timezone

from upstation.projects.models import Project, Revision
from upstation.projects.services.creating import create_project, duplicate_project
from upstation.projects.services.erasing import erase_details
from upstation.projects.services.expiry import expire_drafts
from upstation.projects.services.lifecycle import change


def leave(project, days):
    then = timezone.now() - timedelta(days=days)
    Project.objects.filter(pk=project.pk).update(updated_at=then, opened_on=then.date())


def test_only_drafts_that_nobody_returned_to_expire(client, db, settings):
    settings.DRAFT_EXPIRY_DAYS = 30
    abandoned, returned_to, recent = create_project(), create_project(), create_project()
    for link, days in (abandoned, 32), (returned_to, 32), (recent, 29):
        leave(link.project, days)
    client.get(returned_to.get_absolute_url())
    report = StringIO()
    call_command("expire_drafts", stdout=report)
    assert report.getvalue() == "Deleted 1 draft left unopened for 30 days.\n"
    assert set(Project.objects.all()) == {returned_to.project, recent.project}
    assert Revision.objects.count() == 2


@pytest.mark.parametrize(
    "actions", [["won", "hand-back"], ["take-over", "hand-back"], ["archive"], ["revoke-view"]], ids=" ".join
)
def test_a_draft_that_staff_acted_on_never_expires(actions, project, engineer_client, client, edit_link):
    for action in actions:
        engineer_client.post(reverse("projects:act", args=[project.pk]), {"action": action})
    assert "deleted if nobody opens it" not in client.get(edit_link.get_absolute_url()).text
    leave(project, 400)
    assert expire_drafts() == 0


def test_nor_does_one_that_staff_priced_or_made_or_that_asked_for_a_quote(project, post_live, engineer):
    post_live({"quote.discount_pct": "5"}, "pricing")
    made, copy = create_project(owner=engineer).project, duplicate_project(project, engineer)
    asked, erased = create_project().project, create_project().project
    change(asked, quote_requested_at=timezone.now())
    erase_details(erased)
    for each in project, made, copy, asked, erased:
        change(each, owner=None)
        leave(each, 400)
    assert expire_drafts() == 0


def test_the_customer_is_told_when_a_draft_expires(client, edit_link, settings):
    settings.DRAFT_EXPIRY_DAYS = 45
    assert "deleted if nobody opens it for 45 days" in client.get(edit_link.get_absolute_url()).text


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_finds_what_staff_touched_in_the_first_release(engineer):
    untouched, won, archived, noted, priced, handed_back, erased = (
        create_project().project for _ in range(7)
    )
    Project.objects.filter(pk=won.pk).update(status="won")
    Project.objects.filter(pk=archived.pk).update(archived=True)
    Project.objects.filter(pk=handed_back.pk).update(updated_at=timezone.now() + timedelta(minutes=1))
    noted.notes.create(author=engineer, text="Call them")
    priced.scenario.revisions.update(author=engineer)
    erased.links.all().delete()
    MigrationExecutor(connection).migrate([("projects", "0003_changes")])
    call_command("migrate", verbosity=0)
    assert list(Project.objects.filter(kept=False)) == [untouched]
    assert list(Project.objects.exclude(erased_at=None)) == [erased]
