from django.db import transaction
from django.http import Http404

from sizing.documents.pdf import Pdf
from upstation.projects.models import KeptPdf, Scenario
from upstation.projects.services.lifecycle import lock


@transaction.atomic
def keep_pdf(scenario: Scenario, kind: str, fingerprint: str, pdf: Pdf) -> KeptPdf:
    """Rendering takes seconds, in which the customer may have been erased or the scenario deleted."""
    lock(scenario.project)
    if not Scenario.objects.filter(pk=scenario.pk).exists():
        raise Http404
    values = {"fingerprint": fingerprint, "content": pdf.content, "warning": pdf.warning}
    return scenario.kept_pdfs.update_or_create(kind=kind, defaults=values)[0]
