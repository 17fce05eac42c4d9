from typing import Any

from pydantic import Field


def convention(default: float, low: float, high: float, unit: str, title: str, meaning: str = "") -> Any:
    """A planning figure with its sane limits, its unit and what it means."""
    return Field(
        default,
        strict=True,
        ge=low,
        le=high,
        title=title,
        description=meaning or title,
        json_schema_extra={"unit": unit},
    )
