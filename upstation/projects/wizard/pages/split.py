"""Question 2: how the work divides between inference, fine-tuning, training and HPC."""

from itertools import count
from typing import Any, NamedTuple

from django import forms

from sizing.engine.request.requirement import MAX_WORKLOADS
from sizing.readers.numbers import period_s
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.jobs import JOBS
from upstation.projects.answers.keys import (
    BY_HOURS,
    Answers,
    Changes,
    add_workload,
    all_workloads,
    merged,
    workload_key,
    workloads_of,
)
from upstation.projects.answers.work import KINDS
from upstation.projects.wizard.lineup import ENDINGS, ModelUses, lineup
from upstation.projects.wizard.pages.base import Page

_TIMING = ("days", "runs_per_month")
USES = {
    "inference": ("Answer requests from people or programs", ("share",)),
    "fine_tuning": (
        "Adapt it to your own data",
        ("objective", "tokens_b", "steps", "response_tokens", *_TIMING, "method", "precision", "share"),
    ),
    "training": ("Train one like it from scratch", ("tokens_b", *_TIMING, "precision", "share")),
    BY_HOURS: ("Vision, video or other models, by GPU-hours", ("name", "gpu_hours", "measured_on", *_TIMING)),
    "hpc": ("Scientific and engineering codes", ("gpus", "share", "coupled", "fp64")),
    "other": ("Speech, images, desktops or rendering", ("name", "memory_gb", "demand", "rate_per_gpu")),
}
COUNTS = {"gpus", "nodes", "budget_usd"}
# A model served at fewer bits than these is still trained at 16.
TRAINED_AS_CHOSEN = ("fp32", "bf16", "fp16")


def use_of(work: Answers) -> str:
    """Its key in `USES`."""
    return BY_HOURS if work["kind"] in JOBS and work.get("model") == BY_HOURS else str(work["kind"])


class Slot(NamedTuple):
    """A workload that is in the design, or would be if it were ticked."""

    id: str
    work: dict[str, Any]

    @property
    def keys(self) -> list[str]:
        return [workload_key(self.id, name) for name in USES[use_of(self.work)][1]]


