"""Question 4: what becomes of it in eighteen months."""

from django import forms

from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import Changes
from upstation.projects.wizard.pages.base import Page

OUTLOOKS = (
    ("fixed", "It stays this size", "Everything is bought on day one."),
    (
        "proof_of_concept",
        "It is a proof of concept",
        "The smallest design that works, and what growing would replace.",
    ),
    (
        "platform",
        "It grows into a platform",
        "Day one is the first part of a larger cluster. Nothing is thrown away.",
    ),
    ("box", "It is one machine beside a desk", "A box of 1, 2 or 4 GPUs on a wall outlet, with no racks."),
)
SIZES = ("growth.extra_gpus", "growth.load_factor", "growth.months")


class GrowthPage(Page):
    name = "growth"
    label = "Growth"
    title = "What becomes of it in eighteen months?"
    why = "A network and power feeds sized only for today must be replaced to grow."
    template = "projects/wizard/growth.html"
    unsure_label = "I’m not sure"

    def make_form(self) -> AnswersForm:
        growing = {**self.answers, "deployment": None, "growth.outlook": "platform"}
        form = AnswersForm(Questionnaire(growing, self.catalog), self.data, SIZES)
        is_box = self.answers.get("deployment") == "workstation"
        form.fields["outlook"] = forms.ChoiceField(
            label="What becomes of it",
            choices=[(value, label) for value, label, _ in OUTLOOKS],
            initial="box" if is_box else self.answers.get("growth.outlook", "fixed"),
            error_messages={"required": "Choose one.", "invalid_choice": "Choose one from the list."},
        )
        return form

    @property
    def outlooks(self) -> tuple[tuple[str, str, str], ...]:
        return OUTLOOKS

    @property
    def sizes(self) -> list[forms.BoundField]:
        return self.form.bound(SIZES)

    def typed(self) -> Changes:
        said, outlook = super().typed(), self.form.cleaned_data.get("outlook")
        drawn = {key: self.answers.get(key) for key in ("deployment", "growth.outlook")}
        if outlook != "platform":
            self.forgive(SIZES)
        if outlook in (None, self.form.fields["outlook"].initial):
            return said | drawn
        if outlook == "box":
            return said | drawn | {"deployment": "workstation"}
        return said | {"deployment": None, "growth.outlook": outlook}

    def pressed(self, action: str) -> Changes:
        said = super().pressed(action)
        if action == "unsure":
            said["growth.outlook"] = None
        elif action == "continue" and self.form.cleaned_data.get("outlook") == "fixed":
            # It is ticked from the start, so only Continue makes it an answer.
            said["growth.outlook"] = "fixed"
        return said
