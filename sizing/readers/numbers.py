"""Read numbers as people type them, and write them back so that they read the same."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

MAX_CHARACTERS = 60
LARGEST = Decimal("1e18")

_MULTIPLIERS = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("t", "trillion"), 10**12),
}
_NUMBER = re.compile(r"(?P<digits>\.?\d(?:[\d,.]| (?=\d))*)(?P<exponent>[eE][+-]?\d+)? ?(?P<suffix>\D*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+)(?:\.\d*)?")
_PLAIN = re.compile(r"\d+\.?\d*|\.\d+")
# Nobody pads a fraction to three places, but much of the world writes 1,500 as 1.500.
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")
_DOTTED_MILLIONS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,}")
# A comma that is no thousands mark, nor one with a digit too many: 17,5 or 0,125 or 1.500,25.
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?|0,\d+|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?: \d{3})+),\d+")
_NOUN = re.compile(r"(?:[^\W\d_]{3}|/|an? )[^\d%]*")
_NUMBER_WORD = re.compile(r"\b(?:dozen|hundred|thousand|grand|lakh|crore|[mb]il|mio|(?:m|b|tr)illion)s?\b")


class NumberError(ValueError):
    """Its text is fit to show beside the field."""


@dataclass(frozen=True)
class Unit:
    """`suffixes` says how many of this unit each word is worth. `size` is what a bare 1 counts, if k, M, B
    and T may be used: None where they would be mistaken for a unit, as in "40k" for kilowatts."""

    name: str
    example: str
    suffixes: Mapping[str, str] = field(default_factory=dict)
    size: int | None = None
    counts_anything: bool = False


def _worth(value: str, *words: str) -> dict[str, str]:
    return dict.fromkeys(words, value)


def counting(noun: str, example: str = "1,000", *others: str) -> Unit:
    """A count of things, which may be typed with or without their name."""
    words = [word.lower() for word in (noun, *others)]
    return Unit(noun, example, _worth("1", *words, *(word.removesuffix("s") for word in words)), size=1)


def _time(name: str, example: str, seconds: int | str) -> Unit:
    lengths = {
        "0.001": ("ms", "millisecond", "milliseconds"),
        "1": ("s", "sec", "secs", "second", "seconds"),
        "60": ("min", "mins", "minute", "minutes"),
        "3600": ("h", "hr", "hrs", "hour", "hours"),
        "86400": ("d", "day", "days"),
        "604800": ("w", "wk", "week", "weeks"),
        "2592000": ("month", "months"),
    }
    worth = {w: str(Decimal(s) / Decimal(seconds)) for s, words in lengths.items() for w in words}
    return Unit(name, example, worth)


def _bytes(name: str, example: str, power: int) -> Unit:
    powers = {"mb": 6, "gb": 9, "tb": 12, "pb": 15}
    return Unit(name, example, {word: f"1e{its - power}" for word, its in powers.items()})


PLAIN = Unit("", "1,000", size=1)
ANYTHING = Unit("", "600 streams", size=1, counts_anything=True)
TIMES = Unit("times", "2", _worth("1", "x", "×", "times"))
BILLIONS = Unit("billion", "70B", _worth("1", "parameters", "params", "tokens"), size=10**9)
PERCENT = Unit("%", "40%", _worth("0.01", "%", "percent", "per cent"))
DOLLARS = Unit("USD", "$250,000", _worth("1", "$", "usd", "dollars"), size=1)
DOLLARS_A_KWH = Unit(
    "USD a kWh", "0.12", _worth("1", "$", "usd", "/kwh", "usd a kwh") | _worth("0.01", "c", "¢", "cents")
)
DOLLARS_A_GPU_HOUR = Unit("USD a GPU-hour", "3.50", _worth("1", "$", "usd", "/h", "/hr", "usd a gpu-hour"))
DOLLARS_A_KW_MONTH = Unit("USD a kW a month", "180", _worth("1", "$", "usd", "usd a kw a month"))
KILOWATTS = Unit("kW", "40 kW", {"w": "0.001", "kw": "1", "kilowatts": "1", "mw": "1000"})
FLOOR_LOAD = Unit("kg/m²", "1,200", _worth("1", "kg/m²", "kg/m2") | _worth("4.882428", "psf", "lb/ft²"))
METRES = Unit(
    "m", "2.7 m", _worth("1", "m", "metres", "meters") | {"cm": "0.01", "mm": "0.001", "ft": "0.3048"}
)
MILLISECONDS = _time("ms", "500 ms", "0.001")
SECONDS = _time("seconds", "60", 1)
MINUTES = _time("minutes", "30", 60)
HOURS = _time("hours", "8", 3600)
DAYS = _time("days", "30", 86_400)
MONTHS = Unit("months", "18", _worth("1", "month", "months") | _worth("12", "year", "years"))
GIGABYTES = _bytes("GB", "24 GB", 9)
TERABYTES = _bytes("TB", "50 TB", 12)
GIGABYTES_A_SECOND = Unit(
    "GB/s",
    "40 GB/s",
    _worth("1", "gb/s", "GBps") | _worth("0.125", "Gb/s", "gbps", "gbit/s") | {"mb/s": "0.001"},
)


def _digits(typed: str, *, has_multiplier: bool, whole: bool) -> Decimal:
    if _GROUPED.fullmatch(typed):
        return Decimal(typed.replace(",", "").replace(" ", ""))
    # In a count, 2,00 is more likely a slip for 2,000 than a way to write 2.
    has_decimal_comma = _DECIMAL_COMMA.fullmatch(typed) and not whole
    if has_decimal_comma or _DOTTED_MILLIONS.fullmatch(typed):
        return Decimal(typed.replace(".", "").replace(" ", "").replace(",", "."))
    if not _PLAIN.fullmatch(typed):
        raise NumberError(f"“{typed}” could be read two ways. Write thousands as 1,500 and decimals as 1.5.")
    if _DOTTED_THOUSANDS.fullmatch(typed) and not has_multiplier:
        thousands, decimal = int(typed.replace(".", "")), Decimal(typed).normalize()
        raise NumberError(f"“{typed}” could be read two ways. Write {thousands:,} or {decimal:f}.")
    return Decimal(typed)


def _is_noun(words: str, unit: Unit) -> bool:
    return unit.counts_anything and bool(_NOUN.fullmatch(words)) and not _NUMBER_WORD.search(words)


def _suffix(suffix: str, unit: Unit) -> tuple[Decimal, bool]:
    """What the words after the digits multiply them by, and whether one is k, M, B or T."""
    if not suffix:
        return Decimal(1), False
    if worth := unit.suffixes.get(suffix) or unit.suffixes.get(suffix.lower()):
        return Decimal(worth), False
    first, _, rest = suffix.lower().partition(" ")
    if unit.size and first in _MULTIPLIERS and (not rest or rest in unit.suffixes or _is_noun(rest, unit)):
        return Decimal(_MULTIPLIERS[first]) / unit.size, True
    if _is_noun(suffix.lower(), unit):
        return Decimal(1), False
    raise NumberError(f"“{suffix}” is not a unit that fits here. Enter a number such as {unit.example}.")


def _bare(value: Decimal, unit: Unit) -> Decimal:
    """A number with no unit, in the two fields where people write it on more than one scale."""
    if unit is PERCENT:
        if 0 < value <= 1:
            both = f"{(value * 100).normalize():f}% or {value.normalize():f}%"
            raise NumberError(f"“{value:f}” could be read two ways. Write {both}.")
        return value / 100
    if unit is BILLIONS and value >= 10**6:
        return value / 10**9
    if unit is BILLIONS and value >= 10**5:
        raise NumberError(f"“{value:,f}” could be a count or billions. Add k, M, B or T, as in 500k or 70B.")
    return value


def read_number(text: str, unit: Unit = PLAIN, *, whole: bool = False) -> Decimal:
    """The amount in `unit`, never negative. A percentage is returned as a fraction. `whole` is for a count.

    >>> [float(read_number(text)) for text in ("1,000", "8k", "1.5 million")]
    [1000.0, 8000.0, 1500000.0]
    >>> float(read_number(" 70B ", BILLIONS)), float(read_number("2 s", MILLISECONDS))
    (70.0, 2000.0)
    """
    if len(text) > MAX_CHARACTERS:
        raise NumberError(f"That is too long for a number. Enter one such as {unit.example}.")
    typed = " ".join(text.split())
    if "$" in unit.suffixes:
        typed = typed.removeprefix("$").lstrip()
    if typed.startswith(("-", "−")):
        raise NumberError("This can’t be negative.")
    parts = _NUMBER.fullmatch(typed.removeprefix("+"))
    if not parts or not typed.isprintable():
        raise NumberError(f"Enter one number, such as {unit.example}.")
    exponent = int(parts["exponent"][1:]) if parts["exponent"] else 0
    if abs(exponent) > 18:
        raise NumberError("That number is too large." if exponent > 0 else "That number is too small.")
    factor, has_multiplier = _suffix(parts["suffix"], unit)
    is_count = whole and factor == 1
    value = _digits(parts["digits"], has_multiplier=has_multiplier, whole=is_count).scaleb(exponent) * factor
    if not has_multiplier and (not parts["suffix"] or unit is BILLIONS):
        value = _bare(value, unit)
    if value > LARGEST:
        raise NumberError("That number is too large.")
    # Converting units leaves digits that were never typed: 90 minutes is 1.5000…003 hours.
    return Decimal(f"{value:.20g}")


def period_s(text: str) -> int | None:
    """The seconds that a typed rate is counted over, if it says.

    >>> period_s("600 images a minute"), period_s("2/s"), period_s("30 fps"), period_s("600 streams")
    (60, 1, 1, None)
    """
    period = re.search(r"(?:/ ?| (?:an?|per|each) )([a-z]+)", re.sub(r"[fqr]ps\b", "/s", text.lower()))
    seconds = SECONDS.suffixes.get(period[1]) if period else None
    return int(Decimal(seconds)) or None if seconds else None


def write_number(value: float | Decimal, unit: Unit = PLAIN) -> str:
    """As it goes in a field: `read_number` gives the same value back.

    >>> write_number(1500), write_number(0.4, PERCENT), write_number(1400, BILLIONS)
    ('1,500', '40%', '1.4T')
    """
    amount, suffix = Decimal(str(value)), ""
    if unit is PERCENT:
        amount, suffix = amount * 100, "%"
    elif unit is BILLIONS:
        shift, suffix = (-3, "T") if amount >= 1000 else (0, "B") if amount >= 1 else (3, "M")
        amount = amount.scaleb(shift)
    return f"{amount.normalize():,f}{suffix}"


def say_number(value: float | Decimal, unit: Unit = PLAIN) -> str:
    """As it goes in a sentence.

    >>> say_number(40, KILOWATTS), say_number(2_000_000, DOLLARS), say_number(1, DAYS)
    ('40 kW', '$2,000,000', '1 day')
    """
    written = write_number(value, unit)
    if unit is DOLLARS:
        return f"${written}"
    if unit in (PERCENT, BILLIONS, PLAIN):
        return written
    is_one_of_many = value == 1 and re.fullmatch(r"[A-Za-z]{3,}s", unit.name)
    return f"{written} {unit.name[:-1] if is_one_of_many else unit.name}"
