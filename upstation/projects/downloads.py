"""Files made from a design. Their names hold the project's number, and never anyone's own words."""

from collections.abc import Callable
from io import BytesIO
from urllib.parse import quote as percent_encode

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from sizing.documents.files import CSV_TYPE, DOCX_TYPE, XLSX_TYPE
from sizing.documents.files.bill_csv import bill_csv
from sizing.documents.files.installer import INSTALLER_FILES
from sizing.documents.files.workbook import bill_workbook
from sizing.documents.pdf import Pdf, RenderError, estimate_pdf
from sizing.engine.design.result import Design
from sizing.quote.pricing import Quote
from upstation.accounts.models import User
from upstation.core.errors import problem
from upstation.core.limits import refusal
from upstation.projects.access import Access
from upstation.projects.models import Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.proposals.content import cover_of, draft_of, fingerprint
from upstation.projects.proposals.options import OfferError
from upstation.projects.services.issuing import next_revision
from upstation.projects.services.kept_pdfs import keep_pdf
from upstation.projects.staleness import has_newer_catalog, retired_parts


def attachment(content: bytes, filename: str, content_type: str) -> FileResponse:
    response = FileResponse(
        BytesIO(content), as_attachment=True, filename=filename, content_type=content_type
    )
    response.block_size = 2**16
    add_never_cache_headers(response)
    return response


def pdf_response(content: bytes, filename: str) -> FileResponse:
    return attachment(content, filename, "application/pdf")


def word_response(content: bytes, filename: str) -> FileResponse:
    return attachment(content, filename, DOCX_TYPE)


def spreadsheet(name: str, design: Design, quote: Quote, *, stem: str, title: str) -> HttpResponseBase:
    filename = f"{stem}-{name}"
    if name == "bill.csv":
        return attachment(bill_csv(quote, design), filename, CSV_TYPE)
    if name == "bill.xlsx":
        return attachment(bill_workbook(quote, title, design), filename, XLSX_TYPE)
    if name not in INSTALLER_FILES:
        raise Http404
    file = INSTALLER_FILES[name]
    response = StreamingHttpResponse(file.chunks(design, stem), content_type=file.content_type)
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    add_never_cache_headers(response)
    return response


def _kept_pdf(
    request: HttpRequest, access: Access, kind: str, made_from: str, render: Callable[[], Pdf]
) -> HttpResponseBase:
    """Renders only when something that it prints has changed. Only a render counts against the limit."""
    kept = access.scenario.kept_pdfs.filter(kind=kind, fingerprint=made_from).first()
    if kept is None:
        if refused := refusal(request, "pdfs"):
            return refused
        try:
            pdf = render()
        except RenderError as error:
            failure = problem(request, 503, "The PDF couldn't be made", str(error))
            failure["Retry-After"] = "10"
            return failure
        kept = keep_pdf(access.scenario, kind, made_from, pdf)
    response = pdf_response(bytes(kept.content), f"{access.project.number}-{kind}.pdf")
    if kept.warning:
        response["X-Pdf-Warning"] = percent_encode(kept.warning)
    return response


def _preview(request: HttpRequest, access: Access, user: User, design: Design, name: str) -> HttpResponseBase:
    project, scenario = access.project, access.scenario
    revision = next_revision(project, project.proposals.first())
    try:
        draft = draft_of(scenario, design, user, revision=revision, reason="", preview=True)
    except OfferError as error:
        return problem(request, 409, "There is no proposal to preview yet", str(error))
    if name == "preview.docx":
        return word_response(draft.word_file(), f"{project.number}-{name}")
    made_from = fingerprint(scenario, draft.cover, draft.letter, draft.elsewhere)
    return _kept_pdf(request, access, "preview", made_from, draft.render)


def _estimate(request: HttpRequest, access: Access) -> HttpResponseBase:
    """The whole design is sized only for a PDF that isn't kept."""
    scenario, cover = access.scenario, cover_of(access.scenario)
    if has_newer_catalog(scenario):
        retired = retired_parts(scenario, outcome_of(scenario, explain=False).design)
        cover = cover.model_copy(update={"retired_parts": tuple(retired)})

    def render() -> Pdf:
        design, quote = _complete(scenario)
        return estimate_pdf(design, cover, quote)

    return _kept_pdf(request, access, "estimate", fingerprint(scenario, cover), render)


class _IncompleteError(Exception):
    """The answers give no design."""


def _complete(scenario: Scenario) -> tuple[Design, Quote]:
    outcome = outcome_of(scenario)
    if outcome.design is None or outcome.quote is None:
        raise _IncompleteError
    return outcome.design, outcome.quote


@require_safe
def draft_file(request: HttpRequest, access: Access, name: str) -> HttpResponseBase:
    project = access.project
    try:
        if name == "estimate.pdf":
            return _estimate(request, access)
        design, quote = _complete(access.scenario)
    except _IncompleteError:
        return problem(request, 409, "There is no design to download yet", "Complete the answers first.")
    if name in ("preview.pdf", "preview.docx") and access.user and design.pools:
        return _preview(request, access, access.user, design, name)
    return spreadsheet(name, design, quote, stem=project.number, title=project.name or project.number)
