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
Kind = Literal["plain", "stock", "split", "dp_attention", "speculative", "amd", "arrivals"]
KIND_NAMES: dict[Kind, str] = {
    "plain": "Tuned NVIDIA software and none of the below",
    "stock": "Stock software",
    "split": "Prompts and answers on separate GPUs",
    "dp_attention": "Data-parallel attention",
    "speculative": "Speculative decoding",
    "amd": "AMD Instinct",
    "arrivals": "Requests arriving at a rate",
}


class Score(Frozen):
    """Errors are |predicted / measured - 1|, in percent."""

    measure: Measure
    software: Software | None  # None: both together
    runs: int
    groups: int
    median_percent: float
    p90_percent: float


class KindScore(Frozen):
    """The time between tokens in one kind of run. A run may be of several kinds."""

    kind: Kind
    score: Score
    met_percent: float  # as in `Coverage`


class Coverage(Frozen):
    """The runs that met a promise, when their source had no part in the fit or in setting the margin."""

    software: Software
    margin: float
    runs: int
    sources: int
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
    kind_scores: tuple[KindScore, ...]
    coverage: tuple[Coverage, ...]
    job_margin_met_percent: float
    sample: tuple[SamplePoint, ...]
