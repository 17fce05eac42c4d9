"""Question 3: the peak load, and how fast the answers must be."""

import json
from typing import Any, NamedTuple

from django import forms

from sizing.engine.common.words import count
from sizing.engine.compute.serving.task import PRESET_NAMES, resolve_serving
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import Inference, Preset
from sizing.engine.values import RequestError, parse
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Answers, Changes, merged, workload_key, workloads_of
from upstation.projects.answers.models import model_of
from upstation.projects.answers.requirement import model_choice
from upstation.projects.wizard.pages.base import Page

PRESET_NOTES: dict[Preset, str] = {
    "chat": "Short questions, with answers read as they arrive",
    "rag": "Questions asked over pages of your own documents",
    "coding": "Long prompts of code, and fast answers",
    "batch": "Nobody waits: a volume and a deadline",
}
LIVE = ("concurrent_requests", "users", "requests_per_s")
BATCH = ("batch_requests", "batch_hours")
FIGURES = ("input_tokens", "output_tokens", "max_ttft_ms", "max_itl_ms")
ONLY_WHEN_WRITING = ("output_tokens", "max_itl_ms")

Figures = dict[str, Any]


class Served(NamedTuple):
    id: str
    name: str
    preset: forms.BoundField
    live: list[forms.BoundField]
    batch: list[forms.BoundField]
    figures: list[forms.BoundField]
    # An answer that its preset would hide stays in view.
    shows_both: bool
    filled_for: str
    presets_json: str
    head_count: str


class LoadPage(Page):
    name = "load"
    label = "Load"
    title = "How busy will it be at the peak?"
    why = "Every request being answered takes memory and time, so the peak sets how many GPUs serve it."
    template = "projects/wizard/load.html"
    unsure_label = "I’m not sure"

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return any(work["kind"] == "inference" for work in workloads_of(answers).values())

    def _keys(self, workload_id: str, names: tuple[str, ...]) -> list[str]:
        work = self.questions.workloads[workload_id]
        model = model_of(work, self.catalog)
        rare = ("requests_per_s", *(ONLY_WHEN_WRITING if model and model.is_encoder else ()))
        return [workload_key(workload_id, name) for name in names if name in work or name not in rare]

    def _presets(self, workload_id: str) -> dict[str, Figures]:
        """What each preset means for this model: a short context cuts its lengths."""
        choice = model_choice(self.questions.workloads[workload_id])
        keys = self._keys(workload_id, FIGURES)
        try:
            works = {name: parse(Inference, {"model": choice, "preset": name}) for name in PRESET_NAMES}
            tasks = {
                name: resolve_serving(w, self.catalog, Trace(explains=False)) for name, w in works.items()
            }
        except RequestError:
            return {name: {} for name in PRESET_NAMES}
        return {
            name: {key: getattr(task, key.rpartition(".")[2]) for key in keys} for name, task in tasks.items()
        }

    def _preset(self, workload_id: str) -> str:
        asked = self.questions[workload_key(workload_id, "preset")]
        return str(asked.value or asked.default)

    def _filled_for(self, workload_id: str) -> str:
        """The preset whose figures were put in the fields. Without scripts it may not be the one chosen."""
        sent = self.data.get(f"filled_for.{workload_id}", "") if self.data else ""
        return sent if sent in PRESET_NAMES else self._preset(workload_id)

    def make_form(self) -> AnswersForm:
        ids = [name for name, work in self.questions.workloads.items() if work["kind"] == "inference"]
        self.presets = {each: self._presets(each) for each in ids}
        names = ("preset", *LIVE, *BATCH, *FIGURES, "utilization")
        self.form = AnswersForm(
            self.questions, self.data, [k for each in ids for k in self._keys(each, names)]
        )
        for each in ids:
            self._dress(each)
        return self.form

    def _dress(self, workload_id: str) -> None:
        fields, key = self.form.fields, workload_key(workload_id, "preset")
        self.as_radios(key, [(name, label, PRESET_NOTES[name]) for name, label in PRESET_NAMES.items()])
        fields[key].initial = self._preset(workload_id)
        for key, usual in self.presets[workload_id][self._preset(workload_id)].items():
            asked = self.questions[key]
            fields[key].initial = asked.write(asked.value or usual)
            fields[key].help_text = asked.question.help
            fields[key].widget.attrs["placeholder"] = asked.write(usual) or "No limit"
        at_once = fields[workload_key(workload_id, "concurrent_requests")]
        at_once.help_text, at_once.widget.attrs["placeholder"] = (
            "Those being answered at the same instant.",
            "",
        )
        people = fields[workload_key(workload_id, "users")]
        people.label, people.help_text = "Or: people with access", "Such as 2,000 staff."

    def _head_count(self, workload_id: str) -> str:
        """From people to requests at once, in a sentence."""
        typed = self.form.readable() if self.form.is_bound else {}
        questions = Questionnaire(merged(self.answers, typed), self.catalog)
        at_once, people = (questions[workload_key(workload_id, name)] for name in LIVE[:2])
        share = f"{self.catalog.sizing.active_user_fraction * 100:g}%"
        if at_once.value or at_once.default is None:
            return f"We size for {count(at_once.value, 'request')} at once." if at_once.value else ""
        usual = count(at_once.default, "request")
        if people.value:
            return (
                f"With {share} of {people.say(people.value)} busy at the peak, we size for {usual} at once."
            )
        return f"We take {share} of a head count as busy at the peak. With neither figure, we assume {usual}."

    def _served(self, workload_id: str) -> Served:
        work = self.questions.workloads[workload_id]
        written = {
            name: {key: self.questions[key].write(value) for key, value in figures.items()}
            for name, figures in self.presets[workload_id].items()
        }
        hidden = LIVE if self._preset(workload_id) == "batch" else BATCH
        return Served(
            id=workload_id,
            name=self.questions.subject(workload_id),
            preset=self.form[workload_key(workload_id, "preset")],
            live=self.form.bound(self._keys(workload_id, LIVE)),
            batch=self.form.bound(self._keys(workload_id, BATCH)),
            figures=self.form.bound(self._keys(workload_id, (*FIGURES, "utilization"))),
            shows_both=any(name in work for name in hidden),
            filled_for=self._filled_for(workload_id),
            presets_json=json.dumps(written),
            head_count=self._head_count(workload_id),
        )

    @property
    def served(self) -> list[Served]:
        return [self._served(each) for each in self.presets]

    def said(self, action: str) -> Changes:
        said = self.form.readable()
        for each, presets in self.presets.items():
            # A figure left as the preset filled it stays an assumption, and follows the preset.
            filled = presets[self._filled_for(each)]
            said |= {key: None for key, usual in filled.items() if key in said and said[key] == usual}
            hidden = LIVE if said.get(workload_key(each, "preset")) == "batch" else BATCH
            if not self._served(each).shows_both:
                said |= dict.fromkeys(self._keys(each, hidden))
                self.forgive(self._keys(each, hidden))
        return said

    def unsure(self) -> Changes:
        return {"unsure.load": True}
