"""Robust least squares on log errors, and the cross-validation built on it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares, lsq_linear

from sizing.engine.prediction.accuracy import Kind, Measure
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.values import Software
from tools.calibration.priors import PRIORS, PULL, STOCK_SERVING_PULL
from tools.calibration.runs import Group, Reading, Run
from tools.calibration.tables import MeasurementError

Floats = NDArray[np.float64]
Slopes = dict[Run, Floats]
_NUDGE = 0.01
_STEPS, _REWEIGHTINGS = 6, 4
# Errors beyond these count for less and less: published runs include some that plainly went wrong.
_USUAL_ERROR: dict[Measure | None, float] = {"ttft": 0.3, "itl": 0.08, None: 0.02}
_OTHER_USUAL_ERROR = 0.15
# First-token times are noisy.
_WEIGHTS: dict[tuple[Measure | None, Software], float] = {
    ("ttft", "tuned"): 0.3,
    ("ttft", "default"): 0.15,
}
# Most designs are plain, and the runs of other kinds scatter more.
_PLAIN_WEIGHT = 1.6
# A group with more readings than this counts for less in each; stock groups repeat one set-up.
_FULL_GROUP: dict[Software, tuple[int, float]] = {"tuned": (40, 0.25), "default": (18, 0.5)}


class HeldOut(NamedTuple):
    """A reading, and its prediction by constants fitted without its fold."""

    measure: Measure
    software: Software
    group: Group
    fold: int
    measured: float
    predicted: float
    source: str = ""
    kinds: frozenset[Kind] = frozenset()


def fit(
    section: str, runs: Sequence[Run], constants: PredictionConstants, slopes: Slopes | None = None
) -> PredictionConstants:
    """Fits one section from its priors, so that no earlier fit leaks into this one.

    Nearly all of the time goes on finding how each prediction moves with each constant. Given `slopes`
    from a fit nearby, it steers by those: errors are still the true ones, and only those of `runs`.
    """
    names = list(PRIORS[section])
    priors = np.log([PRIORS[section][name] for name in names])
    stock = [section == "serving" and name.startswith("default_") for name in names]
    pull = np.where(stock, STOCK_SERVING_PULL, PULL[section])
    readings = [(run, reading) for run in runs for reading in run.readings]
    sizes = Counter(run.group for run, _ in readings)
    measured = np.log([reading.measured for _, reading in readings])
    usual = np.array([_USUAL_ERROR.get(reading.measure, _OTHER_USUAL_ERROR) for _, reading in readings])
    weights = np.array([_weight(run, reading, sizes[run.group]) for run, reading in readings])

    def errors_at(logs: Floats) -> Floats:
        errors: Floats = _log_predictions(runs, _with_logs(constants, section, logs)) - measured
        return errors

    def residuals(logs: Floats) -> Floats:
        errors = errors_at(logs)
        return np.concatenate([weights * errors / (1 + (errors / usual) ** 2) ** 0.3, pull * (logs - priors)])

    bounds = _log_bounds(constants, section, names)
    if not slopes:
        logs = least_squares(residuals, priors, bounds=bounds, ftol=3e-4, max_nfev=30).x
        return _with_logs(constants, section, logs)

    # The same loss by reweighted least squares, on the true errors carried a little way along the slopes.
    table, logs = np.vstack([slopes[run] for run in runs]), priors
    for _ in range(_STEPS):
        start = errors_at(logs) + table @ (priors - logs)
        for _ in range(_REWEIGHTINGS):
            squared = ((start + table @ (logs - priors)) / usual) ** 2
            weighted = table.T * (weights**2 * (1 + 0.4 * squared) / (1 + squared) ** 1.6)
            lower = np.linalg.cholesky(weighted @ table + np.diag(pull**2))
            target = np.linalg.solve(lower, -weighted @ start)
            logs = priors + lsq_linear(lower.T, target, (bounds[0] - priors, bounds[1] - priors), "bvls").x
    return _with_logs(constants, section, logs)


def at_priors(section: str, constants: PredictionConstants) -> PredictionConstants:
    return _with_logs(constants, section, np.log(list(PRIORS[section].values())))


def slopes_at(section: str, runs: Sequence[Run], constants: PredictionConstants) -> Slopes:
    """For each run, how the log of each of its predictions moves with the log of each constant."""
    logs = np.log([getattr(getattr(constants, section), name) for name in PRIORS[section]])
    here = _log_predictions(runs, constants)
    nudged = (_with_logs(constants, section, logs - _NUDGE * unit) for unit in np.eye(len(logs)))
    table = np.column_stack([(here - _log_predictions(runs, each)) / _NUDGE for each in nudged])
    ends = np.cumsum([len(run.readings) for run in runs])
    return dict(zip(runs, np.split(table, ends[:-1]), strict=True))


def cross_validate(
    section: str,
    runs: Sequence[Run],
    constants: PredictionConstants,
    folds: int,
    key: Callable[[Run], Hashable],
    slopes: Slopes | None = None,
) -> list[HeldOut]:
    """Runs with the same key go to the same fold, dealt in turn in the order of their groups."""
    keys = list(dict.fromkeys(key(run) for run in sorted(runs, key=lambda run: run.group)))
    if len(keys) < 2:
        raise MeasurementError(
            f"Scoring needs runs of at least two models and two sources, and those for {section} have fewer."
        )
    fold_of = {name: index % folds for index, name in enumerate(keys)}
    held_out = []
    for fold in range(min(folds, len(keys))):
        fitted = fit(section, [run for run in runs if fold_of[key(run)] != fold], constants, slopes)
        held_out += [
            HeldOut(
                each.measure, run.software, run.group, fold, each.measured, predicted, run.source, run.kinds
            )
            for run in runs
            if fold_of[key(run)] == fold
            for each, predicted in zip(run.readings, run.predict(fitted), strict=True)
            if each.measure
        ]
    return held_out


def _with_logs(constants: PredictionConstants, section: str, logs: Floats) -> PredictionConstants:
    values = dict(zip(PRIORS[section], np.exp(logs).tolist(), strict=True))
    return constants.model_copy(update={section: getattr(constants, section).model_copy(update=values)})


def _log_predictions(runs: Sequence[Run], constants: PredictionConstants) -> Floats:
    logs: Floats = np.log(np.maximum([figure for run in runs for figure in run.predict(constants)], 1e-9))
    return logs


def _weight(run: Run, reading: Reading, group_size: int) -> float:
    full_size, exponent = _FULL_GROUP[run.software]
    crowding: float = min(1, full_size / group_size) ** exponent
    usual = _PLAIN_WEIGHT if "plain" in run.kinds else 1
    return reading.weight * crowding * usual * _WEIGHTS.get((reading.measure, run.software), 1.0)


def _log_bounds(constants: PredictionConstants, section: str, names: list[str]) -> tuple[Floats, Floats]:
    """From the schema, so that a share stays under 1 and a slowdown over it."""
    fields = type(getattr(constants, section)).model_json_schema()["properties"]
    lowest = [fields[name].get("minimum") or 1e-9 for name in names]
    return np.log(lowest), np.log([fields[name]["maximum"] for name in names])
