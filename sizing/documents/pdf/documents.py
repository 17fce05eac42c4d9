"""What goes into each PDF."""

import hashlib
from typing import Any

from django.template.loader import render_to_string

from sizing.documents.formats import day
from sizing.documents.pdf import renderer
from sizing.documents.pdf.cover import Cover, Proposal
from sizing.documents.pdf.fitting import MAX_ESTIMATE_PAGES, PROPOSAL_ROOM, estimate_rooms
from sizing.documents.pdf.renderer import Pdf, RenderError
from sizing.documents.quote import Quote
from sizing.documents.quote import quote as make_quote
from sizing.documents.sections.bill import commercials
from sizing.documents.sections.room import Room
from sizing.documents.sections.source import Source
from sizing.documents.sections.summary import in_brief
from sizing.documents.sections.view import build_view
from sizing.engine.design.result import Design

_LOGO_URL = "asset:logo.png"
_NO_COVER = Cover()


def estimate_pdf(design: Design, cover: Cover = _NO_COVER, quote: Quote | None = None) -> Pdf:
    """Ten pages at most: a design that needs more gives up detail until it fits."""
    priced = quote or make_quote(design)
    for room in estimate_rooms(design, priced):
        context = _context(design, priced, cover, room) | {"kind": "Estimate", "brief": True}
        pdf = _render("estimate", context, cover, MAX_ESTIMATE_PAGES)
        if pdf.content:
            return pdf
    raise RenderError(f"This estimate doesn’t fit {MAX_ESTIMATE_PAGES} pages. A proposal has no such limit.")


def proposal_pdf(design: Design, quote: Quote, cover: Cover, proposal: Proposal) -> Pdf:
    context = _context(design, quote, cover, PROPOSAL_ROOM) | {
        "kind": "Draft proposal" if proposal.draft else "Proposal",
        "proposal": proposal,
        "valid_until": day(proposal.valid_until),
        "commercials": commercials(quote),
        "signatories": [cover.customer or "the customer", cover.seller.name or "the seller"],
        "brief_on_cover": True,
    }
    return _render("proposal", context, cover)


def _render(template: str, context: dict[str, Any], cover: Cover, max_pages: int | None = None) -> Pdf:
    html = render_to_string(f"documents/pdf/{template}.html", context)
    return renderer.shared.render(html, {_LOGO_URL: cover.seller.logo_png}, max_pages)


def _context(design: Design, quote: Quote, cover: Cover, room: Room) -> dict[str, Any]:
    source = Source(design, room, working=False, paper=True)
    subject = "GPU workstation" if design.deployment == "workstation" else "GPU cluster"
    return {
        "pdf": True,
        "view": build_view(source, quote),
        "in_brief": in_brief(source),
        "room": room,
        "cover": cover,
        "seller": cover.seller.name or "UpStation",
        "title": cover.title or subject,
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
