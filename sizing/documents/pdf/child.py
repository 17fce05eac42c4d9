"""The process that turns HTML into PDFs. It is run as a script, and imports nothing of ours.

Its arguments are the socket to serve, the stylesheet and the folder of fonts. It ends when the socket closes.
"""

import gc
import logging
import os
import signal
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

try:
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse
except OSError:
    # Pango is missing. The parent knows this status as NO_PANGO.
    sys.exit(os.EX_UNAVAILABLE)

# When the processors are all busy, Linux gives it two fifths of what a web worker gets.
NICENESS = 4
# Only a fallback for when the parent, which keeps the real time limit, has itself been killed.
ORPHAN_LIMIT_S = 300


class OwnAssets(URLFetcher):  # type: ignore[misc]
    """Serves what it was handed, and never opens a file or a connection for a document."""

    def __init__(self, assets: dict[str, bytes]) -> None:
        super().__init__()
        self.assets = assets

    def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
        if url not in self.assets:
            raise ValueError("Not one of the document's own assets")
        return URLFetcherResponse(url, self.assets[url])


class MissingGlyphs(logging.Handler):
    """Collects the characters that no font has. WeasyPrint only logs them."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.characters: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            self.characters[str(record.args[0])] = None
        else:
            sys.stderr.write(f"PDF renderer: {record.getMessage()}\n")


class Printer:
    """Fonts and styles are loaded once: a new font configuration for each document leaks memory."""

    def __init__(self, stylesheet: Path, font_folder: Path) -> None:
        self.missing = MissingGlyphs()
        logging.getLogger("weasyprint").addHandler(self.missing)
        self.fonts = FontConfiguration()
        files = {f"asset:{path.name}": path.read_bytes() for path in font_folder.glob("*.woff2")}
        css = stylesheet.read_text(encoding="utf-8")
        self.styles = CSS(string=css, font_config=self.fonts, url_fetcher=OwnAssets(files))

    def render(self, html: str, assets: dict[str, bytes], max_pages: int | None) -> tuple[bytes, int, str]:
        """The PDF, its page count and the characters it lacks. One that is too long is only counted."""
        self.missing.characters.clear()
        options: dict[str, Any] = {"stylesheets": [self.styles], "pdf_tags": True}
        document = HTML(string=html, url_fetcher=OwnAssets(assets)).render(self.fonts, **options)
        pages = len(document.pages)
        if max_pages is not None and pages > max_pages:
            return b"", pages, ""
        content = document.write_pdf(**options)
        return content, pages, "".join(self.missing.characters)


def serve(connection: "Connection[Any, Any]", printer: Printer) -> None:
    # Laying out makes millions of objects that live to the end; collecting once, afterwards, is much faster.
    gc.freeze()
    gc.disable()
    while True:
        job = connection.recv()
        signal.alarm(ORPHAN_LIMIT_S)
        connection.send(printer.render(*job))
        signal.alarm(0)
        gc.collect()


def main() -> None:
    os.nice(NICENESS)
    socket, stylesheet, font_folder = sys.argv[1:]
    try:
        serve(Connection(int(socket)), Printer(Path(stylesheet), Path(font_folder)))
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    main()
