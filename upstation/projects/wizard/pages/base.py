from collections.abc import Iterable, Mapping
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

from sizing.engine.catalog.snapshot import Catalog
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Answers, Changes


class Page:
    """A form over some of the answers. `answers` are those that the page was first drawn from."""

    name = ""
    label = ""
    title = ""
    why = ""
    template = "projects/wizard/details.html"
    # The words on the "not sure" button, where there is one.
    unsure_label = ""
    # Set by `said` when the same page should be shown again, as after adding a model.
    stays = False

    def __init__(
        self,
        answers: Answers,
        catalog: Catalog,
        data: QueryDict | None = None,
        files: Mapping[str, Any] | None = None,
    ) -> None:
        self.answers, self.catalog, self.data, self.files = answers, catalog, data, files or {}
        self.questions = Questionnaire(answers, catalog)
        self.form = self.make_form()

    @classmethod
    def applies(cls, answers: Answers) -> bool:
        return True

    def make_form(self) -> AnswersForm:
        raise NotImplementedError

    def said(self, action: str) -> Changes:
        """Every answer that this page sets, changed or not. Faults are added to the form."""
        return self.form.readable()

    def unsure(self) -> Changes:
        """What "not sure" sets."""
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
