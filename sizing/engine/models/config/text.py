"""From the bytes or text of a config.json to a dict, forgiving what editors do to JSON."""

import json
import math
import re
from typing import Any

from charset_normalizer import from_bytes

from sizing.engine.models.config.errors import ConfigError

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 20
TOO_LARGE = "This is over 8 MB, which no model's config.json is. Check that it is the right file."
_TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep; no config.json is."
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

# Strings come first, so that nothing inside one is taken for a comment or a comma. An unclosed
# string or comment runs to the end, which keeps the scan linear.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[}}\]])")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # comes along when copied from a chat or a README
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_OTHER_TEXT = (
    ("<", "This is a web page, not a config.json. Download the raw file."),
    ("version https://git-lfs", "This is a Git LFS pointer, not the file that it points to."),
    ("http", "This is a link. Paste the contents of the config.json instead."),
    ("{'", "This is a Python dict, with single quotes. Paste the config.json itself."),
)


def parse_config(raw: bytes | str) -> dict[str, Any]:
    """Reads any usual encoding, with or without comments or trailing commas."""
    text = _decode(raw)
    _refuse_other_text(text.lstrip())
    try:
        try:
            config = _load(text)
        except json.JSONDecodeError:  # tidying is slow, and few files need it
            text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, _FENCE.sub("", text)))
            config = _load(text)
    except json.JSONDecodeError as error:
        cut_short = " The file seems to be cut short." if not text[error.pos :].strip() else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ConfigError(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}: {cause}.{cut_short}"
        ) from None
    except RecursionError:
        raise ConfigError(_TOO_DEEP) from None
    if not isinstance(config, dict):
        raise ConfigError("A config.json holds one JSON object, between { and }.")
    _refuse_deep_nesting(config)
    return config


def _load(text: str) -> Any:
    return json.loads(
        text, object_pairs_hook=_object, parse_int=_whole_number, parse_float=_finite, parse_constant=_finite
    )


def _decode(raw: bytes | str) -> str:
    if len(raw) > MAX_BYTES or (isinstance(raw, str) and len(raw.encode("utf-8", "replace")) > MAX_BYTES):
        raise ConfigError(TOO_LARGE)
    text = raw if isinstance(raw, str) else as_text(raw)
    if text is None or "\x00" in text:
        raise ConfigError("This is a binary file, perhaps the weights. Use the config.json beside them.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def as_text(raw: bytes) -> str | None:
    """None if it is no text. JSON is mostly punctuation, so no amount of that counts against an encoding."""
    best = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False).best()
    return None if best is None else str(best)


def _refuse_other_text(text: str) -> None:
    if not text:
        raise ConfigError("The config is empty.")
    for start, message in _OTHER_TEXT:
        if text.startswith(start):
            raise ConfigError(message)


def _blank(match: re.Match[str]) -> str:
    """Spaces take the place of what is dropped, so that errors keep their line and column."""
    return match[0] if match[1] is None else re.sub(r"[^\n]", " ", match[0])


def _refuse_deep_nesting(config: dict[str, Any]) -> None:
    level: list[Any] = [config]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise ConfigError(_TOO_DEEP)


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
