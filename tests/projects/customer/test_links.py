from django.urls import reverse

from upstation.projects.access import by_link
from upstation.projects.models import Link


def share(client, link, action):
    return client.post(reverse("projects:share", args=[link.token]), {"action": action}, follow=True)


def opens(client, link):
    return client.get(link.get_absolute_url()).status_code == 200


def test_a_revoked_read_only_link_stays_dead_when_a_new_one_is_made(client, edit_link, view_link, project):
    share(client, edit_link, "revoke-view")
    assert not opens(client, view_link)
    share(client, edit_link, "create-view")
    assert opens(client, project.links.get(kind=Link.Kind.VIEW, revoked_at=None))
    assert not opens(client, view_link)


def test_replacing_the_edit_link_shows_the_new_one(client, edit_link, view_link, project):
    page = share(client, edit_link, "replace-edit")
    assert project.links.get(kind=Link.Kind.EDIT, revoked_at=None).token in page.text
    assert (opens(client, edit_link), opens(client, view_link)) == (False, True)


def test_staff_can_revoke_either_link(client, engineer_client, edit_link, view_link, project):
    for kind in Link.Kind.values:
        engineer_client.post(reverse("projects:act", args=[project.pk]), {"action": f"revoke-{kind}"})
    assert not opens(client, edit_link)
    assert not opens(client, view_link)


def test_once_taken_over_the_link_shows_the_project_and_no_longer_edits(client, engineer_client, edit_link):
    engineer_client.post(reverse("projects:act", args=[edit_link.project.pk]), {"action": "take-over"})
    assert "Sales Engineer has taken this project over" in client.get(edit_link.get_absolute_url()).text
    assert not by_link(edit_link.token).can_edit


def test_following_costs_one_query_until_something_changes(
    client, view_link, edit, django_assert_num_queries
):
    address = reverse("projects:version", args=[view_link.token])
    seen = {"seen": by_link(view_link.token).stamp}
    with django_assert_num_queries(1):
        assert client.get(address, seen).status_code == 204
    edit({"gpus": 32})
    assert client.get(address, seen).status_code == 200
