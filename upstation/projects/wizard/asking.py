"""One visit to a page of questions: show it, follow the typing, or save it and move on."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from upstation.core.limits import refusal
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import Changes
from upstation.projects.outcome import Outcome
from upstation.projects.services.saving import SaveRefusedError
from upstation.projects.wizard.draft import Draft
from upstation.projects.wizard.estimate import estimate_of
from upstation.projects.wizard.pages.base import Page
from upstation.projects.wizard.steps import STEPS, before, progress

SEARCHES = ("search", "all")


@dataclass
class Visit:
    """`onward` gives the address to go to after a save, for the button that was pressed."""

    request: HttpRequest
    draft: Draft
    page: Page
    onward: Callable[[str], str]
    returns: bool = False

    def respond(self) -> HttpResponse:
        if self.request.method != "POST":
            return self._show(self.draft.outcome())
        if self.request.headers.get("HX-Request"):
            return self._follow_typing()
        return self._submit(self._action())

    def _action(self) -> str:
        # Enter presses a form's first button, whatever field it is pressed in.
        action = self.request.POST.get("action", "enter")
        if action == "enter":
            return "search" if self.request.POST.get("q", "").strip() else "continue"
        return action

    def _follow_typing(self) -> HttpResponse:
        """Keeps what is complete, so that a reload loses nothing. Only the estimate and messages go back."""
        form, said = self.page.form, self.page.said("preview")
        outcome = self.draft.outcome(said)
        if self.draft.access and not form.errors and not self._own_faults(outcome):
            self._save(said)
        self.page.forgive([key for key in form.fields if not self.request.POST.get(key, "").strip()])
        return self._show(outcome, live=True)

    def _own_faults(self, outcome: Outcome) -> dict[str, str]:
        """Faults in other answers wait for the check page, which links to each."""
        fields = self.page.form.fields
        return {error["field"]: error["message"] for error in outcome.errors if error["field"] in fields}

    def _submit(self, action: str) -> HttpResponse:
        form = self.page.form
        said = self.page.said("preview" if action in (*SEARCHES, "back") else action)
        if action in ("back", "unsure"):
            # Neither asks for a finished page: what can't be used is left as it was.
            said = {} if form.errors or self._own_faults(self.draft.outcome(said)) else said
            form.errors.clear()
        if action == "unsure":
            said |= self.page.unsure()
        elif action == "continue" and self.page.name != "models":
            said[f"unsure.{self.page.name}"] = None
        outcome = self.draft.outcome(said)
        if action == "continue":
            for key, message in self._own_faults(outcome).items():
                if key not in form.errors:
                    form.add_error(key, message)
        if form.errors or action in SEARCHES:
            return self._show(outcome)
        if self.draft.access is None and (refused := refusal(self.request, "projects")):
            return refused
        self._save(said)
        return self._show(self.draft.outcome()) if form.errors else redirect(self.onward(action))

    def _save(self, said: Changes) -> None:
        form = self.page.form
        try:
            conflicts = self.draft.save(said)
        except SaveRefusedError as error:
            form.add_error(None, str(error))
            return
        questions = Questionnaire(self.draft.answers, self.draft.catalog)
        for key, conflict in conflicts.items():
            theirs = questions[key].say(conflict.theirs)
            message = f"Someone else has just changed this to “{theirs}”. Continue to keep yours."
            if key in form.fields:
                form.add_error(key, message)
            else:
                form.add_error(None, f"{questions.label(key)}: {message}")
        if conflicts and self.draft.access:
            self.draft.told = self.draft.access.scenario.version

    def _show(self, outcome: Outcome, *, live: bool = False) -> HttpResponse:
        draft, name = self.draft, self.page.name
        is_step = name in STEPS
        context = {
            "page": self.page,
            "form": self.page.form,
            "draft": draft,
            "estimate": estimate_of(outcome),
            "returns": self.returns,
            "progress": progress(name, draft.token, draft.answers) if is_step else None,
            "has_back": self.returns or (is_step and bool(before(name, draft.answers))),
        }
        template = "projects/wizard/live.html" if live else self.page.template
        failed = bool(self.page.form.errors) and not live
        return render(self.request, template, context, status=422 if failed else 200)
