"""The design pane's questions, in sections.

Some eighty fields are redrawn whenever a colleague saves. Django runs several templates for each, although
nearly all are as they were, so each is drawn once.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from django import forms
from django.template.loader import render_to_string

from upstation.projects.answers.asked import Asked, Questionnaire
from upstation.projects.answers.forms import Look, LookField, look_of
from upstation.projects.answers.jobs import in_hours
from upstation.projects.answers.keys import MODEL_FIELDS, split_key
from upstation.projects.answers.project import SECTIONS

# The questions that come up on most calls. A workload's others are folded away until one is answered.
USUAL_QUESTIONS = {
    *MODEL_FIELDS,
    "precision",
    *("preset", "concurrent_requests", "input_tokens", "output_tokens", "max_ttft_ms", "max_itl_ms"),
    *("objective", "gpu_hours", "tokens_b", "steps", "response_tokens", "days", "runs_per_month", "method"),
    *("gpus", "coupled", "fp64", "memory_gb", "demand", "rate_per_gpu"),
}
HALF_WIDTH_CHARS = 21


@dataclass
class Group:
    """Drawn fields, and how many of them have an answer."""

    fields: list[str] = field(default_factory=list)
    said: int = 0

    def add(self, asked: Asked) -> None:
        look = look_of(asked)
        # A config.json is too long to keep.
        self.fields.append(
            (_drawn.__wrapped__ if look.is_long else _drawn)(asked.key, look, bool(asked.unused))
        )
        self.said += asked.key in asked.setting.answers


@dataclass
class Section:
    name: str
    title: str
    workload_id: str | None = None
    serves: bool = False
    usual: Group = field(default_factory=Group)
    others: Group = field(default_factory=Group)


@lru_cache(maxsize=1024)
def _drawn(key: str, look: Look, unused: bool) -> str:
    form = forms.Form()
    form.fields[key] = control = LookField(look)
    control.widget.attrs["data-wide"] = any(len(label) > HALF_WIDTH_CHARS for _, label in look.options or ())
    control.widget.attrs["data-unused"] = unused
    return render_to_string("forms/field.html", {"field": form[key], "unit": look.unit})


def _is_usual(name: str, asked: Asked) -> bool:
    return name in USUAL_QUESTIONS or (name == "measured_on" and in_hours(asked.setting))


def sections(questions: Questionnaire) -> list[Section]:
    """One for each workload, then one for each group of questions that has any to show."""
    works = {
        each: Section(f"workload-{each}", questions.title(each), each, work["kind"] == "inference")
        for each, work in questions.workloads.items()
    }
    groups = {name: Section(name, title) for name, (title, _) in SECTIONS.items()}
    homes = {question.name: groups[name] for name, (_, group) in SECTIONS.items() for question in group}
    for asked in questions:
        workload_id, name = split_key(asked.key)
        if workload_id:
            work = works[workload_id]
            (work.usual if _is_usual(name, asked) else work.others).add(asked)
        elif name in homes:
            homes[name].usual.add(asked)
    return [each for each in (*works.values(), *groups.values()) if each.usual.fields or each.others.fields]
