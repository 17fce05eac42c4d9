"""Questions as Django form fields, named by their keys."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms

from sizing.readers.numbers import BILLIONS, PERCENT
from upstation.projects.answers.asked import AnswerError, Asked, Questionnaire, choice_text
from upstation.projects.answers.keys import Changes, Value
from upstation.projects.answers.options import BY_BUILD


def _options(asked: Asked) -> list[tuple[str, str]]:
    options = {choice_text(value): label for value, label in (asked.choices or {}).items()}
    if asked.question.required:
        return list(options.items() if asked.value else {"": "Choose one", **options}.items())
    if asked.schema.get("default") is not None and asked.question.name not in BY_BUILD:
        # Choosing the request's own default is the same as saying nothing.
        usual = choice_text(asked.default)
        return [("" if value == usual else value, label) for value, label in options.items()]
    blank = (
        asked.question.otherwise
        if asked.default is None or asked.question.name in BY_BUILD
        else f"Not sure ({asked.default_text})"
    )
    return [("", blank or "Not said"), *options.items()]


class Look(NamedTuple):
    """All that a question's field shows. Without `options` it is typed in, and `unit` goes beside it."""

    label: str
    help_text: str
    initial: str
    unit: str
    options: tuple[tuple[str, str], ...] | None
    placeholder: str
    is_long: bool
    reshapes: bool


def look_of(asked: Asked) -> Look:
    question, is_typed = asked.question, asked.choices is None
    default_text = asked.default_text if is_typed else ""
    help_text = f"{question.help} If left empty: {default_text}.".strip() if default_text else question.help
    return Look(
        label=question.label,
        help_text=f"Not used: {unused}." if (unused := asked.unused) else help_text,
        initial=asked.write(asked.value),
        unit="" if question.unit in (PERCENT, BILLIONS) else question.unit.name,
        options=None if is_typed else tuple(_options(asked)),
        placeholder=asked.write(asked.default) if is_typed else "",
        is_long=asked.is_file,
        reshapes=question.reshapes,
    )


def _widget(look: Look) -> forms.Widget:
    if look.options is not None:
        return forms.Select({"data-reshapes": ""} if look.reshapes else {}, look.options)
    if look.is_long:
        return forms.Textarea({"rows": 6, "spellcheck": "false"})
    return forms.TextInput({"autocomplete": "off", "placeholder": look.placeholder})


class LookField(forms.Field):
    def __init__(self, look: Look) -> None:
        self.look, self.unit = look, look.unit
        super().__init__(
            required=False,
            label=look.label,
            help_text=look.help_text,
            initial=look.initial,
            widget=_widget(look),
        )


class AnswerField(LookField):
    """Cleans to the value that is stored, or to None."""

    def __init__(self, asked: Asked) -> None:
        self.asked = asked
        super().__init__(look_of(asked))

    def clean(self, value: str | None) -> Value | None:
        try:
            return self.asked.read(value or "")
        except AnswerError as error:
            raise forms.ValidationError(str(error)) from None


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
