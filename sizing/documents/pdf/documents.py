"""What goes into each PDF."""

import hashlib
import re
import time
from collections.abc import Sequence
from typing import Any

from django.template.loader import render_to_string

from sizing.documents.direction import left_to_right
from sizing.documents.formats import day
from sizing.documents.pdf import renderer
from sizing.documents.pdf.cover import Cover, Proposal, printed_title
from sizing.documents.pdf.fitting import ESTIMATE_ROOMS, MAX_ESTIMATE_PAGES, may_fit, page_one_fullness
from sizing.documents.pdf.renderer import Pdf, RenderError
from sizing.documents.proposal.offer import Option
from sizing.documents.proposal.view import proposal_view
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.summary import in_brief
from sizing.documents.sections.view import build_view
from sizing.engine.design.result import Design
from sizing.quote.adjustments import Adjustments
from sizing.quote.pricing import Quote
from sizing.quote.pricing import quote as make_quote

_LOGO_URL = "asset:logo.png"
_NO_COVER = Cover()
# Pasted text brings control codes, which print as boxes, and overrides that reverse what follows.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")


def estimate_pdf(design: Design, cover: Cover = _NO_COVER, quote: Quote | None = None) -> Pdf:
    """Ten pages at most: a design that needs more gives up detail until it fits."""
    priced = quote or make_quote(design, Adjustments(region=cover.seller.region))
    started = time.monotonic()
    for room in ESTIMATE_ROOMS:
        html = estimate_html(design, cover, priced, room)
        if room is ESTIMATE_ROOMS[-1] or may_fit(html):
            pdf = _render(html, cover, MAX_ESTIMATE_PAGES, started)
            if pdf.content:
                return pdf
    raise RenderError(f"This estimate doesn’t fit {MAX_ESTIMATE_PAGES} pages. A proposal has no such limit.")


def estimate_html(design: Design, cover: Cover, quote: Quote, room: Room) -> str:
    source, terms = Source(design, room, working=False, paper=True), quote.terms or cover.seller.terms
    context = _context(design, quote, cover) | {
        "kind": "Estimate",
        "view": build_view(source, quote),
        "in_brief": in_brief(source),
        "terms": terms,
        "abridged": room is not ESTIMATE_ROOMS[0],
        "skip_comparisons": not room.comparisons,
        "terms_fit": room.terms_chars is None or len(terms) <= room.terms_chars,
    }
    return _printable(render_to_string("documents/pdf/estimate.html", context))


def proposal_html(options: Sequence[Option], cover: Cover, proposal: Proposal) -> str:
    first = options[0]
    offer = proposal_view(
        options, proposal.wording, seller=cover.seller.name, customer=cover.customer, paper=True
    )
    context = _context(first.design, first.quote, cover) | {
        "kind": "Draft proposal" if proposal.draft else "Proposal",
        "proposal": proposal,
        "offer": offer,
        "valid_until": day(proposal.valid_until),
        "fullness": page_one_fullness(offer.front, cover, proposal),
    }
    return _printable(render_to_string("documents/pdf/proposal.html", context))


def proposal_pdf(options: Sequence[Option], cover: Cover, proposal: Proposal) -> Pdf:
    return _render(proposal_html(options, cover, proposal), cover)


def proposal_docx(options: Sequence[Option], cover: Cover, proposal: Proposal) -> bytes:
    # Imported here because it takes a while, and most processes never make one.
    from sizing.documents.word.writer import word_file  # noqa: PLC0415

    return word_file(proposal_html(options, cover, proposal), cover.seller.logo_png)


def _printable(html: str) -> str:
    return left_to_right(_UNPRINTABLE.sub("", html))


def _render(html: str, cover: Cover, max_pages: int | None = None, started: float | None = None) -> Pdf:
    return renderer.shared.render(html, {_LOGO_URL: cover.seller.logo_png}, max_pages, started)


def _context(design: Design, quote: Quote, cover: Cover) -> dict[str, Any]:
    return {
        "pdf": True,
        "cover": cover,
        "seller": cover.seller.name or "UpStation",
        "title": printed_title(cover.title, design),
        "reference": cover.reference or _reference(design),
        "dated": day(cover.dated) if cover.dated else "",
        "price_date": day(quote.price_date),
        "planning_prices": quote.planning_prices,
        "currency": quote.currency.code,
        "logo_url": _LOGO_URL if cover.seller.logo_png else "",
    }


def _reference(design: Design) -> str:
    """The same design always gets the same one."""
    figures = design.model_dump_json(include={"summary", "workloads", "bom"})
    return f"E-{hashlib.sha256(figures.encode()).hexdigest()[:8].upper()}"
