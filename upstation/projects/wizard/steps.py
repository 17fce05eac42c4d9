"""The order of the pages."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from upstation.projects.answers.keys import Answers
from upstation.projects.wizard.pages.base import Page
from upstation.projects.wizard.pages.details import BoxPage
from upstation.projects.wizard.pages.growth import GrowthPage
from upstation.projects.wizard.pages.load import LoadPage
from upstation.projects.wizard.pages.models import ModelsPage
from upstation.projects.wizard.pages.split import SplitPage

STEPS: dict[str, type[Page]] = {
    page.name: page for page in (ModelsPage, SplitPage, LoadPage, GrowthPage, BoxPage)
}
CHECK = "check"
ORDER = (*STEPS, CHECK)


class Marker(NamedTuple):
    name: str
    label: str
    url: str
    state: str


def step_url(token: str, name: str) -> str:
    if name == CHECK:
        return reverse("projects:check", args=[token])
    return reverse("projects:step", args=[token, name])


def _applies(name: str, answers: Answers) -> bool:
    return name == CHECK or STEPS[name].applies(answers)


def after(name: str, answers: Answers) -> str:
    return next(step for step in ORDER[ORDER.index(name) + 1 :] if _applies(step, answers))


def before(name: str, answers: Answers) -> str:
    earlier = [step for step in ORDER[: ORDER.index(name)] if _applies(step, answers)]
    return earlier[-1] if earlier else ""


def raised(before_change: Answers, answers: Answers) -> set[str]:
    """The pages that a change has given something new to ask about."""
    return {name for name, page in STEPS.items() if page.subjects(answers) - page.subjects(before_change)}


def back_to_check(token: str, left: str, answers: Answers, owed: set[str]) -> str:
    """From a page that was opened from the check page, by way of those that are `owed` a visit."""
    pages = [name for name in STEPS if name in owed - {left} and (name == "split" or _applies(name, answers))]
    if pages:
        return step_url(token, pages[0]) + by_way_of(set(pages[1:]))
    return f"{step_url(token, CHECK)}#answers-{left}"


def by_way_of(owed: set[str]) -> str:
    return "?" + urlencode({"next": CHECK, "ask": sorted(owed)}, doseq=True)


def progress(current: str, token: str, answers: Answers) -> list[Marker]:
    """A question that is skipped keeps its place, so that the bar doesn't jump."""
    markers = []
    for name in ORDER:
        applies = _applies(name, answers)
        if name == BoxPage.name and not applies:
            continue
        state = "current" if name == current else "done" if ORDER.index(name) < ORDER.index(current) else ""
        url = step_url(token, name) if token and applies and name != current else ""
        markers.append(Marker(name, "Check" if name == CHECK else STEPS[name].label, url, state))
    return markers
