"""From the bytes or text of a config.json to a dict, forgiving what editors do to JSON."""

import json
import math
import re
from typing import Any

from sizing.engine.models.config.errors import ConfigError

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
TOO_LARGE = "This is over 1 MB. A model's config.json is a few kilobytes: check that it is the right file."

# Strings come first, so that nothing inside one is taken for a comment or a comma. An unclosed
# string or comment runs to the end, which keeps the scan linear.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[}}\]])")
_BRACKET = re.compile(rf"{_STRING}|([\[\]{{}}])")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # comes along when copied from a chat or a README
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_OTHER_TEXT = (
    ("<", "This is a web page, not a config.json. Download the raw file."),
    ("version https://git-lfs", "This is a Git LFS pointer, not the file that it points to."),
    ("http", "This is a link. Paste the contents of the config.json instead."),
    ("{'", "This is a Python dict, with single quotes. Paste the config.json itself."),
)


def parse_config(raw: bytes | str) -> dict[str, Any]:
    """Reads UTF-8, -16 or -32, with or without a byte-order mark, comments or trailing commas."""
    text = _FENCE.sub("", _decode(raw))
    _refuse_other_text(text.lstrip())
    text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
    _refuse_deep_nesting(text)
    try:
        config = json.loads(
            text,
            object_pairs_hook=_object,
            parse_int=_whole_number,
            parse_float=_finite,
            parse_constant=_finite,
        )
    except json.JSONDecodeError as error:
        cut_short = " The file seems to be cut short." if not text[error.pos :].strip() else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ConfigError(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}: {cause}.{cut_short}"
        ) from None
    if not isinstance(config, dict):
        raise ConfigError("A config.json holds one JSON object, between { and }.")
    return config


def _decode(raw: bytes | str) -> str:
    if len(raw) > MAX_BYTES:
        raise ConfigError(TOO_LARGE)
    if isinstance(raw, str):
        raw = raw.encode("utf-8", "replace")
        return _decode(raw)
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        # Names and comments may be in a legacy encoding; every key that matters is ASCII.
        text = raw.decode("utf-8-sig", "replace")
    if "\x00" in text:
        raise ConfigError("This is a binary file, perhaps the weights. Use the config.json beside them.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _refuse_other_text(text: str) -> None:
    if not text:
        raise ConfigError("The config is empty.")
    for start, message in _OTHER_TEXT:
        if text.startswith(start):
            raise ConfigError(message)


def _blank(match: re.Match[str]) -> str:
    """Spaces take the place of what is dropped, so that errors keep their line and column."""
    return match[0] if match[1] is None else re.sub(r"[^\n]", " ", match[0])


def _refuse_deep_nesting(text: str) -> None:
    depth = 0
    for bracket in _BRACKET.findall(text):
        if bracket:
            depth += 1 if bracket in "[{" else -1
        if depth > MAX_DEPTH:
            raise ConfigError(f"This is nested more than {MAX_DEPTH} levels deep; no config.json is.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for raw_key, raw_value in pairs:
        key, value = _storable(raw_key), _storable(raw_value)
        if result.setdefault(key, value) != value:
            raise ConfigError(f"“{key[:60]}” is given twice, with different values.")
    return result


def _storable(value: Any) -> Any:
    """Configs are stored as JSON, where databases refuse NUL and half a surrogate pair."""
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _whole_number(text: str) -> int:
    if len(text) > 40:
        raise ConfigError("This holds a number of over 40 digits; no config.json does.")
    return int(text)


def _finite(text: str) -> float | str:
    """Real configs write Infinity for limits that we never read. As text, it is refused where read."""
    number = float(text)
    return number if math.isfinite(number) else str(number)
