"""A change to the request, such as a page can offer as a button."""

import hashlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from pydantic import Field

from sizing.engine.common.words import dollars, listing
from sizing.engine.request.patch import Patch
from sizing.engine.values import Frozen

# The ways in which a task can ask less of its GPUs. `choice.levers` has the words for each.
LighterCode = Literal[
    "lower_precision",
    "fp8_cache",
    "looser_latency",
    "tuned_software",
    "speculation",
    "longer_deadline",
    "offload",
]


class Change(Frozen):
    """A patch to the request, and what the design costs once it is applied."""

    label: str
    total: Decimal
    set: Patch = Field(description="Request fields by dotted path. Null takes the answer away")

    @property
    def key(self) -> str:
        """Names it in a form. Two changes share one only if they set the same."""
        return hashlib.sha256(repr(sorted(self.set.items())).encode()).hexdigest()[:12]


def in_words(changes: Sequence[Change]) -> str:
    return listing([f"{c.label[0].lower()}{c.label[1:]} ({dollars(c.total)})" for c in changes], "or")
