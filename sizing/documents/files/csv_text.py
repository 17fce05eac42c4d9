"""CSV that a spreadsheet opens as it was written."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from unicodedata import normalize

_ROWS_A_CHUNK = 500


def as_text(words: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula.

    >>> as_text("=1+1"), as_text("1+1=2")
    ("'=1+1", '1+1=2')
    """
    # Some spreadsheets skip leading spaces, and East Asian editions take the full-width signs too.
    first = normalize("NFKC", words.lstrip()[:1])
    return f"'{words}" if first.startswith(("=", "+", "-", "@")) or words.startswith(("\t", "\r")) else words


def csv_chunks(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """Without the byte-order mark, Excel reads UTF-8 in the machine's old code page."""
    remaining, start = iter(rows), BOM_UTF8
    while chunk := list(islice(remaining, _ROWS_A_CHUNK)):
        buffer = StringIO()
        csv.writer(buffer).writerows(chunk)
        yield start + buffer.getvalue().encode()
        start = b""
