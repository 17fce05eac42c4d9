"""The starter catalog. It loads without a database."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from sizing.engine.catalog.snapshot import Catalog


def read(name: str) -> Any:
    """One of this package's JSON files."""
    return json.loads(files(__name__).joinpath(f"{name}.json").read_text(encoding="utf-8"))


@cache
def starter_catalog() -> Catalog:
    hardware = read("parts")
    return Catalog.model_validate(
        {
            "price_date": hardware["price_date"],
            "parts": hardware["parts"] + read("workstation"),
            "ai_models": read("models"),
        }
    )
