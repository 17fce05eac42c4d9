"""Adding, naming, choosing and deleting a project's scenarios, each under the project's lock."""

from django.db import transaction

from upstation.accounts.models import User
from upstation.projects.models import Project, Scenario
from upstation.projects.services.creating import add_scenario, copied_from, first_revision
from upstation.projects.services.details import edit_project, locked
from upstation.projects.services.lifecycle import change
from upstation.projects.services.saving import SaveRefusedError

MAX_SCENARIOS = 8


def _lock(scenario: Scenario) -> tuple[Project, Scenario]:
    """Both as they are now. Open pages will look again."""
    project = locked(scenario.project)
    change(project)
    if now := project.scenarios.filter(pk=scenario.pk).first():
        return project, now
    raise SaveRefusedError(f"{scenario.name} has been deleted.")


def copy_scenario(source: Scenario, name: str, author: User) -> Scenario:
    first = first_revision(source.fields, source.catalog_version, author, copied_from(source.name))
    with transaction.atomic():
        project, _ = _lock(source)
        existing = project.scenarios.count()
        if existing >= MAX_SCENARIOS:
            raise SaveRefusedError(f"A project holds {MAX_SCENARIOS} scenarios at most. Delete one first.")
        return add_scenario(project, name or f"Scenario {existing + 1}", first)


@transaction.atomic
def rename_scenario(scenario: Scenario, name: str, *, seen: str) -> None:
    _, now = _lock(scenario)
    if now.name not in (seen, name):
        raise SaveRefusedError(f"Somebody renamed it to “{now.name}” first, so it isn’t called “{name}”.")
    now.name = name
    now.save(update_fields=["name"])


@transaction.atomic
def make_main(scenario: Scenario, author: User, *, seen: str) -> None:
    """`seen` is the id of the main scenario that the author's page showed."""
    project, now = _lock(scenario)
    latest = now.revisions.latest("number")
    totals = {} if project.valid_until else {"gpus": latest.gpus, "total_cents": latest.total_cents}
    edit_project(project, {"main": now, **totals}, author, {"main": seen})


@transaction.atomic
def delete_scenario(scenario: Scenario, *, base: int) -> None:
    project, now = _lock(scenario)
    if project.main_id == now.pk:
        raise SaveRefusedError("The main design can't be deleted. Make another one main first.")
    if now.version != base:
        who = now.revisions.latest("number").who
        raise SaveRefusedError(f"{who} changed {now.name} meanwhile, so it wasn’t deleted. Look again.")
    now.delete()
