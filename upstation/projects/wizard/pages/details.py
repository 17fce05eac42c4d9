"""The pages that are a plain list of questions: a box's extra ones, and the optional details."""

from typing import Any

from django import forms

from sizing.engine.catalog.snapshot import Catalog
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Answers, workload_key
from upstation.projects.answers.project import SECTIONS
from upstation.projects.answers.work import WORK_QUESTIONS
from upstation.projects.wizard.pages.base import Page

WHY = {
    "hardware": "We recommend the cheapest design that does the work, unless you have already decided.",
    "site": "The power that a rack can take decides how many you need, and whether a node fits at all.",
    "floor": "These give the plan of the room, and the length of every cable.",
    "data": "What you keep sets the size of the drives.",
    "storage": "GPUs sit idle when storage can’t feed them, or while a checkpoint is written.",
    "nodes": "These change what is in each server, and how many stand by.",
    "network": "These change the fabric that lets GPUs in different nodes work as one.",
    "extras": "Each is priced from the design, and stays outside the total until you say yes.",
    "parts": "We choose the cheapest parts that fit, unless you have standards of your own.",
    "owned": "Servers that you have carry work first and are not billed. Save one kind to add another.",
    "equipment": "CPU nodes, a firewall or an appliance in the same racks. Save one to give its details.",
    "ownership": "These set the cost of owning against renting. They don’t change the design or its price.",
}
WORK_WHY = "Everything we can take into account about this work, including a speed that you have measured."
WORK_PREFIX = "workload-"
# These lead a workload's page, ahead of those that the four questions have asked already.
ASKED_ONLY_HERE = (
    "measured_tokens_per_s_per_gpu",
    "measured_on",
    "max_context_tokens",
    "kv_precision",
    "runs",
    "at_once",
    "prompt_tokens",
    "sequences_per_step",
    "offload",
    "sequence_tokens",
    "sequences_per_gpu",
    "software",
    "name",
)


class DetailsPage(Page):
    """Raises `KeyError` for a section that these answers don't have."""

    def __init__(self, section: str, answers: Answers, catalog: Catalog, *sent: Any) -> None:
        self.name = section
        super().__init__(answers, catalog, *sent)

    def make_form(self) -> AnswersForm:
        workload_id = self.name.removeprefix(WORK_PREFIX)
        if self.name.startswith(WORK_PREFIX) and workload_id in self.questions.workloads:
            self.title, self.why = self.questions.title(workload_id), WORK_WHY
            names = dict.fromkeys([*ASKED_ONLY_HERE, *WORK_QUESTIONS])
            keys = [workload_key(workload_id, name) for name in names if name not in ("kind", "model")]
        else:
            self.why = WHY[self.name]
            self.title, group = SECTIONS[self.name]
            keys = [question.name for question in group]
        form = AnswersForm(self.questions, self.data, keys)
        if self.name == "site" and form.fields:
            # The term is asked beside the choice that calls for it, so that no second visit is needed.
            colocated = Questionnaire({**self.answers, "site.racks_from": "colo"}, self.catalog)
            form.fields |= AnswersForm(colocated, keys=["site.colo_years"]).fields
        return form

    @property
    def fields(self) -> list[forms.BoundField]:
        return list(self.form)


class BoxPage(Page):
    name = "box"
    label = "Box"
    title = "A few things about the box"
    why = "They choose its cards, its drives and its power supply. Leave any that you don’t know."

    KEYS = (
        "box.priority",
        "box.outlet",
        "box.models_kept",
        "storage.model_versions",
        "storage.dataset_tb",
        "box.output_tb",
        "box.oversize",
    )

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return answers.get("deployment") == "workstation"

    @classmethod
    def subjects(cls, answers: Answers) -> set[str]:
        return {"box"} if cls.applies(answers) else set()

    def make_form(self) -> AnswersForm:
        return AnswersForm(self.questions, self.data, self.KEYS)

    @property
    def fields(self) -> list[forms.BoundField]:
        return list(self.form)
