from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

from sizing.engine.catalog.snapshot import Catalog
from upstation.projects.answers.asked import AnswerError, Questionnaire
from upstation.projects.answers.forms import AnswerField, AnswersForm, look_of
from upstation.projects.answers.keys import Answers, Changes, merged


class Page:
    """A form over some of the answers. `answers` are those that the page was first drawn from.

    `questions` reads those, and `now` reads them with what has been typed since.
    """

    name = ""
    label = ""
    title = ""
    why = ""
    template = "projects/wizard/details.html"
    # The words on the "not sure" button, where there is one.
    unsure_label = ""
    # Set by `pressed` when the same page should be shown again, as after adding a model.
    stays = False
    # Where on the page it then opens.
    anchor = "chosen"

    def __init__(
        self,
        answers: Answers,
        catalog: Catalog,
        data: QueryDict | None = None,
        files: Mapping[str, Any] | None = None,
    ) -> None:
        self.answers, self.catalog, self.data, self.files = answers, catalog, data, files or {}
        self.questions = self.now = Questionnaire(answers, catalog)
        self.form = self.make_form()

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return True

    @classmethod
    def subjects(cls, answers: Answers) -> set[str]:
        """What it asks about. After a change that brings a new one, it is asked on the way back to Check."""
        return set()

    @property
    def may_fetch(self) -> bool:
        """Whether sending it can make a request to another site."""
        return False

    def make_form(self) -> AnswersForm:
        raise NotImplementedError

    def typed(self) -> Changes:
        """What every field says, changed or not. One that can't be read says what it did before the edit."""
        return self.form.readable() | {key: self._before(key, field) for key, field in self._unreadable()}

    def check(self, typed: Changes) -> None:
        """Adds the faults that lie between fields to the form."""

    def pressed(self, action: str) -> Changes:
        """What a button changes, beyond what was typed. Faults are added to the form."""
        return {f"unsure.{self.name}": action == "unsure" or None} if action in ("continue", "unsure") else {}

    def _unreadable(self) -> list[tuple[str, AnswerField]]:
        fields = self.form.fields.items()
        failed = [
            (key, f) for key, f in fields if key in self.form.data and key not in self.form.cleaned_data
        ]
        return [(key, field) for key, field in failed if isinstance(field, AnswerField)]

    def _before(self, key: str, field: AnswerField) -> object:
        """Saving as one types stores 17 on the way to "17x". So the page lists what each edit ended on."""
        for text in reversed(self.data.getlist(f"was:{key}") if self.data else []):
            with suppress(AnswerError):
                return field.asked.read(text)
        return field.asked.value

    @property
    def earlier_edits(self) -> list[tuple[str, str]]:
        """Those lists, for a page that is drawn again."""
        sent = self.data.lists() if self.data else ()
        return [(name, text) for name, texts in sent if name.startswith("was:") for text in texts]

    def follow(self, typed: Changes) -> None:
        """Brings the defaults and notes beside each field up to date with what was typed."""
        self.now = Questionnaire(merged(self.form.questions.answers, typed), self.catalog)
        for key, field in self.form.fields.items():
            if isinstance(field, AnswerField) and key in typed:
                look = look_of(self.now[key])
                if look.help_text != field.look.help_text:
                    self.form[key].help_text = look.help_text
                if look.placeholder != field.look.placeholder:
                    field.widget.attrs["placeholder"] = look.placeholder

    def regions(self) -> dict[str, str]:
        """The HTML of whatever else follows the typing, by the id of its element."""
        return {}

    def as_radios(self, key: str, options: Iterable[tuple[str, str, str]]) -> None:
        """Shows a choice as cards, each given as its value, its label and a line beneath."""
        markup = "<span>{} <small>{}</small></span>"
        choices = [(value, format_html(markup, label, note)) for value, label, note in options]
        self.form.fields[key].widget = forms.RadioSelect(choices=choices)

    def forgive(self, keys: Iterable[str]) -> None:
        """Drops the faults of fields that are out of sight, which nobody could mend."""
        for key in keys:
            cast(dict[str, Any], self.form.errors).pop(key, None)
