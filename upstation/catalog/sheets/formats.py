"""What a workbook's number format shows beside the digits. A cell's currency is kept nowhere else."""

import re
from functools import lru_cache
from locale import windows_locale

from babel.numbers import get_currency_symbol, get_territory_currencies

from sizing.readers.locales import DOLLARS

# In order: padding as wide as a character, a currency with its locale, a colour or condition, quoted text,
# one escaped character, the digits' own codes, and a sign that stands for itself.
_PIECE = re.compile(
    r"""[_*]. | \[\$(?P<sign>[^]-]*)(?:-(?P<locale>[^]]*))?] | \[[^]]*] | "(?P<quoted>[^"]*)" | \\(?P<one>.)
    | General | E[-+] | [0#?.,@/] | (?P<bare>.)""",
    re.VERBOSE | re.IGNORECASE,
)


def _dollar_of(locale: str) -> str:
    """Canada and Australia also write $. The locale is a Windows number in hex, or a name such as en-CA."""
    name = windows_locale.get(int(locale[-4:], 16), "") if re.fullmatch("[0-9A-Fa-f]+", locale) else locale
    own = get_territory_currencies(re.split("[-_]", name)[-1])
    is_a_dollar = own and "$" in get_currency_symbol(own[0], name.replace("-", "_"))
    return own[0] if is_a_dollar else "$"


@lru_cache(maxsize=1024)
def label_of(number_format: str) -> str:
    """Such as "€" or "kW". Empty for a bare number, and for US dollars."""
    label = ""
    for piece in _PIECE.finditer(number_format):
        # What follows is for negative numbers and zero.
        if piece["bare"] == ";":
            break
        if piece["sign"] == "$" and piece["locale"]:
            label += _dollar_of(piece["locale"])
        else:
            label += piece["sign"] or piece["quoted"] or piece["one"] or piece["bare"] or ""
    label = label.strip(" \u00a0\u202f()+-–'’.,")
    return "" if DOLLARS.fullmatch(label) else label
