"""What is known of each `model_type`: its defaults, and whether the reader has been checked on it.

families.json is written by `python -m tools.architectures`, from transformers. Don't edit it.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from sizing.engine.models.config.traits import BUILT_AS, CHECKED_ELSEWHERE, traits_of


class Family(NamedTuple):
    defaults: dict[str, Any]
    synonyms: dict[str, str]  # a usual key, and what this family calls it
    text_type: str  # of the language model inside a vision-language model
    tower_type: str
    is_encoder: bool
    is_known: bool
    agrees: bool  # with transformers, on parameters and cache
    misread: list[str]  # keys that end the agreement, once they leave their default


def family_of(model_type: str) -> Family:
    name = BUILT_AS.get(model_type, model_type)
    entry = library().get(name, {})
    return Family(
        defaults=entry.get("defaults", {}) | traits_of(name),
        synonyms=entry.get("synonyms", {}),
        text_type=entry.get("text_type", ""),
        tower_type=entry.get("tower_type", ""),
        is_encoder=entry.get("is_encoder", False),
        is_known=name in library() or name in CHECKED_ELSEWHERE,
        agrees=entry.get("agrees", name in CHECKED_ELSEWHERE),
        misread=entry.get("misread", []),
    )


@cache
def library() -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = json.loads(files(__package__).joinpath("families.json").read_bytes())
    return entries
