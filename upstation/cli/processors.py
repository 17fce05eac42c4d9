"""Each worker has processors of its own.

While a PDF is laid out on one, Linux often wakes two workers on another, and there they wait for each other.
Kept apart, they take the processor from the renderer instead, which is free to move.
"""

import os
from contextlib import suppress
from itertools import count
from typing import Any

from sizing.documents.pdf.renderer import PROCESSORS


def share_of(processors: set[int], place: int, workers: int) -> set[int]:
    """All of them, where there are too few to go round.

    >>> share_of({0, 1, 2, 3, 6}, 1, 2), share_of({0, 1}, 1, 3)
    ({1, 3}, {0, 1})
    """
    return set(sorted(processors)[place % workers :: workers]) if workers <= len(processors) else processors


def give_place(arbiter: Any, worker: Any) -> None:
    """Before the fork. One that replaces another takes the place that it left."""
    taken = {each.place for each in arbiter.WORKERS.values()}
    worker.place = next(place for place in count() if place not in taken)


def take_place(arbiter: Any, worker: Any) -> None:
    """After the fork, and before the worker has any threads."""
    if PROCESSORS:
        with suppress(OSError):  # a container may have lost those processors, or forbid the call
            os.sched_setaffinity(0, share_of(PROCESSORS, worker.place, arbiter.num_workers))
