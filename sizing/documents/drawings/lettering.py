"""Fit words to the room they have. SVG neither wraps nor measures text, so widths are estimated."""

from functools import lru_cache
from unicodedata import east_asian_width

from sizing.documents.drawings.svg import TEXT_SIZE
from sizing.engine.common.words import count, number

# In ems, a little over Inter's own, so that an estimate errs towards fitting.
_EMS = {
    **dict.fromkeys(" .,:;'’|!ijlI·", 0.29),
    **dict.fromkeys("frt()/-1", 0.42),
    **dict.fromkeys("mwMW%@…", 0.95),
}


def _ems(char: str) -> float:
    if char in _EMS:
        return _EMS[char]
    if east_asian_width(char) in "WF":
        return 1.05
    return 0.71 if char.isupper() else 0.59 if char.islower() else 0.64


@lru_cache(maxsize=2048)
def width_of(words: str, size: float = TEXT_SIZE) -> float:
    return size * sum(map(_ems, words))


def shorten(words: str, room: float, size: float = TEXT_SIZE) -> str:
    """
    >>> shorten("Front-end network", 66), shorten("Storage", 66)
    ('Front-en…', 'Storage')
    """
    if width_of(words, size) <= room:
        return words
    used = width_of("…", size)
    for index, char in enumerate(words):
        used += _ems(char) * size
        if used > room:
            return words[:index].rstrip() + "…"
    return words


def wrap(words: str, room: float, size: float = TEXT_SIZE) -> list[str]:
    """
    >>> wrap("Front-end network leaf", 120)
    ['Front-end network', 'leaf']
    """
    rows: list[str] = []
    for word in words.split(" "):
        if rows and width_of(f"{rows[-1]} {word}", size) <= room:
            rows[-1] += f" {word}"
        else:
            rows.append(shorten(word, room, size))
    return rows


def counted(devices: int, plural: str) -> str:
    """The inventory names its groups in the plural.

    >>> counted(1, "fabric leaves"), counted(1, "rack switches"), counted(1, "spines"), counted(3, "spines")
    ('1 fabric leaf', '1 rack switch', '1 spine', '3 spines')
    """
    singular = plural.replace("leaves", "leaf").replace("switches", "switch").removesuffix("s")
    return count(devices, singular, plural)


def compact(value: float) -> str:
    """
    >>> compact(2_500_000), compact(20_000), compact(1500), compact(0.25)
    ('2.5M', '20k', '1,500', '0.25')
    """
    for size, suffix, start in ((1e12, "T", 1e12), (1e9, "B", 1e9), (1e6, "M", 1e6), (1e3, "k", 1e4)):
        if abs(value) >= start:
            return number(value / size) + suffix
    return number(value)


def compact_dollars(value: float) -> str:
    return f"${compact(value)}"