class Use(NamedTuple):
    id: str
    kind: str
    label: str
    note: str
    ticked: bool
    offers_another: bool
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
        return bool(all_workloads(answers)) or not COUNTS & set(answers)

    @classmethod
    def subjects(cls, answers: Answers) -> set[str]:
        return {uses.stem for uses in lineup(answers)}

    def _model_slot(self, uses: ModelUses, kind: str) -> Slot:
        if kind in uses.ids:
            return Slot(uses.ids[kind], self.stored[uses.ids[kind]])
        precision = self.stored[uses.lead].get("precision")
        carried = {"precision": precision} if precision in TRAINED_AS_CHOSEN else {}
        return Slot(self._free_id(uses.stem + ENDINGS[kind]), {"kind": kind, **uses.model, **carried})

    def _free_id(self, wanted: str, *taken: str) -> str:
        ids = (f"{wanted}{place:03d}" if place else wanted for place in count())
        return next(each for each in ids if each not in (*self.stored, *taken))

    def _slots_without_model(self, new_id: str, **new: str) -> list[Slot]:
        there = [Slot(name, work) for name, work in self.stored.items() if use_of(work) == use_of(new)]
        return there or [Slot(self._free_id(new_id), new)]

    def make_form(self) -> AnswersForm:
        self.stored = all_workloads(self.answers)
        self.by_model = [
            (self.questions.subject(uses.lead), [self._model_slot(uses, kind) for kind in ENDINGS])
            for uses in lineup(self.answers)
        ]
        self.without_model = [
            *self._slots_without_model("hours", kind="training", model=BY_HOURS),
            *self._slots_without_model("hpc", kind="hpc"),
            *self._slots_without_model("other", kind="other"),
        ]
        self.slots = [slot for _, slots in self.by_model for slot in slots] + self.without_model
        self.ticked = set(self.questions.workloads if self.data is None else self.data.getlist("use"))
        possible = {key: value for slot in self.slots for key, value in add_workload(*slot).items()}
        keys = [key for slot in self.slots for key in slot.keys]
        offered = {**self.answers, **possible}
        form = AnswersForm(Questionnaire(offered, self.catalog), self.data, keys)
        # Reinforcement's own fields are there to be shown as soon as it is chosen.
        chosen = {key: "reinforcement" for key in keys if key.endswith(".objective")}
        form.fields = (
            AnswersForm(Questionnaire(offered | chosen, self.catalog), keys=keys).fields | form.fields
        )
        return form

    def _use(self, slot: Slot) -> Use:
        kind, name = slot.work["kind"], slot.work.get("name")
        label = f"{KINDS[kind]}: {name}" if name else KINDS[kind]
        is_last = slot is self.slots[-1]
        use = use_of(slot.work)
        return Use(
            slot.id, use, label, USES[use][0], slot.id in self.ticked, is_last, self.form.bound(slot.keys)
        )

    @property
    def groups(self) -> list[tuple[str, list[Use]]]:
        groups = [*self.by_model, ("Work with no language model", self.without_model)]
        return [(title, [self._use(slot) for slot in slots]) for title, slots in groups]

    def _said_of(self, slot: Slot, typed: Changes) -> Changes:
        """Unticking keeps a workload's answers. Only one that has none is removed."""
        offered, is_stored = add_workload(*slot), slot.id in self.stored
        said = {key: typed[key] for key in slot.keys if key in typed}
        kind, model, left_out = (workload_key(slot.id, name) for name in ("kind", "model", "left_out"))
        basis = {kind: offered[kind]} if is_stored else offered
        if slot.id in self.ticked:
            return basis | said | {left_out: None}
        self.forgive(slot.keys)
        own = merged(offered, said | {left_out: None})
        is_blank = own.keys() <= ({kind, model} if slot in self.without_model else {kind})
        if is_blank or (not is_stored and own == offered):
            return dict.fromkeys([*offered, *said, left_out])
        return basis | said | {left_out: True}

    def _rate_in_demands_unit(self, workload_id: str, typed: Changes) -> Changes:
        """Only numbers are kept, so "2 a second" beside "600 a minute" is kept as 120."""
        demand, rate = (workload_key(workload_id, name) for name in ("demand", "rate_per_gpu"))
        demand_s, rate_s = (period_s(self.form.data.get(key, "")) for key in (demand, rate))
        if demand_s and rate_s and self.form.cleaned_data.get(rate):
            return {rate: float(f"{typed[rate] * demand_s / rate_s:.12g}")}
        return {}

    def typed(self) -> Changes:
        typed = super().typed()
        for slot in self.without_model:
            typed |= self._rate_in_demands_unit(slot.id, typed)
        return {key: value for slot in self.slots for key, value in self._said_of(slot, typed).items()}

    def check(self, typed: Changes) -> None:
        works = workloads_of(merged(self.answers, typed))
        shares = {
            workload_key(name, "share"): work["share"] for name, work in works.items() if "share" in work
        }
        shown = [key for key in shares if key in self.form.fields]
        if shown and round(sum(shares.values()), 6) > 1:
            message = f"The shares add up to {sum(shares.values()) * 100:g}%. Keep them within 100%."
            self.form.add_error(shown[-1], message)

    def _check_ticks(self) -> None:
        for title, slots in self.by_model:
            ids = {slot.id for slot in slots}
            if not ids & self.ticked and (ids & self.questions.workloads.keys() or not self.ticked):
                self.form.add_error(None, f"Tick at least one use for {title}, or go back and remove it.")
        if not (self.ticked or self.by_model or COUNTS & set(self.answers)):
            self.form.add_error(None, "Tick at least one kind of work, or go back and add a model.")

    def pressed(self, action: str) -> Changes:
        said = super().pressed(action)
        if action == "continue":
            self._check_ticks()
        elif action == "another":
            new_id = self._free_id("other", self.slots[-1].id)
            self.stays = True
            self.anchor = f"id_{workload_key(new_id, 'name')}"
            said |= add_workload(new_id, {"kind": "other"})
        elif action == "unsure" and not self.ticked and (self.by_model or not COUNTS & set(self.answers)):
            # Something has to be sized: the first model served, or else other GPU work.
            slot = self.slots[0 if self.by_model else -1]
            offered = {} if "model" in self.stored.get(slot.id, {}) else add_workload(*slot)
            said |= {key: value for key, value in offered.items() if key not in slot.keys}
            said[workload_key(slot.id, "left_out")] = None
        if len(self.ticked) + (action == "another") > MAX_WORKLOADS:
            self.form.add_error(None, f"A design holds at most {MAX_WORKLOADS} workloads. Untick some.")
        return said
