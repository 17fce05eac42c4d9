"""One page for customers and staff: read a file, show what it would change, and save that when asked."""

from dataclasses import asdict, dataclass
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from sizing.documents.drawings.traffic import load_over_time
from sizing.readers.traffic.reading import MAX_BYTES
from sizing.readers.traffic.summary import Traffic
from upstation.core.errors import problem
from upstation.core.limits import refusal
from upstation.core.middleware import takes_up_to
from upstation.projects.access import Access
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.editor.views import questions_of
from upstation.projects.evidence.forms import BenchmarkForm, LogForm
from upstation.projects.evidence.offers import Offer
from upstation.projects.forms import whole_number
from upstation.projects.services.saving import SaveRefusedError, save


@dataclass
class Visit:
    request: HttpRequest
    access: Access
    workload_id: str

    @property
    def questions(self) -> Questionnaire:
        return questions_of(self.access.scenario)

    @property
    def back(self) -> str:
        if self.access.user:
            return self.access.scenario.get_absolute_url()
        load = reverse("projects:step", args=[self.access.token, "load"])
        return f"{load}?{self.request.GET.urlencode()}".removesuffix("?")

    @property
    def _salt(self) -> str:
        return f"evidence:{self.access.project.pk}:{self.workload_id}"

    def show(self, offer: Offer | None = None, status: int = 200, **forms: Any) -> HttpResponse:
        questions, scenario = self.questions, self.access.scenario
        work = questions.workloads[self.workload_id]
        kept = (offer.said if offer else work).get("traffic")
        traffic = Traffic.model_validate_json(kept) if kept else None
        context = {
            "access": self.access,
            "back": self.back,
            "subject": questions.subject(self.workload_id),
            "offer": offer,
            "rows": offer and offer.rows(questions, self.workload_id),
            "signed": offer and signing.dumps(asdict(offer), salt=self._salt, compress=True),
            "seen": scenario,
            "traffic": traffic,
            "chart": traffic and load_over_time(traffic),
            "log": LogForm(questions, self.workload_id),
            "benchmark": BenchmarkForm(questions, self.workload_id),
        }
        return render(self.request, "projects/evidence.html", context | forms, status=status)

    def read(self) -> HttpResponse:
        request = self.request
        if refused := refusal(request, "logs"):
            return refused
        kind = BenchmarkForm if request.POST.get("action") == BenchmarkForm.prefix else LogForm
        form = kind(self.questions, self.workload_id, request.POST, request.FILES)
        offer = form.offer()
        return self.show(offer, 200 if offer else 422, **{str(form.prefix): form})

    def take(self) -> HttpResponse:
        request, scenario = self.request, self.access.scenario
        try:
            offer = Offer(**signing.loads(request.POST.get("offer", ""), salt=self._salt))
        except signing.BadSignature:
            return problem(
                request, 400, "Those figures couldn't be read", "Go back, and send the file again."
            )
        scenario_seen, base = (whole_number(request.POST.get(name)) for name in ("scenario", "version"))
        changes, author = offer.changes(self.workload_id), self.access.user
        try:
            has_moved = scenario_seen != scenario.pk
            if has_moved or save(scenario, changes, base=base, author=author, together=True).conflicts:
                raise SaveRefusedError("Someone has changed these answers meanwhile. Compare them again.")
        except SaveRefusedError as error:
            messages.warning(request, f"Nothing was saved. {error}")
            return self.show(offer, 409)
        messages.success(
            request, "The figures from your file are now the answers. You can still change them."
        )
        return redirect(self.back)


@takes_up_to(MAX_BYTES)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def evidence(request: HttpRequest, access: Access, workload: str) -> HttpResponse:
    if not access.can_edit:
        return render(request, "projects/wizard/closed.html", {"access": access}, status=403)
    visit = Visit(request, access, workload)
    if visit.questions.workloads.get(workload, {}).get("kind") != "inference":
        messages.warning(request, "That model is no longer served in this design, so nothing was changed.")
        return redirect(visit.back)
    if request.method != "POST":
        return visit.show()
    return visit.take() if request.POST.get("action") == "take" else visit.read()
