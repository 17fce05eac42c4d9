"""A log's rows, from CSV, JSON Lines or one JSON document, a few at a time."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

import ijson

from sizing.readers.evidence import EvidenceError
from sizing.readers.traffic.columns import ROLES, Columns, match_columns, roles_among

MAX_LINE_CHARACTERS = 2**22
MAX_COLUMNS = 500
# Titles before a header, or a server's start-up messages before its first request.
MAX_LEADING_LINES = 50
SEPARATORS = ",;\t|"
EMPTY = "This file holds no requests."

# Its number, and then a cell for each of `ROLES`: None where it has none.
Row = tuple[int, list[Any]]


class Table(NamedTuple):
    columns: Columns
    rows: Iterator[Row]
    counted_in: str = "Line"
    decimal_comma: bool = False


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""), 1):
        if len(line) == MAX_LINE_CHARACTERS:
            raise EvidenceError(f"Line {number:,} is over 4 MB long. A log has one request on each line.")
        yield line


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most headings we know, and those headings."""
    tried = [
        (number, separator, next(csv.reader([line[: 2**14]], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
    ]
    return max(tried, key=lambda each: (roles_among(each[2][:MAX_COLUMNS]), len(each[2])))


def _csv_table(text: TextIO) -> Table:
    start = text.read(2**16)
    if "\0" in start:
        raise EvidenceError("This is neither CSV nor JSON: it isn’t text.")
    number, separator, names = _header(start.split("\n")[:MAX_LEADING_LINES])
    columns = match_columns(names[:MAX_COLUMNS])
    text.seek(0)

    def rows() -> Iterator[Row]:
        lines = islice(_lines(text), number, None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        width = len(names)
        places = [columns.places.get(role, -1) for role in ROLES]
        try:
            for cells in reader:
                line = number + reader.line_num
                if len(cells) != width:
                    if any(cell.strip() for cell in cells[width:]):
                        raise EvidenceError(
                            f"Line {line:,} has more cells than there are headings. "
                            f"Put quotation marks around any that holds “{separator}”."
                        )
                    cells.extend([""] * (width - len(cells)))
                if any(cells) and cells != names:
                    yield line, [cells[place] if place >= 0 else None for place in places]
        except csv.Error:
            line = number + reader.line_num
            message = f"At or before line {line:,} there is a stray quotation mark, or a cell of over 128 kB."
            raise EvidenceError(message) from None

    return Table(columns, rows(), decimal_comma=separator == ";")


def _paths(record: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """To its fields, and to those inside them, such as `usage`'s."""
    for name, value in record.items():
        yield (*above, name)
        if isinstance(value, dict) and name != "hash_ids" and len(above) < 3:
            yield from _paths(value, (*above, name))


def _at(record: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        record = record.get(name) if isinstance(record, dict) else None
    return record if path else None


def _json_table(records: Iterator[tuple[int, Any]], counted_in: str) -> Table:
    leading: list[tuple[int, Any]] = []
    found: dict[tuple[str, ...], None] = {}
    for number, record in islice(records, MAX_LEADING_LINES):
        paths = list(islice(_paths(record), MAX_COLUMNS)) if isinstance(record, dict) else []
        found |= dict.fromkeys(paths)
        leading.append((number, {path: _at(record, path) for path in paths}))
    if not leading:
        raise EvidenceError(EMPTY)
    # Of two fields with one name, the outer is the request's own.
    by_name = {path[-1]: path for path in sorted(found, key=len, reverse=True)}
    names = [path[-1] for path in found if by_name[path[-1]] == path]
    columns = match_columns(names)
    wanted = [by_name[columns.name(role)] if role in columns.places else () for role in ROLES]
    first = ((number, [flat.get(path) for path in wanted]) for number, flat in leading)
    rest = ((number, [_at(record, path) for path in wanted]) for number, record in records)
    return Table(columns, chain(first, rest), counted_in)


def _json_lines(text: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(_lines(text), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError):
            # A log that was copied while it was being written ends in half a line.
            if line.endswith("\n"):
                raise EvidenceError(f"Line {number:,} isn’t JSON.") from None
            yield number, None


@dataclass
class _Document:
    """Feeds ijson, which holds an entry whole, and refuses one that would not fit in memory."""

    text: TextIO
    since_entry: int = 0

    def read(self, size: int) -> bytes:
        self.since_entry += size
        if self.since_entry > MAX_LINE_CHARACTERS:
            raise EvidenceError("No request was found in 4 MB of this JSON. Give one request on each line.")
        return self.text.read(size).encode()

    def entries(self, prefix: str, *, many: bool = False) -> Iterator[Any]:
        try:
            for entry in ijson.items(self, prefix, use_float=True, multiple_values=many):
                self.since_entry = 0
                # An agent's helper has requests of its own.
                inner = _at(entry, ("requests",))
                yield from inner if isinstance(inner, list) else [entry]
        except (ijson.JSONError, ValueError):
            raise EvidenceError("This is neither one whole JSON document nor one request a line.") from None


def read_table(text: TextIO) -> Table:
    start = text.read(2**16).lstrip()
    text.seek(0)
    if not start:
        raise EvidenceError(EMPTY)
    if start[0] not in "[{":
        return _csv_table(text)
    if start[0] == "[":
        entries = _Document(text).entries("item")
    elif '"requests"' in start:
        entries = _Document(text).entries("requests.item")
    elif start.partition("\n")[0].strip() == "{":
        entries = _Document(text).entries("", many=True)
    else:
        return _json_table(_json_lines(text), "Line")
    return _json_table(enumerate(entries, 1), "Request")
