"""Forms that customers and staff share."""

import re
import unicodedata
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import HttpRequest

from upstation.projects.models import Project
from upstation.projects.services.details import CrossedError

if TYPE_CHECKING:
    ModelForm = forms.ModelForm[Any]
else:
    ModelForm = forms.ModelForm


def one_line(text: str) -> str:
    """Text that is safe in a mail header or a file name: no line breaks or other control characters."""
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


def site_of(request: HttpRequest) -> str:
    """What the links in a mail start with."""
    return request.build_absolute_uri("/").removesuffix("/")


def whole_number(text: str | None) -> int:
    """An id or a version that a page sent back, or 0, which none has."""
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else 0


def _tidied(details: dict[str, str]) -> dict[str, str]:
    return {name: text.strip() if name == "message" else one_line(text) for name, text in details.items()}


class ContactForm(ModelForm):
    """Each field carries the value that it was shown with, so only what was edited is written."""

    class Meta:
        model = Project
        fields = ["name", "customer", "contact_name", "contact_email", "contact_phone"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def seen(self) -> dict[str, str]:
        return _tidied({name: self.data.get(self[name].html_initial_name, "") for name in self.fields})

    def show_conflicts(self, crossed: CrossedError) -> None:
        """Their value now counts as seen, so that saving again overwrites it."""
        sent = dict(self.data.items())
        for name, conflict in crossed.conflicts.items():
            did = f"changed this to “{conflict.theirs}”" if conflict.theirs else "cleared this"
            self.add_error(
                name, f"{conflict.who} {did} first. Nothing is saved yet: save again to keep yours."
            )
            sent[self[name].html_initial_name] = conflict.theirs
        self.data = sent

    def edited(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def clean(self) -> dict[str, Any]:
        return _tidied(self.cleaned_data)
