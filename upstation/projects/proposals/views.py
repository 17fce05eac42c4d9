"""Issued proposals, as customers and staff read them. Both see the same; only the addresses differ."""

from contextlib import suppress

from django.db import DatabaseError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from sizing.documents.formats import day
from sizing.documents.pdf.cover import printed_title
from sizing.documents.proposal.offer import Option
from sizing.documents.proposal.view import proposal_view
from upstation.projects.access import Access
from upstation.projects.commercials import OPTION_LETTERS
from upstation.projects.comparison import Column, compare
from upstation.projects.downloads import pdf_response, spreadsheet, word_response
from upstation.projects.models import Proposal, Reply
from upstation.projects.proposals.content import Content, content_of
from upstation.projects.proposals.listed import address, listed, pick
from upstation.projects.proposals.sending import sending_context
from upstation.projects.services.mailing import note_opening


def _by_prefix(content: Content) -> dict[str, Option]:
    """Each option, by what its spreadsheets' names start with: nothing, "option-b-" and "option-c-"."""
    prefixes = ["", *(f"option-{letter}-" for letter in OPTION_LETTERS[1:])]
    return dict(zip(prefixes, content.options, strict=False))


def _note_opening(request: HttpRequest, access: Access, issued: Proposal) -> None:
    if access.link and request.method == "GET" and not request.user.is_authenticated:
        # A database that can't be written to must not keep the customer from reading.
        with suppress(DatabaseError):
            note_opening(issued, access.link)


def _replies(access: Access, issued: Proposal) -> QuerySet[Reply]:
    """Staff see them all, and a customer those that came through their own link."""
    return issued.replies.filter(link=access.link) if access.link else issued.replies.all()


@require_safe
def proposal(request: HttpRequest, access: Access, revision: int) -> HttpResponse:
    revisions = listed(access)
    entry = pick(revisions, revision)
    content = content_of(entry.proposal)
    context = {
        "access": access,
        "entry": entry,
        "revisions": revisions,
        "content": content,
        "title": printed_title(content.title, content.design),
        "offer": proposal_view(
            content.options, content.wording, seller=content.seller, customer=content.customer
        ),
        "files": _by_prefix(content),
        "replies": _replies(access, entry.proposal),
        "compare_url": address(access, "compare"),
    }
    if access.user:
        context |= sending_context(request, entry)
    _note_opening(request, access, entry.proposal)
    return render(request, "projects/proposals/proposal.html", context)


@require_safe
def proposal_file(request: HttpRequest, access: Access, revision: int, name: str) -> HttpResponseBase:
    issued = get_object_or_404(access.project.proposals, revision=revision)
    _note_opening(request, access, issued)
    stem = f"{issued.number}-r{issued.revision}"
    if name == "proposal.pdf":
        return pdf_response(bytes(issued.pdf), f"{stem}-{name}")
    if name == "proposal.docx":
        if not issued.docx:
            raise Http404
        return word_response(bytes(issued.docx), f"{stem}-{name}")
    options = _by_prefix(content_of(issued))
    prefix = max((each for each in options if name.startswith(each)), key=len)
    option, stem = options[prefix], f"{stem}-{prefix}".removesuffix("-")
    title = ", ".join(filter(None, [str(issued), option.name]))
    return spreadsheet(name.removeprefix(prefix), option.design, option.quote, stem=stem, title=title)


@require_safe
def compare_revisions(request: HttpRequest, access: Access) -> HttpResponse:
    revisions = listed(access)
    if not revisions:
        raise Http404
    pair = [
        pick(revisions, request.GET.get("from", revisions[:2][-1].proposal.revision)),
        pick(revisions, request.GET.get("to", revisions[0].proposal.revision)),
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
            **content.particulars,
        }
        columns.append(
            Column(
                f"Revision {entry.proposal.revision}", entry.proposal, content.design, content.quote, words
            )
        )
    context = {"access": access, "revisions": revisions, "pair": pair, "comparison": compare(columns)}
    return render(request, "projects/proposals/compare.html", context)
