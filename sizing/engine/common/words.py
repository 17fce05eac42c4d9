"""Figures as they are said in findings and in the working."""

from collections.abc import Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_DOLLAR, _CENT, _HALF_UP = Decimal(1), Decimal("0.01"), Context(MAX_PREC, ROUND_HALF_UP)
_TERMS = {name: name.upper() for name in ("fp32", "bf16", "fp16", "fp8", "int8", "fp4", "int4")} | {
    "default": "stock, untuned",
    "lora": "LoRA",
    "qlora": "QLoRA",
}


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """
    >>> number(1120.0), number(18.6667), number(0.15), number(0.00312)
    ('1,120', '18.67', '0.15', '0.0031')
    """
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    if 0 < abs(value) < 0.1:
        return f"{Decimal(f'{value:.2g}'):f}"
    return f"{value or 0:.2f}".rstrip("0").rstrip(".")


def rough(value: float) -> str:
    """A prediction, without digits that it can't vouch for.

    >>> rough(37.42), rough(1234.5), rough(3.46)
    ('37', '1,200', '3.5')
    """
    return number(float(f"{value:.2g}"))


def percent(share: float) -> str:
    """
    >>> percent(0.563), percent(0.004)
    ('56%', '0.4%')
    """
    return f"{rough(100 * share)}%"


def duration(days: float) -> str:
    """
    >>> duration(0.01), duration(0.5), duration(37.4), duration(117.6), duration(16710)
    ('14 minutes', '12 hours', '37 days', '118 days', '46 years')
    """
    if 100 <= days < 2 * 365:
        return f"{round(days)} days"  # two figures could round it past a deadline
    for unit, length in (("years", 365), ("days", 1), ("hours", 1 / 24)):
        if days >= 2 * length:
            return f"{rough(days / length)} {unit}"
    return f"{rough(days * 24 * 60)} minutes"


def kilowatts(kw: float) -> str:
    """
    >>> kilowatts(30.712), kilowatts(40)
    ('30.7 kW', '40 kW')
    """
    return f"{number(round(kw, 1 if kw >= 1 else 2))} kW"


def parameters(params_b: float) -> str:
    """
    >>> parameters(0.0664), parameters(70.5), parameters(1026.4)
    ('66.4M', '70.5B', '1,030B')
    """
    amount, suffix = (params_b * 1000, "M") if params_b < 1 else (params_b, "B")
    return number(float(f"{amount:.3g}")) + suffix


def dollars(amount: Decimal | float, *, cents: bool = False) -> str:
    """Headlines and advice are in whole dollars, and bills show cents. A half rounds up, as on an invoice.

    >>> dollars(Decimal("1234.50")), dollars(1234.5, cents=True), dollars(-3)
    ('$1,235', '$1,234.50', '−$3')
    """
    digits = f"{_HALF_UP.quantize(abs(Decimal(str(amount))), _CENT if cents else _DOLLAR):,f}"
    return f"−${digits}" if amount < 0 and digits.strip("0.") else f"${digits}"


def count(how_many: int, noun: str, plural: str = "") -> str:
    """
    >>> count(1, "leaf", "leaves"), count(2048, "node")
    ('1 leaf', '2,048 nodes')
    """
    return f"{how_many:,} {noun if how_many == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], joint: str = "and") -> str:
    """
    >>> listing(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def say(value: object, unit: str = "") -> str:
    if isinstance(value, str):
        text = _TERMS.get(value, value)
    elif isinstance(value, bool):
        text = "yes" if value else "no"
    elif isinstance(value, (int, float)):
        text = number(value)
    elif isinstance(value, Decimal):
        text = dollars(value, cents=True)
    else:
        text = str(value)
    return f"{text} {unit}".rstrip()


def maybe(value: float | None, unit: str = "") -> str | None:
    return None if value is None else say(value, unit)
