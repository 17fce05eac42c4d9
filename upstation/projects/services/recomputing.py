"""Drafts are computed afresh, so a newer engine may give one another total. No total moves unsaid."""

from contextlib import suppress

from django.db import transaction

from upstation.projects.models import Project, Revision, Scenario
from upstation.projects.outcome import engine_digest
from upstation.projects.services.lifecycle import change, lock
from upstation.projects.services.saving import SaveRefusedError, new_revision

EVENT = "Sized again after an update to the sizing method"


def _afresh(scenario: Scenario) -> Revision:
    about = {"number": scenario.version + 1, "automatic": True, "event": EVENT}
    return new_revision(scenario, scenario.fields, scenario.catalog_version, **about)


def _has_moved(revision: Revision) -> bool:
    figures = ("total_cents", "gpus")
    before = revision.scenario.revisions.values(*figures).get(number=revision.scenario.version)
    return any(before[name] != getattr(revision, name) for name in figures)


def recompute(project: Project) -> bool:
    """Adds a revision to each scenario whose total has moved. False if this engine has seen the project."""
    if project.engine == engine_digest():
        return False
    revisions = []
    for scenario in project.scenarios.all():
        # A total too large to store is left for the next edit to refuse.
        with suppress(SaveRefusedError):
            revisions.append(_afresh(scenario))
    with transaction.atomic():
        lock(project)
        row = Project.objects.filter(pk=project.pk)
        # Two pages may open it at once, and the first to come here does the work.
        if row.exclude(engine=engine_digest()).update(engine=engine_digest()):
            for revision in filter(_has_moved, revisions):
                unedited = Scenario.objects.filter(pk=revision.scenario_id, version=revision.number - 1)
                if unedited.update(version=revision.number, recomputed=revision.number):
                    revision.save()
                    unissued = row.filter(main=revision.scenario, valid_until=None)
                    unissued.update(gpus=revision.gpus, total_cents=revision.total_cents)
                    change(project)
    return True
