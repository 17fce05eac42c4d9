"""Measured runs, each tied to the engine's own code for predicting it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from sizing.engine.prediction.accuracy import Kind, Measure
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.values import Software
from tools.calibration.tables import MeasurementError

Item = TypeVar("Item")


class Group(NamedTuple):
    """Runs that are left out of a fit together: those of one width, or those that the file names alike."""

    model: str
    gpu: str
    width: int
    name: str = ""


class Reading(NamedTuple):
    measure: Measure | None  # None: fitted, but not scored
    measured: float
    weight: float = 1.0  # 0: scored, but not fitted


@dataclass(frozen=True, eq=False)
class Run:
    """One set-up. `predict` gives a figure for each of its readings."""

    group: Group
    software: Software
    readings: Sequence[Reading]
    predict: Callable[[PredictionConstants], Sequence[float]]
    source: str = ""  # who measured it
    kinds: frozenset[Kind] = frozenset()


def find(items: Mapping[str, Item], key: str, what: str) -> Item:
    if key not in items:
        raise MeasurementError(f"The starter catalog has no {what} '{key}': add it there first.")
    return items[key]
