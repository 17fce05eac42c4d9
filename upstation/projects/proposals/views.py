"""Issued proposals, as customers and staff read them. Both see the same; only the addresses differ."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from sizing.documents.formats import day
from sizing.documents.pdf.cover import printed_title
from sizing.documents.sections.view import design_view
from upstation.projects.access import Access
from upstation.projects.commercials import WITH_WORKING
from upstation.projects.comparison import Column, compare
from upstation.projects.downloads import pdf_response, spreadsheet
from upstation.projects.models import Link, Proposal
from upstation.projects.proposals.content import content_of
from upstation.projects.services.links import live_link


@dataclass(frozen=True)
class Listed:
    proposal: Proposal
    url: str
    superseded: bool


def _address(access: Access, name: str, *args: int) -> str:
    if access.link:
        return reverse(f"projects:{name}", args=[access.token, *args])
    return reverse(f"projects:staff_{name}", args=[access.project.pk, *args])


def listed(access: Access) -> list[Listed]:
    """The project's proposals, the latest first."""
    proposals = access.project.proposals.select_related("issued_by").defer("answers", "commercials")
    return [
        Listed(proposal, _address(access, "proposal", proposal.revision), superseded=place > 0)
        for place, proposal in enumerate(proposals)
    ]


def _address_to_send(request: HttpRequest, access: Access, revision: int) -> str:
    link = live_link(access.project, Link.Kind.VIEW) if access.user else None
    return (
        request.build_absolute_uri(reverse("projects:proposal", args=[link.token, revision])) if link else ""
    )


def _pick(revisions: list[Listed], revision: object) -> Listed:
    for entry in revisions:
        if str(entry.proposal.revision) == str(revision):
            return entry
    raise Http404


@require_safe
def proposal(request: HttpRequest, access: Access, revision: int) -> HttpResponse:
    revisions = listed(access)
    entry = _pick(revisions, revision)
    content = content_of(entry.proposal)
    context = {
        "access": access,
        "entry": entry,
        "revisions": revisions,
        "content": content,
        "title": printed_title(content.title, content.design),
        "view": design_view(content.design, content.quote),
        "customer_url": "" if entry.superseded else _address_to_send(request, access, revision),
        "compare_url": _address(access, "compare"),
    }
    return render(request, "projects/proposals/proposal.html", context)


@require_safe
def proposal_file(request: HttpRequest, access: Access, revision: int, name: str) -> HttpResponseBase:
    issued = get_object_or_404(access.project.proposals, revision=revision)
    stem = f"{issued.number}-r{issued.revision}"
    if name == "proposal.pdf":
        return pdf_response(bytes(issued.pdf), f"{stem}-{name}")
    content = content_of(issued)
    return spreadsheet(name, content.design, content.quote, stem=stem, title=str(issued))


@require_safe
def compare_revisions(request: HttpRequest, access: Access) -> HttpResponse:
    revisions = listed(access)
    if not revisions:
        raise Http404
    pair = [
        _pick(revisions, request.GET.get("from", revisions[:2][-1].proposal.revision)),
        _pick(revisions, request.GET.get("to", revisions[0].proposal.revision)),
    ]
    columns = []
    for entry in pair:
        content = content_of(entry.proposal)
        words = {
            "Valid until": day(entry.proposal.valid_until),
            "Title": printed_title(content.title, content.design),
            "Customer": content.customer,
            "Prepared by": content.engineer,
            "Summary": content.summary,
            "Terms": content.quote.terms,
            "Why it was issued with a blocker": entry.proposal.blocker_reason,
            "Appendix": "The working" if entry.proposal.commercials.get(WITH_WORKING) else "",
        }
        columns.append(
            Column(
                f"Revision {entry.proposal.revision}", entry.proposal, content.design, content.quote, words
            )
        )
    context = {"access": access, "revisions": revisions, "pair": pair, "comparison": compare(columns)}
    return render(request, "projects/proposals/compare.html", context)
