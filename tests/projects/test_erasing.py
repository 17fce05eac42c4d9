from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.http import Http404
from django.urls import reverse

from sizing.documents.pdf import Pdf
from upstation.core.backup.archive import stored_models
from upstation.projects.models import Acceptance, KeptPdf, Project, Proposal, Revision
from upstation.projects.services.creating import duplicate_project
from upstation.projects.services.erasing import delete_project, erase_details
from upstation.projects.services.issuing import issue
from upstation.projects.services.lifecycle import change
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario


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


@pytest.mark.parametrize("extent", ["details", "everything"])
def test_mail_and_replies_are_erased_and_waiting_mail_never_goes(
    erase, extent, send, accept, client, mail_waits, mailoutbox
):
    url = send("private@example.com")
    client.get(url)
    client.post(f"{url}question/", {"name": "private", "text": "private"})
    accept(url)
    erase(extent=extent, sure="on")
    mail_waits()
    assert mailoutbox == []
    tables = stored_models(apps).values()
    assert "private" not in str(
        [list(model._base_manager.values()) for model in tables if model is not Session]
    )
    assert Acceptance.objects.filter(name="Zelda Buyer").exists() == (extent == "details")


def test_the_erasing_page_finds_a_recipient_who_is_another_projects_contact(
    administrator_client, project, send
):
    send("zelda@example.com")
    other = Project.objects.create(contact_email="Zelda@example.com")
    assert list(administrator_client.get(reverse("projects:erase", args=[project.pk])).context["others"]) == [
        other
    ]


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


@pytest.mark.skipif("sqlite" not in settings.DATABASES["default"]["ENGINE"], reason="Reads SQLite's files")
@pytest.mark.parametrize("how", [erase_details, delete_project])
def test_an_erased_address_is_in_no_file_of_the_database(how, transactional_db, project):
    def files():
        database = Path(connection.settings_dict["NAME"])
        return b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))

    change(project, contact_email="zelda@example.com")
    assert b"zelda" in files()
    how(project)
    assert b"zelda" not in files()


@pytest.mark.parametrize("how", [erase_details, delete_project])
def test_a_pdf_that_was_rendering_during_the_erasure_is_not_kept(
    how, project, edit_link, client, monkeypatch
):
    def render(*_):
        how(Project.objects.get(pk=project.pk))
        return Pdf(b"%PDF for Zelda", 1)

    monkeypatch.setattr("upstation.projects.downloads.estimate_pdf", render)
    assert client.get(reverse("projects:file", args=[edit_link.token, "estimate.pdf"])).status_code == 404
    assert not KeptPdf.objects.exists()


def test_nothing_that_began_before_an_erasure_is_stored_after_it(project, scenario, engineer, edit, renders):
    edit({"quote.summary": "For Zelda"})
    scenario.project = project
    erase_details(Project.objects.get(pk=project.pk))
    for late in (
        lambda: save(scenario, {"gpus": 24}, base=scenario.version, author=engineer),
        lambda: change(project, customer="Zelda"),
        lambda: issue(scenario, engineer),
    ):
        with pytest.raises(Http404):
            late()
    assert "Zelda" not in str(
        [*Project.objects.values(), *Revision.objects.values(), *Proposal.objects.values()]
    )
