"""From a benchmark's pace to the time that a whole run takes, and the time that can be promised.

`python -m tools.calibration jobs` writes jobs.json from published runs; docs/prediction.md gives the method.
"""

from collections.abc import Sequence
from importlib.resources import files
from statistics import fmean, median
from typing import NamedTuple

from sizing.engine.prediction.constants import Factor, Share, Slowdown, Term
from sizing.engine.values import Frozen, Software

ANY_GPUS = 2**40  # far more than a cluster holds, so that a design can say how many the work would need


class Pace(NamedTuple):
    """What an amount of work takes at a benchmark's speed, on any number of GPUs."""

    gpu_hours: float  # divided among the GPUs
    serial_hours: float = 0  # no number of GPUs shortens it
    link_hours: float = 0  # what each GPU's share spends crossing a slow link, such as a box's PCIe

    def hours(self, gpus: int) -> float:
        """
        >>> Pace(gpu_hours=800, serial_hours=20).hours(8)
        120.0
        """
        return self.serial_hours + (self.gpu_hours + self.link_hours * (gpus - 1) / gpus) / gpus


def hours_a_billion(tokens_per_s: float) -> float:
    """Also the reverse: the tokens a second at which a billion take that many hours.

    >>> round(hours_a_billion(1000))
    278
    """
    return 1e9 / 3600 / tokens_per_s


class Allowance(Frozen):
    factor: Slowdown  # a whole run over the benchmark: restarts, checkpoints, evaluation, slower code
    margin: Slowdown  # the promise over that estimate
    fast_end: Share  # of the estimate; one run in ten took less


class ReinforcementConstants(Frozen):
    generation_slowdown: Slowdown  # against a serving engine that is kept full
    tail_slowdown: Factor  # of the longest response, against one request alone
    update_slowdown: Slowdown  # against supervised training on packed sequences
    refit_s_per_b: Term  # to hand a billion new weights to the generating engine
    speed_range: tuple[Factor, Factor]


class RunScore(Frozen):
    """A published run, against a prediction that was fitted without its group."""

    name: str
    group: str
    measured: float
    predicted: float
    promised: float | None = None  # GPU-hours, with the margin

    @property
    def factor(self) -> float:
        """How far off it was, either way."""
        return max(self.measured / self.predicted, self.predicted / self.measured)

    @property
    def is_late(self) -> bool:
        return self.promised is not None and self.measured > self.promised


def met_share(runs: Sequence[RunScore]) -> float:
    return fmean(not run.is_late for run in runs)


def median_factor(runs: Sequence[RunScore]) -> float:
    return median(run.factor for run in runs)


class JobFit(Frozen):
    default: Allowance
    tuned: Allowance
    reinforcement: ReinforcementConstants
    whole_runs: tuple[RunScore, ...]  # GPU-hours, a publisher left out
    tuned_whole_runs: tuple[RunScore, ...]  # the same, had each been promised as tuned
    reinforcement_runs: tuple[RunScore, ...]  # tokens a second a GPU, a model left out

    def allowance(self, software: Software) -> Allowance:
        return self.tuned if software == "tuned" else self.default


JOB_FIT = JobFit.model_validate_json((files("sizing.engine.prediction") / "jobs.json").read_bytes())
