"""The scores of the last calibration, ready for "How accurate is this?"."""

from functools import cache
from typing import Any, NamedTuple

from sizing.documents.drawings import palette
from sizing.documents.drawings.axes import log_axis
from sizing.documents.drawings.chart import Chart
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.accuracy import KIND_NAMES, MEASURE_NAMES, Measure, Score
from sizing.engine.prediction.shipped import FITTED, shipped_accuracy
from upstation.explore.deployments import median_ratio, replays
from upstation.explore.job_accuracy import job_accuracy

_SOFTWARE_NAMES = {"tuned": "Tuned", "default": "Stock", None: "Any"}
_PLOT_WIDTH = 320
_PLOT_UNITS: dict[Measure, str] = {
    "itl": "ms",
    "ttft": "ms",
    "throughput": "tokens a second",
    "training": "tokens a second a GPU",
}


class ScoreRow(NamedTuple):
    name: str
    software: str
    score: Score
    unseen_model: Score


def accuracy_context(catalog: Catalog) -> dict[str, Any]:
    accuracy, measured = shipped_accuracy(), FITTED.measured
    split = {score.measure for score in accuracy.scores if score.software}
    runs = {each.sku: each for each in measured.gpus}
    return {
        "accuracy": accuracy,
        "overall": {score.measure: score for score in accuracy.scores if score.software is None},
        "rows": [
            ScoreRow(MEASURE_NAMES[score.measure], _SOFTWARE_NAMES[score.software], score, unseen)
            for score, unseen in zip(accuracy.scores, accuracy.unseen_model_scores, strict=True)
            if score.software or score.measure not in split
        ],
        "coverage": [(_SOFTWARE_NAMES[each.software], each) for each in accuracy.coverage],
        "kinds": [(KIND_NAMES[each.kind], each) for each in accuracy.kind_scores],
        "headroom_percent": round(100 * catalog.sizing.serving_headroom),
        "replays": replays(),
        "median_ratio": median_ratio(),
        "plots": _plots(),
        "jobs": job_accuracy(),
        "gpus": sorted((gpu.name, runs.get(gpu.sku)) for gpu in catalog.gpus.values() if not gpu.retired),
        "measured": measured,
        "assumed": FITTED.assumed,
    }


@cache
def _plots() -> list[tuple[str, str]]:
    return [(MEASURE_NAMES[measure], _plot(measure, _PLOT_WIDTH)) for measure in _PLOT_UNITS]


def _plot(measure: Measure, width: int) -> str:
    points = [point for point in shipped_accuracy().sample if point.measure == measure]
    values = [value for point in points for value in (point.measured, point.predicted)]
    unit = _PLOT_UNITS[measure]
    across = log_axis(f"Measured, {unit}", values)
    chart = Chart(across, log_axis(f"Predicted, {unit}", values), width, plot_height=round(0.8 * width))
    ends = (across.ticks[0], across.ticks[-1])
    chart.line([(end, end) for end in ends], palette.RULE, "Exact", dashed=True)
    for software, colour in (("tuned", palette.GREEN), ("default", palette.AMBER)):
        dots = [(point.measured, point.predicted) for point in points if point.software == software]
        chart.scatter(dots, colour, _SOFTWARE_NAMES[software])
    return chart.render(
        f"{MEASURE_NAMES[measure]}: predicted against measured",
        f"{len(points)} runs on logarithmic axes. The table above gives their errors.",
    )
