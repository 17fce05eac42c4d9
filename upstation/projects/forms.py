"""Forms that customers and staff share."""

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


class ContactForm(ModelForm):
    class Meta:
        model = Project
        fields = ["name", "customer", "contact_name", "contact_email", "contact_phone"]

    def clean(self) -> dict[str, Any]:
        return {
            name: text if name == "message" else one_line(text) for name, text in self.cleaned_data.items()
        }
