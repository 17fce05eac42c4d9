"""Which of a log's columns hold the time and the token counts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sizing.readers.evidence import EvidenceError, quoted

_COUNT = "(?:tokens?(?:count)?|toks?|length|len|size)"
_UNIT = "(?:in)?(?P<unit>s|secs?|seconds|ms|millis(?:econds)?|us|micros(?:econds)?|ns|nanos?(?:econds)?)?"
_CLOCK = "(?:timestamp|datetime|time|ts|at)"


def _tokens(side: str) -> str:
    return f"(?:genai)?(?:usage)?(?:num|n|total)?(?:(?:{side}){_COUNT}|tokens?(?:{side}))"


# Names are compared without case, spaces or signs. The first pattern that some column fits decides.
_PATTERNS = {
    "time": (
        f"(?:arriv(?:al|ed)|start(?:ed)?|received|sent){_CLOCK}?(?:utc)?{_UNIT}",
        f"(?:unix|epoch|utc|event|log)?(?:timestamp|datetime)(?:utc|unix|epoch)?{_UNIT}",
        f"(?:created{_CLOCK}?|(?:unix|epoch|utc|event|log)?(?:time|ts)|t|when|epoch|zeit(?:stempel)?)(?:utc)?{_UNIT}",
        f"(?:date|request(?:ed)?(?:timestamp|at)|requesttime){_UNIT}",
    ),
    "input": (_tokens("input|prompt|context|prefill"), _tokens("request|in"), "isl|in|input|prompt"),
    "output": (
        _tokens("output|completion|generated|generation|decode|candidates"),
        _tokens("response|answer|out"),
        "osl|out|output|completion",
    ),
    "cached": (f"(?:num)?(?:cached|cacheread|promptcachehit)(?:input|prompt|content)?{_COUNT}",),
    "written": ("cachecreationinputtokens",),
    "blocks": ("hashids",),
    "date": ("date|day|datum",),
}
_NEEDED = {
    "time": ("the time", "timestamp"),
    "input": ("the prompt’s tokens", "input_tokens"),
    "output": ("the answer’s tokens", "output_tokens"),
}
ROLES = tuple(_PATTERNS)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:200].lower().replace("µ", "u"))


@dataclass(frozen=True)
class Columns:
    """`places` gives each role's index among `names`, for those that the log has."""

    names: Sequence[str]
    places: dict[str, int]

    def name(self, role: str) -> str:
        return self.names[self.places[role]]

    def _has(self, name: str) -> bool:
        return name in map(_plain, self.names)

    @cached_property
    def zero_means_failed(self) -> bool:
        """In BurstGPT's layout."""
        return self._has("responsetokens") and self._has("logtype")

    @cached_property
    def cache_is_apart(self) -> bool:
        """Anthropic's `input_tokens` leaves out what was read from the cache or written to it."""
        names = [_plain(self.name(role)) if role in self.places else "" for role in ("input", "cached")]
        return names == ["inputtokens", "cachereadinputtokens"]

    @cached_property
    def heading_unit(self) -> str | None:
        heading = _plain(self.name("time"))
        said = next(filter(None, (re.fullmatch(each, heading) for each in _PATTERNS["time"])))["unit"]
        return {"mil": "ms", "mic": "us", "nan": "ns", "sec": "s"}.get(said[:3], said) if said else None

    def layout_unit(self, first_blocks: object) -> str | None:
        """What a published layout counts its times in."""
        is_bailian, is_ragpulse = self._has("chatid"), isinstance(first_blocks, dict)
        if is_bailian or is_ragpulse or self.zero_means_failed or (self._has("t") and self._has("in")):
            return "s"
        is_mooncake = self._has("inputlength") and "blocks" in self.places and not self._has("sessionid")
        return "ms" if is_mooncake else None


def _fitting(role: str, plain: list[str]) -> list[int]:
    fits = ([i for i, name in enumerate(plain) if re.fullmatch(each, name)] for each in _PATTERNS[role])
    return next(filter(None, fits), [])


def roles_among(names: Sequence[str]) -> int:
    """How many of the three that a log needs these headings have."""
    plain = [_plain(name) for name in names]
    return sum(bool(_fitting(role, plain)) for role in _NEEDED)


def match_columns(names: Sequence[str]) -> Columns:
    plain, places = [_plain(name) for name in names], {}
    for role in ROLES:
        found = _fitting(role, plain)
        if role in _NEEDED and len(found) != 1:
            what, usual = _NEEDED[role]
            listed = ", ".join(quoted(names[i]) for i in (found or range(len(names)))[:12])
            if found:
                raise EvidenceError(f"Several columns could be {what}: {listed}. Rename all but one.")
            raise EvidenceError(
                f"No column holds {what}. Name it {usual}. The columns are {listed or 'none'}."
            )
        if found:
            places[role] = found[0]
    if places.get("date") == places["time"]:
        del places["date"]
    return Columns(names, places)
