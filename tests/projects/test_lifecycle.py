from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from upstation.projects.models import KeptPdf, Project, Proposal, Revision
from upstation.projects.services.creating import create_project, duplicate_project
from upstation.projects.services.lifecycle import change
from upstation.projects.services.scenarios import copy_scenario


def left_for(days, **values):
    link = create_project()
    then = timezone.now() - timedelta(days=days)
    Project.objects.filter(pk=link.project.pk).update(updated_at=then, opened_on=then.date(), **values)
    return link


def test_only_anonymous_drafts_that_nobody_returned_to_expire(client, engineer, settings):
    settings.DRAFT_EXPIRY_DAYS = 30
    left_for(32)
    returned_to = left_for(32)
    client.get(returned_to.get_absolute_url())
    kept = [
        returned_to,
        left_for(29),
        left_for(32, owner=engineer),
        left_for(32, quote_requested_at=timezone.now()),
    ]
    report = StringIO()
    call_command("expire_drafts", stdout=report)
    assert report.getvalue() == "Deleted 1 draft left unopened for 30 days.\n"
    assert set(Project.objects.all()) == {link.project for link in kept}
    assert Revision.objects.count() == len(kept)


def test_the_customer_is_told_when_a_draft_expires(client, edit_link, settings):
    settings.DRAFT_EXPIRY_DAYS = 45
    assert "deleted if nobody opens it for 45 days" in client.get(edit_link.get_absolute_url()).text


@pytest.fixture
def erase(administrator_client, project, engineer, edit, issued, client, edit_link):
    details = dict.fromkeys(Project.DETAILS, "private") | {"contact_email": "private@example.com"}
    change(project, **details)
    project.notes.create(author=engineer, text="private")
    edit({"quote.summary": "private"})
    client.get(reverse("projects:file", args=[edit_link.token, "estimate.pdf"]))
    return lambda **form: administrator_client.post(reverse("projects:erase", args=[project.pk]), form)


def test_erasing_details_leaves_only_the_design_and_issued_proposals(
    erase, project, stored, client, edit_link
):
    erase(extent="details", sure="on")
    everything = [*Project.objects.values(), *Revision.objects.values(), stored()]
    assert "private" not in str(everything)
    assert not project.notes.exists()
    assert not KeptPdf.objects.exists()
    assert client.get(edit_link.get_absolute_url()).status_code == 404
    assert (stored()["gpus"], Proposal.objects.count()) == (16, 1)


def test_erasing_everything_takes_the_proposals_too(erase):
    erase(extent="everything", sure="on")
    assert not any(model.objects.exists() for model in (Project, Proposal, Revision, KeptPdf))


def test_nothing_is_erased_without_confirming(erase):
    assert "There is a problem" in erase(extent="everything").text
    assert Project.objects.get().contact_name == "private"


def test_a_duplicate_has_neither_the_companys_name_nor_the_summary(project, engineer, edit):
    change(project, customer="Quuxlabs")
    edit({"quote.summary": "For Quuxlabs", "quote.discount_pct": "5"})
    copy = duplicate_project(project, engineer)
    assert copy.name == ""
    assert copy.scenario.commercials == {"quote.discount_pct": "5"}


def test_the_erasing_page_shows_what_would_stay(administrator_client, project, engineer, edit):
    for terms in ("Deliver to", "Deliver to 1 Quux Road", "Net 30"):
        edit({"quote.terms": terms})
    copy_scenario(project.scenario, "For Zelda", engineer)
    copy = duplicate_project(project, engineer)
    page = administrator_client.get(reverse("projects:erase", args=[project.pk]))
    assert page.context["kept"] == [
        ("History", "Copied from First design"),
        ("Scenario", "First design"),
        ("Scenario", "For Zelda"),
        ("Terms", "Deliver to 1 Quux Road"),
        ("Terms", "Net 30"),
    ]
    assert reverse("projects:erase", args=[copy.pk]) in page.text
