"""How much of a log's prompts began as an earlier one did, from the hashes of their blocks."""

import math
import zlib
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any

# A prefix that returns later than this is counted as new: no server keeps one so long.
KEPT_S = 3600
MAX_BLOCKS = 200_000


def block_tokens(prompt_tokens: int, blocks: int) -> float:
    """Logs cut a prompt into blocks of a power of two, and the last may be short. Others are taken as even.

    >>> block_tokens(1100, 3), block_tokens(1100, 5), block_tokens(1100, 7)
    (512, 256, 157.14285714285714)
    """
    size: int = 2 ** max(0, math.ceil(math.log2(prompt_tokens / blocks)))
    return size if size * (blocks - 1) < prompt_tokens else prompt_tokens / blocks


def _ids(blocks: Any) -> list[int]:
    if isinstance(blocks, dict):
        blocks = list(chain.from_iterable(part for part in blocks.values() if isinstance(part, list)))
    elif isinstance(blocks, str):
        blocks = blocks.strip("[]").replace(",", " ").split()
    elif not isinstance(blocks, list):
        return []
    # Python hashes text differently in each process, and the same log must give the same figure.
    return [each if type(each) is int else zlib.crc32(ascii(each).encode()) for each in blocks]


@dataclass
class Reuse:
    """Past `MAX_BLOCKS`, it follows one prefix in 2, 4, 8… and counts each as that many.

    It counts the new tokens: one system prompt can be most of the reused ones, and a sample would miss it.
    """

    tokens: int = 0
    new_tokens: float = 0
    waited_token_s: float = 0
    one_in: int = 1
    last_seen_s: dict[int, float] = field(default_factory=dict)

    def add(self, time_s: float, prompt_tokens: int, blocks: object) -> None:
        self.tokens += prompt_tokens
        if not (prompt_tokens and (ids := _ids(blocks))):
            self.new_tokens += prompt_tokens
            return
        size, last, seen = block_tokens(prompt_tokens, len(ids)), len(ids) - 1, self.last_seen_s
        # A block is only of use after the same blocks, so each is known by all that lead up to it.
        prefixes = accumulate(ids, lambda before, block: hash((before, block)), initial=0)
        next(prefixes)
        one_in = self.one_in
        for place, prefix in [each for each in enumerate(prefixes) if not each[1] % one_in]:
            tokens = one_in * (size if place < last else prompt_tokens - size * last)
            waited_s = abs(time_s - seen.get(prefix, math.inf))
            if waited_s > KEPT_S:
                self.new_tokens += tokens
            else:
                self.waited_token_s += tokens * waited_s
            seen[prefix] = time_s
        while len(self.last_seen_s) > MAX_BLOCKS:
            self.one_in *= 2
            self.last_seen_s = {key: at for key, at in self.last_seen_s.items() if not key % self.one_in}

    @property
    def share(self) -> float:
        return max(0, 1 - self.new_tokens / self.tokens)

    @property
    def pause_s(self) -> float:
        """How long a reused token had waited, on average."""
        return min(KEPT_S, self.waited_token_s / (self.share * self.tokens)) if self.share else 0
