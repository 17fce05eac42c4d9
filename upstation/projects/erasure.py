"""What erasing a customer's details leaves behind, for whoever must answer for it."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from upstation.projects.commercials import CUSTOM, PREFIX
from upstation.projects.commercials.entries import entry_for
from upstation.projects.models import Acceptance, Fields, Link, Project, Reply, Revision
from upstation.projects.services.creating import copied_from


def _own_words(fields: Fields) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if key.removeprefix(PREFIX) in ("terms", "payments", "warranty", "our_work", "their_work"):
            yield entry_for(key).label, value
        elif key.startswith(CUSTOM) and key.endswith(".description"):
            yield "Custom line", value
        elif key.startswith("workloads.") and key.endswith(".name"):
            yield "Workload", value


def words_kept(project: Project) -> list[tuple[str, str]]:
    """All that anyone typed freely into its designs, now or in their history, and where it stands."""
    found = {("Scenario", scenario.name) for scenario in project.scenarios.all()}
    for each in Acceptance.objects.filter(proposal__project=project):
        found.add(("Acceptance", f"{each.name}, {each.title}, order {each.order_number}"))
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


def sharing_an_address(project: Project) -> QuerySet[Project]:
    """Other projects whose contact, recipients or repliers include one of this one's."""
    mailed = project.links.values_list("recipient", flat=True)
    replied = Reply.objects.filter(proposal__project=project).values_list("email", flat=True)
    known = {address.lower() for address in (project.contact_email, *mailed, *replied) if address}
    links = Link.objects.filter(recipient__in=known).values("project")
    replies = (
        Reply.objects.alias(address=Lower("email")).filter(address__in=known).values("proposal__project")
    )
    others = Project.objects.alias(address=Lower("contact_email")).exclude(pk=project.pk)
    return others.filter(Q(address__in=known) | Q(pk__in=links) | Q(pk__in=replies)).order_by("pk")
