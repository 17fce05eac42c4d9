"""Finding a model by a few typed words."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.shape import AiModel
from upstation.projects.answers.models import well_known
from upstation.projects.hub.names import Repository, repository_meant

MOST_SHOWN = 8


class Found(NamedTuple):
    models: list[AiModel]
    matching: int
    listed: int


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.casefold())


def _matches(word: str, model: AiModel) -> bool:
    if re.fullmatch(r"[\d.]+b", word):
        # 8b is not the end of 128B.
        return re.search(rf"(?<![\d.]){re.escape(word)}", model.name.casefold()) is not None
    return word in _squeezed(model.name) or word in _squeezed(model.slug)


def _starts_a_word(word: str, model: AiModel) -> bool:
    """So 32 puts Qwen3 32B ahead of Qwen3 235B, which it matches only across the space."""
    return re.search(rf"(?<![\w.]){re.escape(word)}", model.name.casefold()) is not None


def _is_near(word: str, model: AiModel) -> bool:
    """Forgives a slip in a name, but never in a version or a size."""
    names = re.findall(r"[a-z]+", model.name.casefold())
    return _matches(word, model) or (word.isalpha() and bool(get_close_matches(word, names, cutoff=0.8)))


def find_models(query: str, catalog: Catalog, *, show_all: bool = False) -> Found:
    """Every word must match. A Hugging Face name such as `meta-llama/Llama-3.1-8B` works too."""
    listed = sorted((m for m in catalog.ai_models if not m.retired), key=lambda m: m.name.casefold())
    repository = repository_meant(query)
    name = (repository.name if repository else query).casefold().rpartition("/")[2]
    if words := re.findall(r"[^\s_-]+", name):
        matching = [model for model in listed if all(_matches(word, model) for word in words)]
        if not matching:
            # Words run together come apart where letters meet digits, as in "llama70b".
            words = re.findall(r"\d[\d.]*(?:b(?![a-z]))?|[^\s\d_-]+", name)
            matching = [model for model in listed if all(_is_near(word, model) for word in words)]
        matching.sort(key=lambda model: -sum(_starts_a_word(word, model) for word in words))
        return Found(matching if show_all else matching[:MOST_SHOWN], len(matching), len(listed))
    return Found(listed if show_all else well_known(catalog), len(listed), len(listed))


def model_meant(query: str, catalog: Catalog) -> AiModel | None:
    """The model that these words name, if they can mean only one."""
    matching = find_models(query, catalog, show_all=True).models
    if repository := repository_meant(query):
        # A checkpoint is named in full: Gemma 4 31B is not its NVFP4 copy, and nor is another branch.
        name = _squeezed(repository.name.rpartition("/")[2])
        same = [model for model in matching if _squeezed(model.name) == name]
        return same[0] if same and repository == Repository(repository.name) else None
    exact = [model for model in matching if _squeezed(query) in map(_squeezed, (model.name, model.slug))]
    return (exact or matching)[0] if len(exact or matching) == 1 else None
