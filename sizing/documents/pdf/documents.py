"""What goes into each PDF."""

import hashlib
import re
import time
from typing import Any

from django.template.loader import render_to_string

from sizing.documents.formats import day
from sizing.documents.pdf import renderer
from sizing.documents.pdf.cover import Cover, Proposal, printed_title
from sizing.documents.pdf.fitting import ESTIMATE_ROOMS, MAX_ESTIMATE_PAGES, may_fit
from sizing.documents.pdf.renderer import Pdf, RenderError
from sizing.documents.sections.bill import commercials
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
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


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
    context = _context(design, quote, cover, room)
    context |= {
        "kind": "Estimate",
        "abridged": room is not ESTIMATE_ROOMS[0],
        "skip_comparisons": not room.comparisons,
        "terms_fit": room.terms_chars is None or len(context["terms"]) <= room.terms_chars,
    }
    return render_to_string("documents/pdf/estimate.html", context)


def proposal_pdf(design: Design, quote: Quote, cover: Cover, proposal: Proposal) -> Pdf:
    context = _context(design, quote, cover, Room()) | {
        "kind": "Draft proposal" if proposal.draft else "Proposal",
        "proposal": proposal,
        "valid_until": day(proposal.valid_until),
        "commercials": commercials(quote),
        "signatories": [cover.customer or "the customer", cover.seller.name or "the seller"],
    }
    return _render(render_to_string("documents/pdf/proposal.html", context), cover)


def _render(html: str, cover: Cover, max_pages: int | None = None, started: float | None = None) -> Pdf:
    return renderer.shared.render(
        _UNPRINTABLE.sub("", html), {_LOGO_URL: cover.seller.logo_png}, max_pages, started
    )


def _context(design: Design, quote: Quote, cover: Cover, room: Room) -> dict[str, Any]:
    source = Source(design, room, working=False, paper=True)
    return {
        "pdf": True,
        "view": build_view(source, quote),
        "in_brief": in_brief(source),
        "cover": cover,
        "seller": cover.seller.name or "UpStation",
        "title": printed_title(cover.title, design),
        "reference": cover.reference or _reference(design),
        "dated": day(cover.dated) if cover.dated else "",
        "price_date": day(quote.price_date),
        "planning_prices": quote.planning_prices,
        "logo_url": _LOGO_URL if cover.seller.logo_png else "",
        "terms": quote.terms or cover.seller.terms,
    }


def _reference(design: Design) -> str:
    """The same design always gets the same one."""
    figures = design.model_dump_json(include={"summary", "workloads", "bom"})
    return f"E-{hashlib.sha256(figures.encode()).hexdigest()[:8].upper()}"
