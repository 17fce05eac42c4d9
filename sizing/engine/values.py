"""The value types that every schema is built from, and the one way to parse a request."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Literal, TypedDict, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from sizing.engine.common.refusals import refusal_in_words

Precision = Literal["fp32", "bf16", "fp16", "fp8", "int8", "fp4", "int4"]
KvPrecision = Literal["fp32", "bf16", "fp16", "fp8", "int8", "fp4", "int4"]
Software = Literal["default", "tuned"]
BuildName = Literal["standard", "lean", "resilient"]
Percentile = Literal["mean", "p90", "p99"]
Objective = Literal["supervised", "preference", "reinforcement"]
Method = Literal["full", "lora", "qlora"]

BYTES_PER_VALUE: dict[Precision, float] = {
    "fp32": 4,
    "bf16": 2,
    "fp16": 2,
    "fp8": 1,
    "int8": 1,
    "fp4": 0.5,
    "int4": 0.5,
}
MAX_TOKENS = 16_000_000
MAX_GPUS = 65_536
MAX_ERRORS = 50
CENT = Decimal("0.01")
ZERO = Decimal("0.00")


class Frozen(BaseModel):
    """An immutable value that refuses unknown fields, NaN and infinity."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _whole(value: object) -> object:
    if isinstance(value, bool):
        raise PydanticCustomError("not_a_number", "It must be a whole number")
    # Many JSON writers can't tell 200 from 200.0.
    return int(value) if isinstance(value, float) and value.is_integer() else value


_UNPRINTABLE = re.compile(r"[\0\ud800-\udfff]")


def _printable(text: str) -> str:
    if _UNPRINTABLE.search(text):
        raise PydanticCustomError("unprintable", "Text can't hold a NUL or half a character")
    return text


def whole(low: int, high: int) -> object:
    """Metadata for a bounded whole number: `Annotated[int, whole(1, 8), WHOLE]`."""
    return Field(strict=True, ge=low, le=high)


def real(low: float, high: float) -> object:
    """Metadata for a bounded number: `Annotated[float, real(0, 1)]`."""
    return Field(strict=True, ge=low, le=high)


WHOLE = BeforeValidator(_whole)

# Strict, because pydantic otherwise takes `true` and "12" as numbers.
Whole = Annotated[int, Field(strict=True)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=120), AfterValidator(_printable)]
Note = Annotated[str, Field(max_length=1000), AfterValidator(_printable)]
Money = Annotated[
    Decimal, Field(ge=0, le=10**12, decimal_places=2), AfterValidator(lambda usd: usd.quantize(CENT))
]


class FieldError(TypedDict):
    field: str
    message: str


class RequestError(ValueError):
    """A request that can't be answered, with a message for each field at fault."""

    def __init__(self, errors: Sequence[FieldError]) -> None:
        self.errors = list(errors)
        super().__init__("; ".join(f"{e['field']}: {e['message']}".removeprefix(": ") for e in errors))

    @classmethod
    def at(cls, field: str, message: str) -> "RequestError":
        return cls([{"field": field, "message": message}])


def refuse(field: str, message: str) -> PydanticCustomError:
    """An error for a validator that spans fields to raise, pinned on the one to change."""
    return PydanticCustomError("refused", "{message}", {"field": field, "message": message})


def branch(name: str) -> str:
    """The tag of one branch of a union. `parse` leaves such tags out of field paths."""
    return f"<{name}>"


def _field_error(detail: ErrorDetails) -> FieldError:
    path = [str(step) for step in detail["loc"] if not str(step).startswith("<")]
    if field := detail.get("ctx", {}).get("field"):
        path.append(field)
    return {"field": ".".join(path)[:200], "message": refusal_in_words(detail)}


Schema = TypeVar("Schema", bound=BaseModel)


def parse(schema: type[Schema], data: object) -> Schema:
    """Validate `data`, raising `RequestError` with paths such as `workloads.0.precision`."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        details = error.errors(include_url=False, include_input=False)
        # A list whose items failed also counts as too short, which says nothing new.
        causes = [d for d in details if d["type"] != "too_short"] or details
        raise RequestError([_field_error(detail) for detail in causes[:MAX_ERRORS]]) from None
