"""What the frameworks cost by themselves, which lets figures from different machines be compared."""

from pathlib import Path
from statistics import median

from tools.benchmark.figures import time_ms
from tools.benchmark.servers import HOST, Client, serving

_PAGE = "<h1>A bare page</h1>" + f"<p>{'Plain words, with no style, table or drawing. ' * 8}</p>" * 8


def view_ms(folder: Path, port: int) -> list[float]:
    """Round trips to a view that does nothing, on the same kind of server as the site."""
    command = [
        *("-m", "gunicorn", "--bind", f"{HOST}:{port}", "--workers", "2", "--threads", "12"),
        *("--preload", "--no-control-socket", "django.core.wsgi:get_wsgi_application()"),
    ]
    with serving(command, folder, port, {"DJANGO_SETTINGS_MODULE": "tools.benchmark.bare_site"}):
        return [time_ms(lambda: Client(port).ask("/")) for _ in range(350)][50:]


def page_ms() -> float:
    """One page of plain text, from a warm WeasyPrint."""
    # Only the parts that make PDFs need Pango.
    from weasyprint import HTML  # noqa: PLC0415

    return median([time_ms(lambda: HTML(string=_PAGE).write_pdf()) for _ in range(6)][1:])
