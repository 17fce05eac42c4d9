"""One visit to a page of questions: show it, follow the typing, or save it and move on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.text import Truncator

from upstation.core.limits import refusal
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import Changes, merged, split_key
from upstation.projects.outcome import Outcome
from upstation.projects.services.saving import SaveRefusedError
from upstation.projects.wizard.draft import Draft
from upstation.projects.wizard.estimate import estimate_of
from upstation.projects.wizard.pages.base import Page
from upstation.projects.wizard.steps import STEPS, before, progress

# These only draw the page again, with another list of models.
LOOKING = ("search", "all", "change")
# These don't ask for a finished page.
LEAVING = ("back", "go", "unsure")
LIVE_REGIONS = ("estimate", "standing")


def start_afresh(request: HttpRequest, draft: Draft) -> HttpResponse:
    """For a page whose scenario has been deleted. Nothing is saved, and what it held is told back."""
    questions, held = Questionnaire(draft.answers, draft.catalog), []
    for key, text in request.POST.dict().items():
        with suppress(KeyError):
            if text and (asked := questions[key]).write(asked.value) != text:
                held.append(f"{asked.question.label}: {Truncator(text).chars(40)}")
    message = "A sales engineer has replaced the design since this page was opened, so it can’t be saved."
    if request.headers.get("HX-Request"):
        notice = render_to_string("projects/wizard/standing.html", {"refusals": [message]})
        return JsonResponse({"regions": {"standing": notice}, "fields": {}})
    differences = f" Your page differed in: {'; '.join(held[:20])}." if held else ""
    messages.warning(request, f"{message} These are its answers now.{differences}")
    return redirect("projects:check", draft.token)


@dataclass
class Visit:
    """`onward` gives the address to go to after a save, for the button that was pressed."""

    request: HttpRequest
    draft: Draft
    page: Page
    onward: Callable[[str], str]
    returns: bool = False
    typed: Changes = field(default_factory=dict)

    def respond(self) -> HttpResponse:
        if self.request.method != "POST":
            return self._show()
        self.typed = self.page.typed()
        self.page.follow(self.typed)
        if self.request.headers.get("HX-Request"):
            return self._follow_typing()
        return self._submit(self._action())

    def _action(self) -> str:
        # Enter presses a form's first button, whatever field it is pressed in.
        action = self.request.POST.get("action", "enter")
        if action == "enter":
            return "search" if self.request.POST.get("q", "").strip() else "continue"
        return action

    @property
    def _button(self) -> str:
        return "Continue" if self.page.name in STEPS else "Save"

    def _follow_typing(self) -> HttpResponse:
        """Saves what can be read, so that a reload loses nothing. The reply replaces no input."""
        form, draft = self.page.form, self.draft
        self.page.check(self.typed)
        self.page.forgive([key for key in form.fields if not self.request.POST.get(key, "").strip()])
        self._keep_typed()
        context = self._context() | {"refusals": form.non_field_errors()}
        regions = {name: render_to_string(f"projects/wizard/{name}.html", context) for name in LIVE_REGIONS}
        fields = {
            each.auto_id: {
                "error": " ".join(map(str, each.errors)),
                "help": each.help_text,
                "placeholder": each.field.widget.attrs.get("placeholder"),
            }
            for each in form
        }
        reply = {"regions": regions | self.page.regions(), "fields": fields, "told": str(draft.told)}
        return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})

    def _submit(self, action: str) -> HttpResponse:
        form, verb = self.page.form, action.partition(":")[0]
        if self.draft.is_closed or verb in LOOKING:
            self._keep_typed()
            return self._show()
        if self.page.may_fetch and (refused := refusal(self.request, "fetches")):
            return refused
        said = self.typed | self.page.pressed(action)
        dropped = self._drop_faults() if verb in LEAVING else []
        if verb == "continue" and not self.page.stays:
            self.page.check(self.typed)
            self._add_faults(self.draft.outcome(said))
        if form.errors:
            self._keep_typed()
            return self._show()
        if self.draft.access is None and (refused := refusal(self.request, "projects")):
            return refused
        self._save(said, is_sent=True)
        if form.errors:
            return self._show()
        for message in dropped:
            messages.warning(self.request, message)
        return redirect(self.onward(action))

    def _drop_faults(self) -> list[str]:
        """What can't be read is left as it was, and the next page says so."""
        form = self.page.form
        dropped = [
            f"What you typed for “{each.label}” wasn’t saved. {each.errors[0]}"
            for each in form
            if each.errors and each.value()
        ]
        self.page.forgive([each.name for each in form])
        return dropped

    def _add_faults(self, outcome: Outcome) -> None:
        """Faults in other answers wait for the check page, which links to each."""
        form = self.page.form
        for error in outcome.errors:
            if error["field"] in form.fields and error["field"] not in form.errors:
                form.add_error(error["field"], error["message"])

    def _keep_typed(self) -> None:
        if self.draft.access and not self.draft.is_closed:
            self._save(self.typed, is_sent=False)

    def _save(self, said: Changes, *, is_sent: bool) -> None:
        form = self.page.form
        try:
            contested = self.draft.save(said, is_sent=is_sent)
        except SaveRefusedError as error:
            form.add_error(None, str(error))
            return
        now = Questionnaire(self.draft.answers, self.draft.catalog)
        for key in sorted(contested):
            workload_id, name = split_key(key)
            if workload_id and name == "kind" and key not in now.answers:
                title = self.page.now.title(workload_id)
                message = f"Someone else has removed “{title}”. Press {self._button} to put it back."
                form.add_error(None, message)
                continue
            theirs = now[key].say(now.answers.get(key))
            did = (
                "In the new design this is"
                if self.draft.has_moved
                else "Someone else has just changed this to"
            )
            message = f"{did} “{theirs}”. Press {self._button} to keep yours."
            if key in form.fields:
                form.add_error(key, message)
            else:
                form.add_error(None, f"{self.page.now.label(key)}: {message}")

    def _differing(self, *, edited: bool) -> list[str]:
        """Where the page and the project disagree: its own answer if that was edited, or else theirs."""
        draft, edits = self.draft, self.draft.edits(self.typed)
        shown = merged(draft.seen, self.typed)
        told = Questionnaire(shown if edited else draft.answers, draft.catalog)
        keys = [
            key for key in self.typed if (key in edits) == edited and shown.get(key) != draft.answers.get(key)
        ]
        return [f"{self.page.now.label(key)}: {told[key].say(told[key].value)}" for key in keys]

    def _context(self) -> dict[str, Any]:
        draft = self.draft
        return {
            "draft": draft,
            "button": self._button,
            "page_url": self.request.get_full_path(),
            "estimate": estimate_of(draft.outcome(self.typed)),
            "unsaved": self._differing(edited=True) if draft.is_closed else [],
            "outdated": self._differing(edited=False),
        }

    def _show(self) -> HttpResponse:
        draft, name, form = self.draft, self.page.name, self.page.form
        is_step = name in STEPS
        context = self._context() | {
            "page": self.page,
            "form": form,
            "returns": self.returns,
            "progress": progress(name, draft.token, draft.answers) if is_step else None,
            "has_back": self.returns or (is_step and bool(before(name, draft.answers))),
        }
        status = 403 if draft.is_closed else 422 if form.errors else 200
        return render(self.request, self.page.template, context, status=status)
