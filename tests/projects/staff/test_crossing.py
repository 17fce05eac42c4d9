"""Two people act on pages that each opened before the other did anything."""

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from tests.forms import button
from upstation.projects.models import Project, Scenario
from upstation.projects.services.erasing import erase_details
from upstation.projects.services.lifecycle import change
from upstation.projects.services.links import replace_link
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario, make_main, rename_scenario


@pytest.fixture
def about(project):
    return reverse("projects:about", args=[project.pk])


@pytest.fixture
def opened(engineer_client):
    """Finds a button now, and gives a way to press it later."""

    def open_page(address, label, client=engineer_client):
        found = button(client.get(address), label)
        return lambda **typed: found.press(client, typed, follow=True)

    return open_page


@pytest.fixture
def side(scenario, engineer):
    return copy_scenario(scenario, "Side", engineer)


def test_edits_of_different_details_both_hold(opened, about, colleague_client):
    mine, theirs = opened(about, "Save the details"), opened(about, "Save the details", colleague_client)
    theirs(customer="Saved meanwhile")
    mine(name="Pilot")
    assert Project.objects.values_list("name", "customer").get() == ("Pilot", "Saved meanwhile")


def test_the_second_to_save_a_detail_is_told_and_both_are_in_the_history(
    opened, about, engineer_client, colleague_client
):
    mine, theirs = opened(about, "Save the details"), opened(about, "Save the details", colleague_client)
    theirs(customer="Acme")
    told = mine(customer="Apex", contact_name="Buyer", text="Call back")
    assert "Second Engineer changed this to “Acme” first" in told.text
    assert Project.objects.get().customer == "Acme"
    page = button(told, "Save the details").press(engineer_client, follow=True)
    project = Project.objects.get()
    assert (project.customer, project.contact_name, project.notes.get().text) == (
        "Apex",
        "Buyer",
        "Call back",
    )
    assert "Company: Acme → Apex" in strip_tags(page.text)
    assert "Company: none → Acme" in strip_tags(page.text)
    erase_details(project)
    assert "Acme" not in engineer_client.get(about).text


@pytest.mark.parametrize("label", ["Save the note", "Mark as won", "Revoke the edit link"])
def test_no_button_discards_what_is_typed_on_its_page(opened, about, label):
    opened(about, label)(customer="Acme", text="Call back")
    assert (Project.objects.get().customer, Project.objects.get().notes.get().text) == ("Acme", "Call back")


@pytest.mark.parametrize("place", ["inbox", "editor", "about"])
def test_a_second_take_over_leaves_it_with_the_first(
    opened, about, project, colleague, colleague_client, place
):
    change(project, quote_requested_at=project.created_at)
    address, label = {
        "inbox": ("/staff/projects/?show=inbox", f"Take over {project}"),
        "editor": (project.scenario.get_absolute_url(), "Take over"),
        "about": (about, "Take over"),
    }[place]
    mine = opened(address, label)
    opened(address, label, colleague_client)()
    assert "Second Engineer changed “Owner” to Second Engineer first" in mine().text
    assert Project.objects.get().owner == colleague
    opened(about, "Take over")()
    assert Project.objects.get().owner != colleague


def test_a_hand_back_is_recorded(opened, about, engineer):
    opened(about, "Take over")()
    assert Project.objects.get().hand_back is None
    opened(about, "Hand back to the customer")()
    assert Project.objects.get().hand_back.author == engineer


def test_lost_does_not_overwrite_a_won_that_it_never_saw(opened, about, colleague_client):
    mine = opened(about, "Mark as lost")
    opened(about, "Mark as won", colleague_client)()
    assert "to won first" in mine().text
    assert Project.objects.get().status == "won"


def test_revoking_a_link_that_was_replaced_spares_the_new_one(opened, about, project):
    revoke = opened(about, "Revoke the edit link")
    new = replace_link(project, "edit")
    assert "replaced already" in revoke().text
    assert project.links.get(kind="edit", revoked_at=None) == new


def test_restoring_overwrites_no_edit_that_it_never_saw(opened, at, edit, stored):
    edit({"gpus": 32})
    restore = opened(at("history"), "Restore version 1")
    edit({"gpus": 64})
    assert "changed the design meanwhile" in restore().text
    assert stored()["gpus"] == 64


def test_a_scenario_edited_meanwhile_is_not_deleted(opened, at, side, colleague):
    delete = opened(at("scenarios"), "Delete, with its history")
    save(side, {"gpus": 64}, base=1, author=colleague)
    assert "Second Engineer changed Side meanwhile" in delete().text
    assert Scenario.objects.count() == 2


def test_renaming_and_choosing_the_main_design_overwrite_nothing_unseen(
    opened, at, scenario, side, colleague
):
    rename, choose = opened(at("scenarios"), "Rename"), opened(at("scenarios"), "Make this the main design")
    third = copy_scenario(scenario, "Third", colleague)
    make_main(third, colleague, seen=str(scenario.pk))
    rename_scenario(scenario, "Theirs", seen=scenario.name)
    assert "renamed it to “Theirs” first" in rename(name="Mine").text
    assert "to Third first" in choose().text
    assert (Project.objects.get().main, Scenario.objects.first().name) == (third, "Theirs")


def test_the_projects_own_pages_lead_back_to_the_side_scenario(engineer_client, opened, side, about):
    pricing, here = reverse("projects:edit_pricing", args=[side.pk]), f"{about}?scenario={side.pk}"
    assert f'href="{here}"' in engineer_client.get(pricing).text
    pages = [
        engineer_client.get(here),
        opened(here, "Save the details")(customer="Acme"),
        opened(here, "Take over")(),
        opened(reverse("projects:scenarios", args=[side.pk]), "Rename")(name="Renamed"),
    ]
    assert all(f'href="{pricing}"' in page.text for page in pages)
