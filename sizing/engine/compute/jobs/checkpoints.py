"""What a job reads and saves, and the time that it loses when it saves more or less often than usual."""

from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.conventions.storage import FEWEST_NODES
from sizing.engine.catalog.parts import StorageNode
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.request.requirement import DataKind, StorageAnswers


def read_rate_gb_s(kind: DataKind | None, c: Conventions) -> float:
    """For one training GPU. Data of an unknown kind is taken for text.

    >>> 2048 * read_rate_gb_s("compressed_media", Conventions())
    1024.0
    """
    rates = {"compressed_media": c.read_compressed_gb_s, "uncompressed_vision": c.read_uncompressed_gb_s}
    return min(rates.get(kind or "text", c.read_text_gb_s), c.read_ceiling_gb_s)


def checkpoint_write_gb_s(
    size_gb: float, pause_s: float, async_interval_min: float | None, c: Conventions
) -> float:
    """Asynchronous checkpoints have the whole interval, within bounds, and never need more.

    >>> c = Conventions()
    >>> checkpoint_write_gb_s(6480, 60, None, c), checkpoint_write_gb_s(6480, 60, 60, c)
    (108.0, 50.0)
    """
    blocking = size_gb / pause_s
    if async_interval_min is None:
        return blocking
    spread = size_gb / (async_interval_min * 60)
    return float(min(blocking, max(spread, c.async_write_low_gb_s), c.async_write_high_gb_s))


def stalled_s(write_s: float, interval_min: float, *, in_background: bool) -> float:
    """In the background, a write stalls training only if it is still going when the next is due."""
    return max(0, write_s - interval_min * 60) if in_background else write_s


class _Habit(NamedTuple):
    interval_min: float
    in_background: bool
    least_gb_s: float  # that the tier writes, however few GPUs there are

    def stall(self, size_gb: float, gb_s: float) -> float:
        """For each second of training."""
        write_s = size_gb / max(gb_s, self.least_gb_s)
        return stalled_s(write_s, self.interval_min, in_background=self.in_background) / (
            60 * self.interval_min
        )


class Losses(NamedTuple):
    """Those beyond the default settings', which the margin on a deadline already covers.

    Storage is sized after the GPUs, so a write is timed on the slowest tier that could be built for them.
    """

    size_gb: float
    gb_s_per_gpu: float
    asked: _Habit
    usual: _Habit
    redone_per_node: float  # the share of a run that is done again, for each server that can fail

    def stall(self, gpus: int) -> float:
        gb_s = gpus * self.gb_s_per_gpu
        return max(0, self.asked.stall(self.size_gb, gb_s) - self.usual.stall(self.size_gb, gb_s))


def extra_losses(
    size_gb: float, read_fraction: float, answers: StorageAnswers, catalog: Catalog
) -> Losses | None:
    """None at the default settings."""
    if not (answers.checkpoint_interval_min or answers.checkpoint_pause_s):
        return None
    c = catalog.sizing
    interval_min = answers.checkpoint_interval_min or c.checkpoint_interval_min
    pause_s = answers.checkpoint_pause_s or c.checkpoint_pause_s
    tier_gb_s = _smallest_tier_gb_s(answers, catalog)
    asked_gb_s = checkpoint_write_gb_s(
        size_gb, pause_s, interval_min if answers.async_checkpoints else None, c
    )
    # A failure loses half an interval's work, on average.
    redone_days = max(0, interval_min - c.checkpoint_interval_min) / 2 / (24 * 60)
    return Losses(
        size_gb=size_gb,
        gb_s_per_gpu=c.write_fraction * read_fraction * read_rate_gb_s(answers.data_kind, c),
        asked=_Habit(interval_min, answers.async_checkpoints, max(asked_gb_s, tier_gb_s)),
        usual=_Habit(c.checkpoint_interval_min, False, max(size_gb / c.checkpoint_pause_s, tier_gb_s)),
        redone_per_node=redone_days * c.failures_per_1000_node_days / 1000,
    )


def _smallest_tier_gb_s(answers: StorageAnswers, catalog: Catalog) -> float:
    """The customer's own storage is held to the demand alone."""
    if answers.supplied_by == "customer":
        return 0
    protection = answers.protection or "erasure"
    rates = (
        node.rates_gb_s(protection)[1] for node in catalog.best_buys(StorageNode) if node.media == "nvme"
    )
    return FEWEST_NODES[protection] * min(rates, default=0)
