"""What erasing a customer's details leaves behind, for whoever must answer for it."""

from collections.abc import Iterator

from django.db.models import QuerySet

from upstation.projects.commercials import CUSTOM, TERMS
from upstation.projects.models import Fields, Project, Revision
from upstation.projects.services.creating import copied_from


def _own_words(fields: Fields) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if key == TERMS:
            yield "Terms", value
        elif key.startswith(CUSTOM) and key.endswith(".description"):
            yield "Custom line", value
        elif key.startswith("workloads.") and key.endswith(".name"):
            yield "Workload", value


def words_kept(project: Project) -> list[tuple[str, str]]:
    """All that anyone typed freely into its designs, now or in their history, and where it stands."""
    found = {("Scenario", scenario.name) for scenario in project.scenarios.all()}
    for revision in Revision.objects.filter(scenario__project=project).iterator():
        found.update(_own_words(revision.fields))
        if revision.event.startswith(copied_from("")):
            found.add(("History", revision.event))
    # The editor saves as one types, so a text is also there as each of its beginnings.
    ordered = sorted(found)
    following = [*ordered[1:], ("", "")]
    return [
        (place, text)
        for (place, text), (next_place, next_text) in zip(ordered, following, strict=True)
        if not (place == next_place and next_text.startswith(text))
    ]


def copies_of(project: Project) -> QuerySet[Project]:
    firsts = Revision.objects.filter(number=1, event=copied_from(project.number))
    return Project.objects.filter(pk__in=firsts.values("scenario__project")).exclude(pk=project.pk)
