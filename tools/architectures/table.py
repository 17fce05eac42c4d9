"""Writes what the reader knows of each family: sizing/engine/models/config/families.json."""

import json
import re
from pathlib import Path
from typing import Any

from sizing.engine.models.config import families
from tools.architectures.comparison import Outcome, compare
from tools.architectures.samples import Architecture

PATH = Path(families.__file__).with_suffix(".json")
_NO_BEARING = re.compile(
    r"token_i|_token$|dropout|pdrop|layerdrop|_eps|init|use_cache|^output_router|pretraining_tp|logit|theta"
    r"|_coef|scal|bias|norm|summary_|classifier|time_step_(min|max|floor|limit)|kernels|_group$|jitter"
)
_RATIOS = re.compile("ratio|expand|ffn_dim_multiplier")
_SYNONYMS = ("hidden_size", "num_hidden_layers", "num_attention_heads", "head_dim", "intermediate_size")

Entries = dict[str, dict[str, Any]]


def rewrite(architectures: list[Architecture]) -> None:
    """The defaults first, since the verdicts depend on them."""
    entries = _defaults_table(architectures)
    _write(entries)
    for found in architectures:
        _add_verdict(entries[found.model_type], found, [compare(sample) for sample in found.samples])
    for found in architectures:  # a language model with no class of its own is judged inside its wrapper
        if found.text_type in found.inner_defaults:
            entries[found.text_type].setdefault("agrees", entries[found.model_type]["agrees"])
    _write(entries)


def _defaults_table(architectures: list[Architecture]) -> Entries:
    entries: Entries = {}
    for found in architectures:
        for name, defaults in found.inner_defaults.items():
            entries.setdefault(name, {"defaults": _bearing(defaults)})
        entries[found.model_type] = {
            "defaults": _bearing(found.defaults),
            "synonyms": {usual: own for usual, own in found.synonyms.items() if usual in _SYNONYMS},
            "text_type": found.text_type,
            "tower_type": found.tower_type,
            "is_encoder": found.is_encoder,
        }
    return entries


def _add_verdict(entry: dict[str, Any], found: Architecture, outcomes: list[Outcome]) -> None:
    wrong = [outcome.sample for outcome in outcomes if not (outcome.is_close or outcome.refusal)]
    was_read = any(outcome.is_close for outcome in outcomes)
    entry["agrees"] = was_read and all(sample.varied_key and not found.text_type for sample in wrong)
    if entry["agrees"]:
        entry["misread"] = sorted({sample.varied_key for sample in wrong})
        entry["defaults"] |= {name: found.defaults[name] for name in entry["misread"]}


def _write(entries: Entries) -> None:
    filled = {name: {key: value for key, value in entry.items() if value} for name, entry in entries.items()}
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(filled.items())]
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    families.library.cache_clear()


def _bearing(defaults: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in defaults.items()
        if not _NO_BEARING.search(name) and (not isinstance(value, float) or _RATIOS.search(name))
    }
