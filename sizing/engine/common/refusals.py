"""Why a value was refused, in the product's words in place of pydantic's."""

from collections import defaultdict
from decimal import Decimal
from typing import get_args

from pydantic_core import ErrorDetails
from pydantic_core.core_schema import ErrorType

# By pydantic's name for the fault. Braces hold the figures that it reports.
_MESSAGES = {
    "missing": "This is needed",
    "extra_forbidden": "Unknown field",
    "greater_than": "It must be more than {gt}",
    "greater_than_equal": "It must be at least {ge}",
    "less_than": "It must be less than {lt}",
    "less_than_equal": "It can be at most {le}",
    "multiple_of": "It must be a multiple of {multiple_of}",
    "too_long": "There can be at most {max_length} {items}",
    "too_short": "There must be at least {min_length}",
    "string_too_long": "It can have at most {max_length} characters",
    "string_too_short": "It can't be empty",
    "string_pattern_mismatch": "It holds a character that can't be used here",
    "string_unicode": "Text can't hold half a character",
    "decimal_max_places": "It can have at most {decimal_places} decimal places",
    "decimal_max_digits": "It can have at most {max_digits} digits",
    "finite_number": "It must be an ordinary number, not NaN or infinity",
    "literal_error": "It must be {expected}",
    "enum": "It must be {expected}",
    "value_error": "{error}",
    "assertion_error": "{error}",
}
# For the many faults that say only that a value is of the wrong kind, by the first word of their name.
_KINDS = {
    "int": "a whole number",
    "bool": "true or false",
    "string": "text",
    "date": "a date, such as 2026-01-31",
    **dict.fromkeys(("float", "decimal"), "a number"),
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "a list"),
    **dict.fromkeys(("model", "dict", "mapping"), "a JSON object"),
}
_BUILT_IN = frozenset(get_args(ErrorType))


def _written(value: object) -> str:
    is_number = isinstance(value, int | float | Decimal)
    return f"{Decimal(str(value)).normalize():,f}" if is_number else str(value)


def refusal_in_words(detail: ErrorDetails) -> str:
    """A message that one of our own validators raised stays as it is."""
    fault = detail["type"]
    if fault not in _BUILT_IN:
        return detail["msg"]
    if fault not in _MESSAGES:
        kind = _KINDS.get(fault.partition("_")[0])
        return f"It must be {kind}" if kind else "This value can't be used here"
    figures = defaultdict(str, {name: _written(value) for name, value in detail.get("ctx", {}).items()})
    name = str(detail["loc"][-1]) if detail["loc"] else ""
    figures["items"] = name.replace("_", " ") if name.endswith("s") else "entries"
    return _MESSAGES[fault].format_map(figures)
