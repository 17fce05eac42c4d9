"""A model's weights, in the pieces that a checkpoint gives a format to."""

from typing import Literal, NamedTuple

Part = Literal[
    "attention",
    "linear_attention",
    "mamba",
    "convolution",
    "dense",
    "shared",  # experts that every token uses
    "experts",
    "router",
    "embedding",
    "output",
    "table",
    "other",  # norms and small projections, which are never quantised
]


class Module(NamedTuple):
    """One matrix, or the same matrix of every expert in a layer."""

    part: Part
    name: str  # as Llama and its kin call it, such as `q_proj`
    params: int
    split_width: int = 0  # the feed-forward width that it takes as input, if it does


def matrices(part: Part, **params: int) -> list[Module]:
    return [Module(part, name, count) for name, count in params.items() if count]
