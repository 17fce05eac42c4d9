"""A restore revives no revoked link or erased customer, loses no acceptance unsaid, and reuses no number."""

from datetime import datetime
from itertools import islice

from django.db.models import F, Max
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from upstation.core.backup.carrying import Restored
from upstation.projects.models import DeletedProject, Link, Project, Revision, Scenario, Status
from upstation.projects.proposals.carrying import CarriedAcceptances
from upstation.projects.services.erasing import delete_project, erase_details
from upstation.projects.services.lifecycle import change

# Where nothing says how far they had got, these skip so many for each day of the backup's age, begun.
PROPOSALS_A_DAY, SAVES_A_DAY = 10, 10_000
AT_ONCE = 500


def _last_proposal(column: str = "spent_revision") -> Greatest:
    return Greatest(Coalesce(Max("proposals__revision"), 0), column)


def _passed(restored: dict[int, int], replaced: dict[int, int], skip: int) -> dict[int, int]:
    """The last number that each may have used, where that is past the one in the backup."""
    reached = {pk: max(last, replaced.get(pk, 0)) + skip for pk, last in restored.items()}
    return {pk: last for pk, last in reached.items() if last > restored[pk]}


def _mark_restored(reached: dict[int, int], restored: Restored) -> None:
    """Takes each scenario past the version that it had reached, so that a page left open sees a change."""
    event = f"Restored from a backup of {restored.when}"
    scenarios = iter(reached)
    while batch := list(islice(scenarios, AT_ONCE)):
        latest = list(Revision.objects.filter(scenario__in=batch, number=F("scenario__version")))
        for revision in latest:
            revision.pk, revision.number = None, reached[revision.scenario_id] + 1
            revision.automatic, revision.author, revision.tab = True, None, ""
            revision.event, revision.changed = event, list(revision.fields)
            revision.created_at = timezone.now()
        Revision.objects.bulk_create(latest)
        moved = [Scenario(pk=revision.scenario_id, version=revision.number) for revision in latest]
        Scenario.objects.bulk_update(moved, ["version"])


class Carrier:
    def __init__(self, taken_at: datetime) -> None:
        self.links = list(Link.objects.all())
        self.deleted = list(DeletedProject.objects.all())
        self.erased = dict(Project.objects.exclude(erased_at=None).values_list("pk", "erased_at"))
        self.proposals = dict(Project.objects.values_list("pk", _last_proposal()))
        self.versions = dict(Scenario.objects.values_list("pk", "version"))
        self.issued = dict(Project.objects.values_list("pk", _last_proposal("lost_revision")))
        self.lost = set(Project.objects.filter(status=Status.LOST).values_list("pk", flat=True))
        self.accepted = CarriedAcceptances(taken_at)

    def apply(self, restored: Restored) -> list[str]:
        days = max(0, (timezone.now() - restored.taken_at).days) + 1
        unknown_days = 0 if restored.knows_what_followed else days
        if restored.same_site:
            self._erase_again()
            self._keep_links()
            self._keep_closed()
        else:
            self.proposals, self.versions = {}, {}
        proposals = Project.objects.values_list("pk", _last_proposal())
        spent = _passed(dict(proposals), self.proposals, unknown_days * PROPOSALS_A_DAY)
        projects = [Project(pk=pk, spent_revision=last) for pk, last in spent.items()]
        Project.objects.bulk_update(projects, ["spent_revision"], AT_ONCE)
        versions = Scenario.objects.values_list("pk", "version")
        _mark_restored(_passed(dict(versions), self.versions, unknown_days * SAVES_A_DAY), restored)
        accepted = self.accepted.apply(restored)
        if restored.knows_what_followed:
            return ["Revoked links stay revoked, and erased customers stay erased.", *accepted]
        return [
            *accepted,
            f"Redo what was done after {restored.when}: revoke links, and erase customers.",
            f"Each project's next proposal skips {days * PROPOSALS_A_DAY:,} revision numbers.",
        ]

    def _keep_closed(self) -> None:
        """An offer that was withdrawn, declined or replaced must not be open to acceptance again."""
        for project in Project.objects.filter(status=Status.ISSUED).in_bulk(self.lost).values():
            change(project, status=Status.LOST)
        restored = dict(Project.objects.values_list("pk", _last_proposal("lost_revision")))
        lost = [Project(pk=pk, lost_revision=last) for pk, last in _passed(restored, self.issued, 0).items()]
        Project.objects.bulk_update(lost, ["lost_revision"], AT_ONCE)

    def _erase_again(self) -> None:
        DeletedProject.objects.bulk_create(self.deleted, ignore_conflicts=True)
        for project in Project.objects.filter(pk__in=DeletedProject.objects.values("pk")):
            delete_project(project)
        for project in Project.objects.in_bulk(self.erased).values():
            erased_at = self.erased[project.pk]
            if erased_at and (project.erased_at is None or project.erased_at < erased_at):
                erase_details(project)
                Project.objects.filter(pk=project.pk).update(erased_at=erased_at)

    def _keep_links(self) -> None:
        """A link that was made since is kept too, so a customer who replaced theirs still gets in."""
        restored = dict(Link.objects.values_list("token", "revoked_at"))
        erased = dict(Project.objects.values_list("pk", "erased_at"))
        made_since = []
        for link in self.links:
            if link.token in restored:
                if link.revoked_at and not restored[link.token]:
                    Link.objects.filter(token=link.token).update(revoked_at=link.revoked_at)
            elif (
                link.project_id in erased and (erased[link.project_id] or link.created_at) <= link.created_at
            ):
                link.pk = None
                made_since.append(link)
        # A project has one live link of each kind and recipient, and the backup's stands.
        Link.objects.bulk_create(made_since, AT_ONCE, ignore_conflicts=True)
