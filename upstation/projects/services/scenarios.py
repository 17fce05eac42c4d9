"""Adding, naming, choosing and deleting a project's scenarios."""

from django.db import transaction
from django.utils import timezone

from upstation.projects.models import Project, Scenario
from upstation.projects.services.lifecycle import change


@transaction.atomic
def make_main(scenario: Scenario) -> None:
    change(scenario.project, main=scenario)
    totals = scenario.revisions.values("gpus", "total_cents").latest("number")
    Project.objects.filter(pk=scenario.project_id, valid_until=None).update(**totals)


@transaction.atomic
def delete_scenario(scenario: Scenario) -> bool:
    """False for the main one. It is checked under the project's lock, as it may just have become that."""
    others = Project.objects.filter(pk=scenario.project_id).exclude(main=scenario)
    if not others.update(updated_at=timezone.now()):
        return False
    scenario.delete()
    return True
