"""Forms that customers and staff share."""

import re
import unicodedata
from typing import TYPE_CHECKING, Any

from django import forms

from upstation.projects.models import Project

if TYPE_CHECKING:
    ModelForm = forms.ModelForm[Any]
else:
    ModelForm = forms.ModelForm


def one_line(text: str) -> str:
    """Text that is safe in a mail header or a file name: no line breaks or other control characters."""
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


def whole_number(text: str | None) -> int:
    """An id or a version that a page sent back, or 0, which none has."""
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else 0


class ContactForm(ModelForm):
    class Meta:
        model = Project
        fields = ["name", "customer", "contact_name", "contact_email", "contact_phone"]

    def clean(self) -> dict[str, Any]:
        return {
            name: text if name == "message" else one_line(text) for name, text in self.cleaned_data.items()
        }
