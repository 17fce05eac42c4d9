import sys
from pathlib import Path

from django.core.management import CommandError
from django.utils import timezone

from sizing.documents.pdf import Cover, RenderError, Seller, estimate_pdf
from sizing.engine.design.result import Design
from upstation.cli.pango import pango_problem
from upstation.cli.sources import has_database, start_django


def _seller() -> Seller:
    if not has_database():
        return Seller()
    from upstation.accounts.seller import current_seller

    return current_seller()


def write_pdf(design: Design, path: Path) -> None:
    start_django()
    try:
        pdf = estimate_pdf(design, Cover(dated=timezone.localdate(), seller=_seller()))
        path.write_bytes(pdf.content)
    except RenderError as error:
        raise CommandError(pango_problem() or error) from None
    except OSError as error:
        raise CommandError(f"{path} can't be written: {error.strerror}.") from None
    print(f"Wrote {path}. {pdf.warning}".rstrip(), file=sys.stderr)
