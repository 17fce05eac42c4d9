"""The last calibration, which ships with the formulas that it was fitted for."""

from functools import cache
from importlib.resources import files

from sizing.engine.prediction.accuracy import Accuracy
from sizing.engine.prediction.constants import PredictionConstants

_FOLDER = files("sizing.engine.prediction")
FITTED = PredictionConstants.model_validate_json((_FOLDER / "fitted.json").read_bytes())


@cache
def shipped_accuracy() -> Accuracy:
    return Accuracy.model_validate_json((_FOLDER / "accuracy.json").read_bytes())
