"""The estimate and the proposal, as PDFs."""

from sizing.documents.pdf.cover import Cover, Proposal, Seller
from sizing.documents.pdf.documents import estimate_pdf, proposal_docx, proposal_pdf
from sizing.documents.pdf.renderer import Pdf, RenderError, warm_up

__all__ = [
    "Cover",
    "Pdf",
    "Proposal",
    "RenderError",
    "Seller",
    "estimate_pdf",
    "proposal_docx",
    "proposal_pdf",
    "warm_up",
]
