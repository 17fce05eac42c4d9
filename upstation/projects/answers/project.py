"""The questions about the whole purchase, in the groups that pages show them in."""

from upstation.projects.answers.hardware import BOX, GROWTH, HARDWARE
from upstation.projects.answers.keys import workloads_of
from upstation.projects.answers.load import stated_load
from upstation.projects.answers.models import well_known
from upstation.projects.answers.options import EXTRAS, INFINIBAND_REQUIRED, NETWORK_OPTIONS, NODE_OPTIONS
from upstation.projects.answers.overrides import EQUIPMENT, OWNED, PINS
from upstation.projects.answers.ownership import OWNERSHIP
from upstation.projects.answers.question import (
    Question,
    Setting,
    for_clusters,
)
from upstation.projects.answers.site import FLOOR_PLAN, SITE
from upstation.projects.answers.storage import DATA, SHARED_STORAGE


def _has_stand_in(setting: Setting) -> bool:
    models = {work["model"] for work in workloads_of(setting.answers).values() if "model" in work}
    return models == {model.slug for model in well_known(setting.catalog)[:1]}


def _nothing_divides(setting: Setting) -> bool:
    sizes = {"share", "tokens_b", "gpus", "rate_per_gpu"}
    return not any(sizes & work.keys() for work in workloads_of(setting.answers).values())


def _lacks_a_load(setting: Setting) -> bool:
    works = workloads_of(setting.answers).values()
    return any(work["kind"] == "inference" and not stated_load(work) for work in works)


def _lacks_an_outlook(setting: Setting) -> bool:
    return for_clusters(setting) and "growth.outlook" not in setting.answers


# Each is listed among the design's assumptions, with its help as the value, until an answer settles it.
UNSURE = tuple(
    Question(f"unsure.{page}", f"Not sure {subject}", stand_in, when=is_open, in_request=False)
    for page, subject, stand_in, is_open in (
        ("models", "of the models", "a popular open model stands in", _has_stand_in),
        ("split", "how the work divides", "the work is taken as listed", _nothing_divides),
        ("load", "of the peak load", "typical figures stand in", _lacks_a_load),
        ("growth", "of the next eighteen months", "no growth is planned", _lacks_an_outlook),
    )
)

SECTIONS = {
    "hardware": ("Hardware and budget", HARDWARE),
    "growth": ("The next eighteen months", GROWTH),
    "box": ("The box", BOX),
    "site": ("Site", SITE),
    "floor": ("Floor plan", FLOOR_PLAN),
    "data": ("Data", DATA),
    "storage": ("Shared storage", SHARED_STORAGE),
    "nodes": ("Nodes", NODE_OPTIONS),
    "network": ("Network", (*NETWORK_OPTIONS, INFINIBAND_REQUIRED)),
    "extras": ("Extras in the total", EXTRAS),
    "parts": ("Parts of your choice", PINS),
    "owned": ("Servers already owned", OWNED),
    "equipment": ("Other equipment", EQUIPMENT),
    "ownership": ("Running costs", OWNERSHIP),
    "unsure": ("Open questions", UNSURE),
}
PROJECT_QUESTIONS = {question.name: question for _, group in SECTIONS.values() for question in group}
