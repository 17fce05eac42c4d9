"""What happened after a backup, and must not be undone or repeated by restoring it."""

from io import StringIO

import pytest
from django.core.management import call_command
from post_office.models import Email

from upstation.accounts.models import User
from upstation.cli.prepare import prepare_database
from upstation.core.backup.counters import keeping_counters
from upstation.core.mail import outbox
from upstation.projects.models import Acceptance, Project, Scenario
from upstation.projects.services.creating import create_project
from upstation.projects.services.erasing import delete_project, erase_details
from upstation.projects.services.issuing import issue
from upstation.projects.services.lifecycle import change
from upstation.projects.services.links import replace_link
from upstation.projects.services.saving import save

pytestmark = pytest.mark.django_db(transaction=True)
ANSWERS = {"gpus": 16, "platform": "h200"}


@pytest.fixture
def back_up(tmp_path):
    """Takes a backup, and gives the function that restores it."""

    def take(name="backup"):
        call_command("backup", tmp_path / name, stdout=StringIO())

        def restore(*flags):
            said = StringIO()
            call_command("restore", tmp_path / name, *flags, stdout=said)
            return said.getvalue()

        return restore

    return take


def empty_the_database():
    call_command("flush", interactive=False, reset_sequences=True)


@pytest.mark.parametrize("into", ["the live database", "an empty one", "a new site's"])
def test_no_number_comes_round_again(into, back_up, scenario, renders, engineer):
    def numbers_given_out(gpus):
        old, new = Scenario.objects.get(pk=scenario.pk), create_project(ANSWERS).project.scenario
        save(old, {"gpus": gpus}, base=old.version, author=engineer)
        proposals = {str(issue(each, engineer).proposal) for each in (old, new)}
        return {*proposals, f"scenario {new.pk}", f"version {old.version}"}

    restore = back_up()
    lost = numbers_given_out(24)
    if into != "the live database":
        empty_the_database()
    if into == "a new site's":
        create_project()
    said = restore() if into == "an empty one" else restore("--replace")
    assert Scenario.objects.get().answers["gpus"] == 16
    assert lost & numbers_given_out(32) == set()
    assert (
        ("Project numbers skip" in said)
        == ("Redo what was done after" in said)
        == (into != "the live database")
    )


def test_revocations_and_erasures_outlast_a_restore(back_up, edit_link, engineer, administrator, client):
    erased, deleted = create_project(), create_project()
    change(erased.project, contact_email="zelda@example.com")
    restore = back_up()
    new_link = replace_link(edit_link.project, "edit")
    erase_details(erased.project)
    delete_project(deleted.project)
    engineer.is_active, administrator.role = False, "engineer"
    administrator.set_password("a new long password")
    engineer.save()
    administrator.save()

    for _ in range(2):
        restore("--replace")
        statuses = [
            client.get(link.get_absolute_url()).status_code for link in (edit_link, erased, deleted, new_link)
        ]
        assert statuses == [404, 404, 404, 200]
        assert list(Project.objects.values_list("contact_email", flat=True)) == ["", ""]
        demoted = User.objects.get(is_active=True)
        assert (demoted.is_administrator, demoted.check_password("a new long password")) == (False, True)


def test_a_later_backup_over_a_standby_copy_keeps_its_own_revocations(back_up, edit_link, engineer, client):
    restore_earlier = back_up("earlier")
    replace_link(edit_link.project, "edit")
    User.objects.update(is_active=False)
    restore_later = back_up("later")
    empty_the_database()
    restore_earlier()
    assert "Redo" in restore_later("--replace")
    assert client.get(edit_link.get_absolute_url()).status_code == 404
    assert not User.objects.get().is_active


def test_the_history_says_that_it_was_restored(back_up, edit, engineer, client, at):
    restore = back_up()
    edit({"gpus": 24})
    restore("--replace")
    client.force_login(engineer)
    assert "Restored from a backup of" in client.get(at("history")).text


@pytest.mark.parametrize("into", ["the live database", "an empty one"])
def test_mail_that_was_waiting_in_the_backup_is_not_sent_again(into, back_up, send, mail_waits, mailoutbox):
    send()
    restore = back_up()
    mail_waits()
    send("later@example.com")
    if into == "an empty one":
        empty_the_database()
    said = restore("--replace")
    mail_waits()
    assert len(mailoutbox) == 1
    state = outbox.state_of(Email.objects.get())
    if into == "an empty one":
        assert (state.label, state.can_retry, "held back" in said) == ("Not sent", True, True)
    else:
        assert (state.label, "are dropped: 1." in said) == ("Sent", True)


def test_an_acceptance_outlasts_a_restore(back_up, send, accept):
    restore = back_up()
    accept(send())
    columns = ["name", "order_number", "accepted_at", "pdf_sha256", "link__recipient"]
    before = Acceptance.objects.values(*columns).get()
    for _ in range(2):
        assert "was accepted since the backup, and stays so" in restore("--replace")
        assert Acceptance.objects.values(*columns).get() == before
        assert Project.objects.get().status == "won"


def test_an_accepted_revision_that_the_backup_lacks_is_set_aside_and_still_supersedes(
    back_up, send, accept, edit, scenario, engineer, settings, tmp_path
):
    settings.DATA_DIR, first = tmp_path, send()
    restore = back_up()
    edit({"gpus": 24})
    second = issue(scenario, engineer).proposal
    accept(send())
    said = restore("--replace")
    assert f"NOT IN THE BACKUP: {second}" in said
    assert "Zelda Buyer, CFO, with order PO-4711" in said
    (kept,) = tmp_path.glob("accepted-*.pdf")
    assert (kept.read_bytes(), kept.stat().st_mode & 0o077) == (second.pdf, 0)
    assert "A later revision replaces it" in accept(first).text


def test_a_withdrawn_offer_stays_withdrawn(back_up, send, accept, project):
    url, restore = send(), back_up()
    change(project, status="lost")
    restore("--replace")
    assert "no longer on offer" in accept(url).text


def test_a_proposal_can_be_accepted_after_a_move_to_another_database(back_up, send, accept):
    url, restore = send(), back_up()
    empty_the_database()
    assert "may be open again" in restore()
    assert accept(url).status_code == 302


@pytest.mark.parametrize("others", [0, 1])
def test_an_upgrade_does_not_reuse_the_number_of_a_deleted_project(others):
    *_, deleted = (create_project().project for _ in range(others + 1))
    number = deleted.pk
    delete_project(deleted)
    with keeping_counters():
        call_command("migrate", "projects", "0004", verbosity=0)
    prepare_database()
    assert create_project().project.pk > number
