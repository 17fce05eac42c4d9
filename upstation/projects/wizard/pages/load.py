"""Question 3: the peak load, and how fast the answers must be."""

from typing import NamedTuple

from django import forms
from django.utils.html import escape

from sizing.engine.common.words import count, rough
from sizing.engine.compute.serving.presets import PRESET_NAMES
from sizing.engine.compute.serving.task import People
from sizing.engine.request.workloads import Preset
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Answers, Changes, workload_key, workloads_of
from upstation.projects.answers.load import BATCH, FIGURES, LIVE, as_resolved, stated_load
from upstation.projects.answers.models import model_of
from upstation.projects.answers.question import Setting
from upstation.projects.wizard.pages.base import Page

PRESET_NOTES: dict[Preset, str] = {
    "chat": "Short questions, with answers read as they arrive",
    "reasoning": "The model thinks at length before it answers",
    "rag": "Questions asked over pages of your own documents",
    "coding": "Long prompts of code, and fast answers",
    "batch": "Nobody waits: a volume and a deadline",
}
ASKED = ("preset", *LIVE, *BATCH, *FIGURES, "utilization")
ONLY_WHEN_WRITING = ("output_tokens", "max_itl_ms")


class Served(NamedTuple):
    id: str
    name: str
    preset: forms.BoundField
    live: list[forms.BoundField]
    batch: list[forms.BoundField]
    figures: list[forms.BoundField]
    # The choice between the two, where both are in view.
    either: list[forms.BoundField]
    sized_for: str


def _kind_of_load(preset: str) -> tuple[str, tuple[str, ...]]:
    """The kind that a preset shows the fields of, and the fields that it hides."""
    return ("batch", LIVE) if preset == "batch" else ("live", BATCH)


def _people_as_a_rate(people: People) -> str:
    rate, period = people.requests_per_s, "a second"
    if rate < 1:
        rate, period = 60 * rate, "a minute"
    return (
        f"If each person sends {rough(people.each_an_hour)} in the peak hour, "
        f"the busiest minutes see about {rough(rate)} requests {period}. We size for that."
    )


class LoadPage(Page):
    name = "load"
    label = "Load"
    title = "How busy will it be at the peak?"
    why = "Every request being answered takes memory and time, so the peak sets how many GPUs serve it."
    template = "projects/wizard/load.html"
    unsure_label = "I’m not sure"

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return bool(cls.subjects(answers))

    @classmethod
    def subjects(cls, answers: Answers) -> set[str]:
        return {name for name, work in workloads_of(answers).items() if work["kind"] == "inference"}

    def _keys(self, workload_id: str, names: tuple[str, ...]) -> list[str]:
        work = self.questions.workloads[workload_id]
        model = model_of(work, self.catalog)
        rare = ("requests_per_s", *(ONLY_WHEN_WRITING if model and model.is_encoder else ()))
        return [workload_key(workload_id, name) for name in names if name in work or name not in rare]

    def _preset(self, workload_id: str) -> str:
        asked = self.questions[workload_key(workload_id, "preset")]
        return str(asked.value or asked.default)

    def _shows_both(self, workload_id: str) -> bool:
        """An answer that counts stays in view, even if its preset would hide it."""
        work, (kind, hidden) = self.questions.workloads[workload_id], _kind_of_load(self._preset(workload_id))
        return bool(work["load"] != kind) if "load" in work else any(name in work for name in hidden)

    def make_form(self) -> AnswersForm:
        self.ids = sorted(self.subjects(self.answers))
        keys = [key for each in self.ids for key in self._keys(each, ASKED)]
        keys += [workload_key(each, "load") for each in self.ids if self._shows_both(each)]
        self.form = form = AnswersForm(self.questions, self.data, keys)
        for each in self.ids:
            key = workload_key(each, "preset")
            self.as_radios(key, [(name, label, PRESET_NOTES[name]) for name, label in PRESET_NAMES.items()])
            form.fields[key].initial = self._preset(each)
            form.fields[workload_key(each, "users")].label = "Or: people with access"
        return form

    def _sized_for(self, workload_id: str) -> str:
        """The load that counts, in a sentence."""
        work = self.now.workloads[workload_id]
        at_once, people = (self.now[workload_key(workload_id, name)] for name in LIVE[:2])
        stated = stated_load(work)
        if stated == "concurrent_requests":
            overridden = " The head count is not used." if people.value else ""
            return f"We size for {count(at_once.value, 'request')} at once.{overridden}"
        if stated == "users":
            task = as_resolved(Setting(self.now.answers, work, self.catalog))
            return _people_as_a_rate(task.people) if task and task.people else ""
        if stated:
            return ""
        usual = count(at_once.default, "request")
        if work.get("preset") == "batch":
            return f"Without the size of a batch, we assume {usual} at once."
        return f"Either figure will do. With neither, we assume {usual} at once."

    @property
    def served(self) -> list[Served]:
        return [
            Served(
                id=each,
                name=self.questions.subject(each),
                preset=self.form[workload_key(each, "preset")],
                live=self.form.bound(self._keys(each, LIVE)),
                batch=self.form.bound(self._keys(each, BATCH)),
                figures=self.form.bound(self._keys(each, (*FIGURES, "utilization"))),
                either=self.form.bound([workload_key(each, "load")]),
                sized_for=self._sized_for(each),
            )
            for each in self.ids
        ]

    def regions(self) -> dict[str, str]:
        return {f"sized-for-{each}": escape(self._sized_for(each)) for each in self.ids}

    def typed(self) -> Changes:
        said = super().typed()
        for each in self.ids:
            key, work = workload_key(each, "preset"), self.questions.workloads[each]
            preset = said.get(key) or self._preset(each)
            if preset == self._preset(each):
                # It was ticked when the page was drawn, perhaps only as the default.
                said[key] = work.get("preset")
            if not self._shows_both(each):
                # What the preset hides is kept, and set aside.
                kind, hidden = _kind_of_load(preset)
                has_both = "load" in work or any(said.get(key) for key in self._keys(each, hidden))
                said[workload_key(each, "load")] = kind if has_both else None
                self.forgive(self._keys(each, hidden))
        return said
