"""Lists that name every expert of every layer, which is what makes a config run to megabytes."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.patterns import EXPERTS_KEYS

EXPERT_NUMBER = re.compile(r"(?<=experts\.)\d{1,6}\b")
_FEW = 0.02

Found = TypeVar("Found", bound=Hashable)


def for_first_expert(keys: Keys, rules: Iterable[tuple[str, Found]]) -> list[tuple[str, Found]]:
    """One expert stands for its layer's, so it is given the rules that name most of them."""
    experts = keys.count(*EXPERTS_KEYS) or 1
    named = Counter((EXPERT_NUMBER.sub("0", rule), found) for rule, found in dict.fromkeys(rules))
    shares = {rule: count / experts if EXPERT_NUMBER.search(rule[0]) else 1 for rule, count in named.items()}
    if any(_FEW < share < 1 - _FEW for share in shares.values()):
        keys.assume("Experts of one layer differ in format, and all were given the commonest.")
    return [rule for rule, share in shares.items() if share >= 0.5]
