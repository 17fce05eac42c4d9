"""A model's files without their bulk, for storing with every version of a project."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from sizing.engine.models.config.checkpoint.experts import EXPERT_NUMBER
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.shape import MAX_LAYERS, AiModel

Config = dict[str, Any]
Entry = tuple[Any, Any]

_LAYER = re.compile(r"\blayers\.(\d{1,9})\b")
_MOST_OF_LAYERS = 2 * MAX_LAYERS
_MOST_OTHERS = 500
_LONGEST_TEXT = 4000


def shorten(config: Config, quant_config: Config) -> tuple[Config, Config]:
    """The same files with their long lists folded, if they then describe the very same model.

    Raises ConfigError unless they describe one at all.
    """
    model = model_from_config(config, quant_config)
    short = _shortened(config, model), _shortened(quant_config, model)
    with suppress(ConfigError):
        if short != (config, quant_config) and _figures(model_from_config(*short)) == _figures(model):
            return short
    return config, quant_config


def _figures(model: AiModel) -> dict[str, Any]:
    """A doubt may quote a rule, which folding rewrites."""
    return model.model_dump() | {"unverified": bool(model.unverified)}


def _shortened(value: Any, model: AiModel) -> Any:
    if isinstance(value, dict):
        entries = _folded(value.items(), model) if len(value) > MAX_LAYERS else value.items()
        return {name: _shortened(item, model) for name, item in entries}
    if isinstance(value, list):
        if len(value) > MAX_LAYERS:
            value = [item for item, _ in _folded(((item, None) for item in value), model)]
        return [_shortened(item, model) for item in value]
    return value[:_LONGEST_TEXT] if isinstance(value, str) else value


def _folded(entries: Iterable[Entry], model: AiModel) -> list[Entry]:
    """Entries for all of a layer's experts become one with a `*`. Of what names no layer, such as a
    classifier's labels, only the first are kept."""
    alike: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for name, value in entries:
        alike[EXPERT_NUMBER.sub("*", str(name)), repr(value)].append((name, value))
    of_layers: list[Entry] = []
    others: list[Entry] = []
    for (glob, _), group in alike.items():
        layer = _LAYER.search(glob)
        is_whole = "experts.*" in glob and len(group) >= model.experts
        kept = of_layers if layer and int(layer[1]) < model.layers else others
        kept += [(glob, group[0][1])] if is_whole else group
    # A module outside the layers, such as lm_head, has no number in its name.
    others.sort(key=lambda entry: any(map(str.isdigit, str(entry[0]))))
    return of_layers[:_MOST_OF_LAYERS] + others[:_MOST_OTHERS]
