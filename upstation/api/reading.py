"""Bytes to request objects, for the API and the command line alike."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator

from sizing.engine.models.config.text import MAX_BYTES as MAX_CONFIG_BYTES
from sizing.engine.values import RequestError

MAX_PLAIN_BYTES = 2**20
MAX_REQUEST_BYTES = MAX_PLAIN_BYTES + MAX_CONFIG_BYTES
MAX_DEPTH = 32
TOO_DEEP = f"The request is nested more than {MAX_DEPTH} levels deep"
# `decode` turns each byte that it can't read into one of these, so that only that request is refused.
UNREADABLE = re.compile("[\udc80-\udcff]")


class _Object(dict[str, object]):
    """Remembers the keys that were given twice, of which `json` would silently keep the last."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        counts = Counter(key for key, _ in pairs) if len(pairs) > len(self) else {}
        self.repeated = [key for key, count in counts.items() if count > 1]


def decode(data: bytes) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes, with or without a byte order mark."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "surrogateescape").read()
    except UnicodeError:
        raise RequestError.at("", "This isn't text. Send JSON as UTF-8") from None
    # Joining files with `cat` leaves each one's mark at the start of a line.
    return text.replace("\n\ufeff", "\n")


def _plain(value: object, path: tuple[str, ...]) -> object:
    if len(path) > MAX_DEPTH:
        raise RequestError.at("", TOO_DEEP)
    if isinstance(value, list):
        return [_plain(item, (*path, str(index))) for index, item in enumerate(value)]
    if not isinstance(value, _Object):
        return value
    # A model's config.json is read as its own library reads it, where the last one counts.
    if value.repeated and not {"config", "quant_config"} & set(path):
        raise RequestError.at(".".join((*path, value.repeated[0]))[:200], "This field is given twice")
    return {key: _plain(item, (*path, key)) for key, item in value.items()}


def size_limit(text: str) -> int:
    """Nothing but a model's config makes a request large."""
    return MAX_REQUEST_BYTES if '"config"' in text else MAX_PLAIN_BYTES


def read_request(text: str, first_line: int = 1) -> object:
    """One request. NaN and infinity pass here, so that the schema can refuse them by the field's name."""
    if len(text) > size_limit(text):
        raise RequestError.at("", "A request can be 1 MB at most, and 8 MB more for models' configs")
    if not text.strip():
        raise RequestError.at("", "The request is empty. Send a JSON object")
    if unreadable := UNREADABLE.search(text):
        line = first_line + text.count("\n", 0, unreadable.start())
        raise RequestError.at("", f"Line {line} isn't UTF-8. Save the file as UTF-8")
    try:
        value = json.loads(text, object_pairs_hook=_Object)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise RequestError.at("", f"Not valid JSON at {place}: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise RequestError.at("", TOO_DEEP) from None
    except ValueError:
        raise RequestError.at("", "A number has too many digits") from None
    if isinstance(value, list):
        raise RequestError.at("", "A request is one JSON object, not a list")
    return _plain(value, ())


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def split_requests(text: str) -> Iterator[tuple[int, str]]:
    """Each request in a file, with the line it starts on: JSON Lines, or objects that span lines.

    A mistake must cost one answer either way: not one for each line of an indented object, and not
    those of the lines around it.
    """
    if _is_json(text) or not text.strip():
        yield 1, text
        return
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = lines[0][1]
    if _is_json(first) or any(line.startswith("{") and _is_json(line) for _, line in lines):
        yield from lines
        return
    number = 1
    for piece in re.split(r"^(?=\{)", text, flags=re.MULTILINE):
        if piece.strip():
            yield number, piece
        number += piece.count("\n")
