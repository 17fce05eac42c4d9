"""Builds one model on the meta device, where it takes no memory, and measures it."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import transformers
from transformers.modeling_layers import GradientCheckpointingLayer

# One whole block of the most compressed attention.
_PROMPT_TOKENS = 128

Stream = tuple[float, int]  # values cached a token, and the tokens kept (0 for all)


def build(config: Any, class_name: str) -> Any:
    model_class = getattr(transformers, class_name)
    with torch.device("meta"):
        return model_class._from_config(config, dtype=torch.bfloat16, attn_implementation="eager").eval()


def parameters(model: Any) -> int:
    return sum(weight.numel() for weight in model.parameters())


def cache_streams(model: Any) -> list[Stream]:
    """Runs a prompt through the model, and reads what it left in the cache.

    Meta kernels are slow, so a layer like an earlier one is not run: it is given that one's cache.
    """
    # MiniMax-01 takes no cache but its own.
    own_cache = getattr(sys.modules[type(model).__module__], "MiniMaxCache", None)
    cache = own_cache() if own_cache else transformers.DynamicCache(config=model.config)
    _count_shared_tensors_once(cache)
    seen: dict[str, tuple[Any, list[Stream]]] = {}
    repeated: list[Stream] = []

    def run_once(likeness: str, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if likeness in seen:
            repeated.extend(seen[likeness][1])
        else:
            before = _streams(cache)
            output = forward(*args, **kwargs)
            seen[likeness] = output, [s for place, s in _streams(cache).items() if place not in before]
        return seen[likeness][0]

    for name, module in model.named_modules():
        index = name.rpartition(".")[2]
        if isinstance(module, GradientCheckpointingLayer) and index.isdigit():
            module.forward = partial(run_once, _likeness(module, cache, int(index)), module.forward)
        elif index == "experts":  # routing reads values, and a meta tensor has none
            module.forward = lambda hidden, *args, **kwargs: hidden
        elif hasattr(module, "mrope_section"):  # the default sections suit only one head width
            rotated = module.inv_freq.numel()
            module.mrope_section = [rotated // 4, rotated // 4, rotated - rotated // 4 * 2]
    prompt = torch.ones((1, _PROMPT_TOKENS), dtype=torch.long, device="meta")
    with torch.no_grad():
        output = model(input_ids=prompt, past_key_values=cache, use_cache=True)
    cache = getattr(output, "past_key_values", None) or cache
    return [*_streams(cache).values(), *repeated]


def _count_shared_tensors_once(cache: Any) -> None:
    """DeepSeek V4's keys are its values, and transformers stores them twice."""
    update = cache.update

    def record(keys: Any, values: Any, index: int, *args: Any, **kwargs: Any) -> Any:
        stored = update(keys, values, index, *args, **kwargs)
        if keys is values:
            cache.layers[index].values = values[..., :0]
        return stored

    cache.update = record


def _likeness(layer: Any, cache: Any, index: int) -> str:
    slot = cache.layers[index] if index < len(cache.layers) else None
    shapes = [(name, tuple(weight.shape)) for name, weight in layer.named_parameters()]
    switches = [
        value for part in layer.modules() for value in vars(part).values() if isinstance(value, bool | str)
    ]
    return repr((type(slot), getattr(slot, "sliding_window", 0), shapes, switches))


def _streams(cache: Any) -> dict[tuple[int, str], Stream]:
    found: dict[tuple[int, str], Stream] = {}
    for index, slot in enumerate(cache.layers):
        keys, values = getattr(slot, "keys", None), getattr(slot, "values", None)
        if keys is not None and values is not None and keys.numel():
            width = (keys.numel() + values.numel()) / keys.shape[-2]
            found[index, "kv"] = width, getattr(slot, "sliding_window", 0)
        for name, states in getattr(slot, "compressed_states", {}).items():
            found[index, name] = states.numel() / _PROMPT_TOKENS, 0
    return found
