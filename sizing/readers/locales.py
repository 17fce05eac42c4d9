"""The words and signs of the countries that people's files come from, as Babel has them."""

import re
from collections import defaultdict
from functools import cache

from babel import Locale
from babel.numbers import get_group_symbol, get_minus_sign_symbol, get_territory_currencies, list_currencies

LOCALES = ("en_US", "en_GB", "de_DE", "de_AT", "de_CH", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_BR", "sv_SE")
# Their currencies are looked for in headings and titles. All the world's would include ALL and TOP.
COUNTRIES = (
    "AU",
    "BR",
    "CA",
    "CH",
    "CN",
    "DE",
    "DK",
    "GB",
    "HK",
    "IN",
    "JP",
    "MX",
    "NO",
    "NZ",
    "PL",
    "SE",
    "SG",
)
DOLLARS = re.compile(r"US\$|USD|(?<![A-Z])\$", re.IGNORECASE)


def _spellings(calendar_field: str) -> dict[str, int]:
    meanings = defaultdict(set)
    for locale in map(Locale.parse, LOCALES):
        names = getattr(locale, calendar_field)
        for use in "format", "stand-alone":
            for number, name in [*names[use]["wide"].items(), *names[use]["abbreviated"].items()]:
                for spelling in name, name[:3], name[:4]:
                    meanings[spelling.lower().rstrip(".")].add(number)
    # "jui" starts both of French's juin and juillet.
    return {spelling: numbers.pop() for spelling, numbers in meanings.items() if len(numbers) == 1}


@cache
def month_numbers() -> dict[str, int]:
    # Windows has its own short form of the German März.
    return _spellings("months") | {"mrz": 3}


@cache
def weekdays() -> set[str]:
    return set(_spellings("days"))


@cache
def plain_signs() -> dict[int, str]:
    """For `str.translate`: thousands marks that are never decimal marks become spaces, and a minus a dash."""
    # A keyboard has only the straight apostrophe, which a word processor then curls.
    groupers = {get_group_symbol(locale) for locale in LOCALES} - {".", ","} | {"'", "’", "\N{THIN SPACE}"}
    minuses = {get_minus_sign_symbol(locale) for locale in LOCALES}
    return str.maketrans(dict.fromkeys(groupers, " ") | dict.fromkeys(minuses, "-"))


@cache
def _other_money() -> re.Pattern[str]:
    codes = "|".join(code for country in COUNTRIES for code in get_territory_currencies(country))
    return re.compile(
        rf"[£¥\u20a0-\u20bf]|(?<![a-z])(?:{codes}|euros?|(?!us)[a-z]{{1,2}}\$)(?![a-z])", re.IGNORECASE
    )


def other_currency_in(text: str) -> str:
    """The sign or code of a currency other than the US dollar, if the text has one."""
    found = _other_money().search(text[:500])
    return found[0] if found else ""


@cache
def currency_codes() -> set[str]:
    return list_currencies()
