"""Question 2: how the work divides between inference, fine-tuning, training and HPC."""

from typing import Any, NamedTuple

from django import forms

from sizing.engine.request.requirement import MAX_WORKLOADS
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Answers, Changes, add_workload, workload_key, workloads_of
from upstation.projects.answers.work import KINDS
from upstation.projects.wizard.lineup import ENDINGS, ModelUses, lineup
from upstation.projects.wizard.pages.base import Page

USES = {
    "inference": ("Answer requests from people or programs", ("share",)),
    "fine_tuning": ("Adapt it to your own data", ("tokens_b", "days", "method", "precision", "share")),
    "training": ("Train one like it from scratch", ("tokens_b", "days", "precision", "share")),
    "hpc": ("Scientific and engineering codes", ("gpus", "share", "coupled", "fp64")),
    "other": ("Speech, images, desktops or rendering", ("name", "memory_gb", "demand", "rate_per_gpu")),
}
# A model served at fewer bits than these is still trained at 16.
TRAINED_AS_CHOSEN = ("fp32", "bf16", "fp16")


class Slot(NamedTuple):
    """A workload that is in the design, or would be if it were ticked."""

    id: str
    work: dict[str, Any]

    @property
    def keys(self) -> list[str]:
        return [workload_key(self.id, name) for name in USES[self.work["kind"]][1]]


class Use(NamedTuple):
    id: str
    kind: str
    label: str
    note: str
    ticked: bool
    fields: list[forms.BoundField]


class SplitPage(Page):
    name = "split"
    label = "Work"
    title = "How does the work divide?"
    why = (
        "Training needs many GPUs that act as one. Inference can often run on cheaper cards that work alone."
    )
    template = "projects/wizard/split.html"
    unsure_label = "I’m not sure"

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return bool(workloads_of(answers)) or not {"gpus", "nodes", "budget_usd"} & set(answers)

    def _free_id(self, wanted: str) -> str:
        while wanted in self.questions.workloads:
            wanted += "x"
        return wanted

    def _model_slot(self, uses: ModelUses, kind: str) -> Slot:
        if kind in uses.ids:
            return Slot(uses.ids[kind], self.questions.workloads[uses.ids[kind]])
        precision = self.questions.workloads[uses.lead].get("precision")
        carried = {"precision": precision} if precision in TRAINED_AS_CHOSEN else {}
        return Slot(self._free_id(uses.stem + ENDINGS[kind]), {"kind": kind, **uses.model, **carried})

    def _slots_without_model(self, kind: str) -> list[Slot]:
        there = [Slot(name, work) for name, work in self.questions.workloads.items() if work["kind"] == kind]
        return there or [Slot(self._free_id(kind), {"kind": kind})]

    def make_form(self) -> AnswersForm:
        self.by_model = [
            (self.questions.subject(uses.lead), [self._model_slot(uses, kind) for kind in ENDINGS])
            for uses in lineup(self.questions)
        ]
        self.without_model = self._slots_without_model("hpc") + self._slots_without_model("other")
        self.slots = [slot for _, slots in self.by_model for slot in slots] + self.without_model
        self.ticked = set(self.questions.workloads if self.data is None else self.data.getlist("use"))
        possible = {key: value for slot in self.slots for key, value in add_workload(*slot).items()}
        keys = [key for slot in self.slots for key in slot.keys]
        return AnswersForm(Questionnaire(possible, self.catalog), self.data, keys)

    def _use(self, slot: Slot) -> Use:
        kind = slot.work["kind"]
        fields = self.form.bound(slot.keys)
        return Use(slot.id, kind, KINDS[kind], USES[kind][0], slot.id in self.ticked, fields)

    @property
    def groups(self) -> list[tuple[str, list[Use]]]:
        groups = [*self.by_model, ("Work with no language model", self.without_model)]
        return [(title, [self._use(slot) for slot in slots]) for title, slots in groups]

    def _check(self, said: Changes) -> None:
        for title, slots in self.by_model:
            if not any(slot.id in self.ticked for slot in slots):
                self.form.add_error(None, f"Tick at least one use for {title}, or go back and remove it.")
        count = sum(slot.id in self.ticked for slot in self.slots)
        if (
            not count
            and not self.by_model
            and self.applies({k: v for k, v in self.answers.items() if k not in said})
        ):
            self.form.add_error(None, "Tick at least one kind of work, or go back and add a model.")
        if count > MAX_WORKLOADS:
            self.form.add_error(None, f"A design holds at most {MAX_WORKLOADS} workloads. Untick some.")
        shares = {key: value for key, value in said.items() if key.endswith(".share") and value}
        if round(sum(shares.values()), 6) > 1:
            message = f"The shares add up to {sum(shares.values()) * 100:g}%. Keep them within 100%."
            self.form.add_error(list(shares)[-1], message)

    def said(self, action: str) -> Changes:
        typed = self.form.readable()
        said: Changes = {}
        for slot in self.slots:
            own = add_workload(*slot) | {key: typed[key] for key in slot.keys if key in typed}
            if slot.id in self.ticked:
                said |= own
            else:
                said |= dict.fromkeys([*own, *slot.keys])
                self.forgive(slot.keys)
        self._check(said)
        return said

    def unsure(self) -> Changes:
        return {"unsure.split": True}
