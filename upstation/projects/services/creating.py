"""New projects."""

from django.db import transaction

from upstation.accounts.models import User
from upstation.catalog.models import CatalogVersion
from upstation.catalog.versions import current_version
from upstation.projects.commercials import without_customer
from upstation.projects.models import Fields, Link, Project, Revision, Scenario
from upstation.projects.outcome import engine_digest
from upstation.projects.services.saving import new_revision

FIRST_SCENARIO = "First design"


def first_revision(fields: Fields, prices: CatalogVersion, author: User | None, event: str) -> Revision:
    said = {key: value for key, value in fields.items() if value is not None}
    return new_revision(Scenario(), said, prices, number=1, changed=list(said), author=author, event=event)


def add_scenario(project: Project, name: str, first: Revision) -> Scenario:
    first.scenario = project.scenarios.create(
        name=name, answers=first.answers, commercials=first.commercials, catalog_version=first.catalog_version
    )
    first.save()
    return first.scenario


def _found(project: Project, scenarios: list[tuple[str, Revision]]) -> Link:
    """Saves a new project, whose first scenario is the main one."""
    first = scenarios[0][1]
    project.gpus, project.total_cents = first.gpus, first.total_cents
    project.kept, project.engine = project.taken_over, engine_digest()
    with transaction.atomic():
        project.save()
        project.main, *_ = [add_scenario(project, name, revision) for name, revision in scenarios]
        project.save(update_fields=["main"])
        project.links.create(kind=Link.Kind.VIEW)
        return project.links.create(kind=Link.Kind.EDIT)


def create_project(answers: Fields | None = None, *, owner: User | None = None, name: str = "") -> Link:
    """Starts a project on today's catalog, and gives its edit link."""
    first = first_revision(answers or {}, current_version(), owner, "Started the project")
    return _found(Project(name=name, owner=owner), [(FIRST_SCENARIO, first)])


def copied_from(name: str) -> str:
    return f"Copied from {name}"


def duplicate_project(source: Project, owner: User) -> Project:
    """Copies every scenario, and nothing that is about the customer: not even the name, which is printed."""
    event = copied_from(source.number)
    scenarios = sorted(source.scenarios.all(), key=lambda scenario: scenario.pk != source.main_id)
    copies = [
        (s.name, first_revision(without_customer(s.fields), s.catalog_version, owner, event))
        for s in scenarios
    ]
    return _found(Project(owner=owner), copies).project
