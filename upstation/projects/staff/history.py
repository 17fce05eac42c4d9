"""Who changed what, and the way back to any earlier state."""

from contextlib import suppress
from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from sizing.engine.catalog.snapshot import Catalog
from upstation.accounts.access import signed_in_user
from upstation.catalog.versions import catalog_of
from upstation.projects.access import Access
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.commercials import PREFIX
from upstation.projects.commercials.entries import entry_for, label_for
from upstation.projects.forms import whole_number
from upstation.projects.models import Fields, Revision
from upstation.projects.movement import edits, moved
from upstation.projects.services import saving

PAGE_SIZE = 60


@dataclass(frozen=True)
class Change:
    label: str
    before: str
    after: str


def _change(key: str, old: Fields, new: Fields, questions: Questionnaire) -> Change:
    if not key.startswith(PREFIX):
        asked = questions[key]
        return Change(questions.label(key), asked.say(old.get(key)), asked.say(new.get(key)))
    entry, label = entry_for(key), label_for(key, old | new)
    if key.endswith(".cost"):
        # History is read on shared screens too.
        return Change(label, "", "changed")
    return Change(label, entry.say(old.get(key)), entry.say(new.get(key)))


def _changes(before: Revision | None, after: Revision, catalog: Catalog) -> list[Change]:
    old, new = before.fields if before else {}, after.fields
    # Both states together, so that a workload that was removed still has its name.
    questions = Questionnaire(old | new, catalog)
    changes = []
    # Within one edit, a field may have been changed and changed back.
    for key in sorted(key for key in after.changed if old.get(key) != new.get(key)):
        with suppress(KeyError):  # a question that a later release no longer asks
            changes.append(_change(key, old, new, questions))
    return changes


@require_safe
def history(request: HttpRequest, access: Access) -> HttpResponse:
    scenario = access.scenario
    newest_first = scenario.revisions.select_related("author").order_by("-number")
    page = Paginator(newest_first, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = list(page)
    # Numbers jump after a restore, so the revision before one is found by its place.
    previous = dict(
        zip(shown, [*shown[1:], newest_first.filter(number__lt=shown[-1].number).first()], strict=True)
    )
    catalog = catalog_of(scenario.catalog_version_id)
    entries = []
    for last, *on_the_way in edits(shown):
        before = previous[on_the_way[-1] if on_the_way else last]
        changes = _changes(before, last, catalog)
        entries.append((last, changes, moved(before, last) if before else [], on_the_way))
    context = {
        "access": access,
        "tab": "history",
        "switch": "projects:history",
        "page": page,
        "entries": entries,
    }
    return render(request, "projects/staff/history.html", context)


@require_POST
def restore(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    scenario = access.scenario
    revision, base = get_object_or_404(scenario.revisions, number=number), request.POST.get("version")
    try:
        saving.restore(scenario, revision, signed_in_user(request), base=whole_number(base))
    except saving.SaveRefusedError as error:
        messages.error(request, str(error))
        return redirect("projects:history", scenario.pk)
    messages.success(request, f"Version {number} is restored. What it replaced is still in the history.")
    return redirect(scenario)
