"""Questions as Django form fields, named by their keys."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms

from sizing.documents.numbers import BILLIONS, PERCENT
from upstation.projects.answers import widgets
from upstation.projects.answers.asked import AnswerError, Asked, Questionnaire, choice_text
from upstation.projects.answers.keys import Changes, Value, workload_key
from upstation.projects.answers.project import SECTIONS
from upstation.projects.answers.work import WORK_QUESTIONS


def _options(asked: Asked) -> list[tuple[str, str]]:
    options = {choice_text(value): label for value, label in (asked.choices or {}).items()}
    if asked.question.required:
        return list(options.items() if asked.value else {"": "Choose one", **options}.items())
    if asked.schema.get("default") is not None:
        # Choosing the request's own default is the same as saying nothing.
        usual = choice_text(asked.default)
        return [("" if value == usual else value, label) for value, label in options.items()]
    blank = asked.default_text if asked.default is None else f"Not sure ({asked.default_text})"
    return [("", blank or "Not said"), *options.items()]


def _widget(asked: Asked) -> forms.Widget:
    attrs = {"data-reshapes": ""} if asked.question.reshapes else {}
    if asked.choices is not None:
        return widgets.Select(attrs, _options(asked))
    if asked.question.name == "config":
        return forms.Textarea({"rows": 6, "spellcheck": "false"})
    return widgets.TextInput({"autocomplete": "off", "placeholder": asked.write(asked.default)})


class AnswerField(forms.Field):
    """Cleans to the value that is stored, or to None. `unit` goes beside the input."""

    def __init__(self, asked: Asked) -> None:
        question, self.asked = asked.question, asked
        is_typed = asked.choices is None
        default = f" If left empty: {asked.default_text}." if is_typed and asked.default_text else ""
        self.unit = "" if question.unit in (PERCENT, BILLIONS) else question.unit.name
        super().__init__(
            required=False,
            label=question.label,
            help_text=(question.help + default).strip(),
            initial=asked.write(asked.value),
            widget=_widget(asked),
        )

    def clean(self, value: str | None) -> Value | None:
        try:
            return self.asked.read(value or "")
        except AnswerError as error:
            raise forms.ValidationError(str(error)) from None


class Section(NamedTuple):
    name: str
    title: str
    workload_id: str | None
    fields: list[forms.BoundField]


class AnswersForm(forms.Form):
    """The questions among `keys` that apply; by default, all of them."""

    def __init__(
        self,
        questions: Questionnaire,
        data: Mapping[str, Any] | None = None,
        keys: Iterable[str] | None = None,
    ) -> None:
        super().__init__(data)
        self.questions = questions
        for asked in questions if keys is None else (questions[key] for key in keys):
            if asked.applies:
                self.fields[asked.key] = AnswerField(asked)

    def bound(self, keys: Iterable[str]) -> list[forms.BoundField]:
        return [self[key] for key in keys if key in self.fields]

    def sections(self) -> list[Section]:
        """One for each workload, then one for each group of questions that has any to show."""
        sections = [
            Section(
                f"workload-{each}",
                self.questions.title(each),
                each,
                self.bound(workload_key(each, name) for name in WORK_QUESTIONS),
            )
            for each in self.questions.workloads
        ]
        for name, (title, group) in SECTIONS.items():
            sections.append(Section(name, title, None, self.bound(question.name for question in group)))
        return [section for section in sections if section.fields]

    def readable(self) -> Changes:
        """The answers that were sent and could be read."""
        self.is_valid()
        sent = (
            key for key, field in self.fields.items() if isinstance(field, AnswerField) and key in self.data
        )
        return {key: self.cleaned_data[key] for key in sent if key in self.cleaned_data}

    def changes(self) -> Changes:
        """Those of them that differ from what is stored."""
        answers = self.questions.answers
        return {key: value for key, value in self.readable().items() if value != answers.get(key)}
