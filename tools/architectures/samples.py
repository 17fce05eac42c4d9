"""What was measured, in a form that is kept between runs and read without transformers."""

from typing import Any

from pydantic import BaseModel


class Sample(BaseModel):
    label: str
    varied_key: str = ""  # the one key that differs from the family's default
    config: dict[str, Any]
    parameters: int
    # Values a token, and the tokens kept (0 for all). None where the model could not be run.
    cache: list[tuple[float, int]] | None

    def cache_values(self, tokens: int) -> float:
        return sum(width * min(tokens, window or tokens) for width, window in self.cache or [])


class Architecture(BaseModel):
    model_type: str
    defaults: dict[str, Any] = {}
    synonyms: dict[str, str] = {}  # a usual key, and what this family calls it
    text_type: str = ""  # of the language model inside it
    tower_type: str = ""
    inner_defaults: dict[str, dict[str, Any]] = {}  # of those two
    is_encoder: bool = False
    is_varied: bool = True  # each of its keys, one at a time
    samples: list[Sample] = []
    failure: str = ""
