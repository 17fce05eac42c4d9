"""Robust least squares on log errors, and the cross-validation built on it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from sizing.engine.prediction.accuracy import Measure
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.values import Software
from tools.calibration.priors import PRIORS, PULL, STOCK_SERVING_PULL
from tools.calibration.runs import Group, Reading, Run
from tools.calibration.tables import MeasurementError

Floats = NDArray[np.float64]
# Errors beyond these count for less and less: published runs include some that plainly went wrong.
_USUAL_ERROR: dict[Measure | None, float] = {"ttft": 0.3, None: 0.02}
_OTHER_USUAL_ERROR = 0.15
# First-token times are noisy, and throughputs are few.
_WEIGHTS: dict[tuple[Measure | None, Software], float] = {
    ("ttft", "tuned"): 0.3,
    ("ttft", "default"): 0.3,
    ("throughput", "tuned"): 1.3,
    ("throughput", "default"): 0.5,  # these runs also give latencies, which say the same
}
# A group with more readings than this counts for less in each; stock groups repeat one set-up.
_FULL_GROUP: dict[Software, tuple[int, float]] = {"tuned": (40, 0.25), "default": (18, 0.5)}


class HeldOut(NamedTuple):
    """A reading, and its prediction by constants fitted without its group."""

    measure: Measure
    software: Software
    group: Group
    fold: int
    measured: float
    predicted: float


def fit(section: str, runs: Sequence[Run], constants: PredictionConstants) -> PredictionConstants:
    """Fits one section from its priors, so that no earlier fit leaks into this one."""
    names = list(PRIORS[section])
    priors = np.log([PRIORS[section][name] for name in names])
    stock = [section == "serving" and name.startswith("default_") for name in names]
    pull = np.where(stock, STOCK_SERVING_PULL, PULL[section])
    readings = [(run, reading) for run in runs for reading in run.readings]
    sizes = Counter(run.group for run, _ in readings)
    measured = np.log([reading.measured for _, reading in readings])
    usual = np.array([_USUAL_ERROR.get(reading.measure, _OTHER_USUAL_ERROR) for _, reading in readings])
    weights = np.array([_weight(run, reading, sizes[run.group]) for run, reading in readings])

    def with_values(logs: Floats) -> PredictionConstants:
        values = dict(zip(names, np.exp(logs).tolist(), strict=True))
        return constants.model_copy(update={section: getattr(constants, section).model_copy(update=values)})

    def residuals(logs: Floats) -> Floats:
        trial = with_values(logs)
        predicted = [figure for run in runs for figure in run.predict(trial)]
        errors = np.log(np.maximum(predicted, 1e-9)) - measured
        return np.concatenate([weights * errors / (1 + (errors / usual) ** 2) ** 0.3, pull * (logs - priors)])

    bounds = _log_bounds(constants, section, names)
    return with_values(least_squares(residuals, priors, bounds=bounds, ftol=3e-4, max_nfev=30).x)


def cross_validate(
    section: str,
    runs: Sequence[Run],
    constants: PredictionConstants,
    folds: int,
    key: Callable[[Group], Hashable],
) -> list[HeldOut]:
    """Groups with the same key go to the same fold, dealt in turn in sorted order."""
    keys = list(dict.fromkeys(key(group) for group in sorted({run.group for run in runs})))
    if len(keys) < 2:
        raise MeasurementError(
            f"Scoring needs runs of at least two models, and those for {section} have fewer."
        )
    fold_of = {name: index % folds for index, name in enumerate(keys)}
    held_out = []
    for fold in range(min(folds, len(keys))):
        fitted = fit(section, [run for run in runs if fold_of[key(run.group)] != fold], constants)
        held_out += [
            HeldOut(reading.measure, run.software, run.group, fold, reading.measured, predicted)
            for run in runs
            if fold_of[key(run.group)] == fold
            for reading, predicted in zip(run.readings, run.predict(fitted), strict=True)
            if reading.measure
        ]
    return held_out


def _weight(run: Run, reading: Reading, group_size: int) -> float:
    full_size, exponent = _FULL_GROUP[run.software]
    crowding: float = min(1, full_size / group_size) ** exponent
    return reading.fitted * crowding * _WEIGHTS.get((reading.measure, run.software), 1.0)


def _log_bounds(constants: PredictionConstants, section: str, names: list[str]) -> tuple[Floats, Floats]:
    """From the schema, so that a share stays under 1 and a slowdown over it."""
    fields = type(getattr(constants, section)).model_json_schema()["properties"]
    lowest = [fields[name].get("minimum") or 1e-9 for name in names]
    return np.log(lowest), np.log([fields[name]["maximum"] for name in names])
