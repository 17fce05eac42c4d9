"""What the readers of a customer's own measurements share."""

import io
import json
from typing import IO

_PACKED = {
    b"\x1f\x8b": "This file is compressed. Unpack it first.",
    b"(\xb5/\xfd": "This file is compressed. Unpack it first.",
    b"PK\x03\x04": "This is a workbook or a zip file. Save it as CSV, or unpack it.",
    b"PAR1": "This is a Parquet file. Export it as CSV.",
}


class EvidenceError(ValueError):
    """Its text names the cause, and is fit to show."""


def as_text(file: IO[bytes]) -> io.TextIOWrapper:
    """From the start. Detach it when done, or it closes the file."""
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    for mark, message in _PACKED.items():
        if start.startswith(mark):
            raise EvidenceError(message)
    # Only names and digits are read, so a letter in some other encoding does no harm.
    return io.TextIOWrapper(file, json.detect_encoding(start), errors="replace")


def quoted(value: object) -> str:
    text = "".join(char if char.isprintable() else " " for char in str(value)[:41])
    return f"“{text[:40]}{'…' if len(text) > 40 else ''}”"
