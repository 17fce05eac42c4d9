"""How far predictions were from measurements that they had not been fitted to."""

from typing import Literal

from sizing.engine.values import Frozen, Software

Measure = Literal["itl", "ttft", "throughput", "training", "capacity", "job_memory"]
MEASURE_NAMES: dict[Measure, str] = {
    "itl": "Time between tokens",
    "ttft": "Time to first token",
    "throughput": "Serving throughput",
    "training": "Training speed",
    "capacity": "Requests that memory holds",
    "job_memory": "Training memory",
}


class Score(Frozen):
    """Errors are |predicted / measured - 1|, in percent."""

    measure: Measure
    software: Software | None  # None: both together
    runs: int
    groups: int
    median_percent: float
    p90_percent: float


class Coverage(Frozen):
    """The runs that met a promise made with a margin that they had no part in setting."""

    software: Software
    margin: float
    runs: int
    met_percent: float


class SamplePoint(Frozen):
    measure: Measure
    software: Software
    measured: float
    predicted: float


class Accuracy(Frozen):
    folds: int
    scores: tuple[Score, ...]
    unseen_model_scores: tuple[Score, ...]  # with every run of a model left out together
    coverage: tuple[Coverage, ...]
    job_margin_met_percent: float
    sample: tuple[SamplePoint, ...]
