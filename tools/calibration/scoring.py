"""From held-out predictions to scores, ranges and the sizing margin."""

from collections.abc import Sequence
from math import ceil
from typing import get_args

import numpy as np

from sizing.engine.prediction.accuracy import (
    KIND_NAMES,
    MEASURE_NAMES,
    Coverage,
    KindScore,
    Measure,
    SamplePoint,
    Score,
)
from sizing.engine.prediction.constants import Assumed, Spread
from sizing.engine.values import Software
from tools.calibration.fitting import HeldOut

SOFTWARE: tuple[Software, ...] = tuple(reversed(get_args(Software)))
# The promise is nine runs in ten. A source's runs resemble each other, so keeping it on a new one takes more.
_MARGIN_PERCENTILE = 94
_SAMPLE_POINTS = 150
_NO_SOFTWARE_TERM = ("capacity", "job_memory")


def select(held_out: Sequence[HeldOut], measure: Measure, software: Software | None) -> list[HeldOut]:
    return [run for run in held_out if run.measure == measure and software in (None, run.software)]


def errors_percent(runs: Sequence[HeldOut]) -> list[float]:
    return [100 * abs(run.predicted / run.measured - 1) for run in runs]


def _score(runs: Sequence[HeldOut], measure: Measure, software: Software | None) -> Score:
    median, p90 = np.percentile(errors_percent(runs), [50, 90]).round(1).tolist()
    groups = len({run.group for run in runs})
    return Score(
        measure=measure,
        software=software,
        runs=len(runs),
        groups=groups,
        median_percent=median,
        p90_percent=p90,
    )


def scores(held_out: Sequence[HeldOut]) -> tuple[Score, ...]:
    return tuple(
        _score(runs, measure, software)
        for measure in MEASURE_NAMES
        for software in ((None,) if measure in _NO_SOFTWARE_TERM else (None, *SOFTWARE))
        if (runs := select(held_out, measure, software))
    )


def kind_scores(by_group: Sequence[HeldOut], by_source: Sequence[HeldOut]) -> tuple[KindScore, ...]:
    kept = _promises_kept(by_source)
    return tuple(
        KindScore(
            kind=kind,
            score=_score(runs, "itl", None),
            met_percent=_percent([met for run, met in kept if kind in run.kinds]),
        )
        for kind in KIND_NAMES
        if (runs := [run for run in select(by_group, "itl", None) if kind in run.kinds])
    )


def margin(by_source: Sequence[HeldOut], software: Software) -> float:
    """Stock runs are too few to earn a thinner margin than all runs together need."""
    pools = (software, None) if software == "default" else (software,)
    needed = [_ratio(by_source, "itl", pool, _MARGIN_PERCENTILE) for pool in pools]
    return ceil(100 * max(1, *needed)) / 100


def spread(by_group: Sequence[HeldOut], by_source: Sequence[HeldOut], software: Software) -> Spread:
    """The middle 80% of this software's runs, but at the fast end no more hopeful than tuned's.

    A few stock runs beat their prediction by so much that, on other models, the same ratio would
    beat the data sheet.
    """

    def middle(held_out: Sequence[HeldOut], measure: Measure, *, is_time: bool) -> tuple[float, float]:
        low, high = (_ratio(held_out, measure, software, percentile) for percentile in (10, 90))
        if software == "default" and measure != "training":
            if is_time:
                low = max(low, _ratio(held_out, measure, "tuned", 10))
            else:
                high = min(high, _ratio(held_out, measure, "tuned", 90))
        return round(max(0.01, min(1, low)), 2), round(max(1, high), 2)

    return Spread(
        itl_margin=margin(by_source, software),
        itl_range=middle(by_source, "itl", is_time=True),
        ttft_range=middle(by_source, "ttft", is_time=True),
        throughput_range=middle(by_source, "throughput", is_time=False),
        training_range=middle(by_group, "training", is_time=False),
    )


def coverage(by_source: Sequence[HeldOut]) -> tuple[Coverage, ...]:
    kept = _promises_kept(by_source)
    return tuple(
        Coverage(
            software=software,
            margin=margin(by_source, software),
            runs=len(runs),
            sources=len({run.source for run in runs}),
            met_percent=_percent([met for run, met in kept if run.software == software]),
        )
        for software in SOFTWARE
        if (runs := select(by_source, "itl", software))
    )


def _promises_kept(by_source: Sequence[HeldOut]) -> list[tuple[HeldOut, bool]]:
    """Each source is held to the margin that the other sources would have set."""
    runs = select(by_source, "itl", None)
    margins = {
        (source, software): margin([other for other in runs if other.source != source], software)
        for source, software in {(run.source, run.software) for run in runs}
    }
    return [(run, run.measured <= run.predicted * margins[run.source, run.software]) for run in runs]


def _percent(met: Sequence[bool]) -> float:
    return round(100 * sum(met) / len(met), 1)


def job_margin_met_percent(held_out: Sequence[HeldOut], assumed: Assumed) -> float:
    runs = select(held_out, "job_memory", None)
    met = sum(
        run.measured <= assumed.job_memory_margin * run.predicted + assumed.job_memory_margin_gb
        for run in runs
    )
    return round(100 * met / len(runs), 1)


def sample(held_out: Sequence[HeldOut]) -> tuple[SamplePoint, ...]:
    """Evenly spaced in order of the measured figure, so that a point's error has no say in it."""
    measures: tuple[Measure, ...] = ("itl", "ttft", "throughput", "training")
    points = []
    for measure in measures:
        runs = sorted(select(held_out, measure, None), key=lambda run: run.measured)
        points += [
            SamplePoint(
                measure=measure,
                software=run.software,
                measured=float(f"{run.measured:.3g}"),
                predicted=float(f"{run.predicted:.3g}"),
            )
            for run in runs[:: max(2, ceil(len(runs) / _SAMPLE_POINTS))]
        ]
    return tuple(points)


def _ratio(
    held_out: Sequence[HeldOut], measure: Measure, software: Software | None, percentile: int
) -> float:
    """Measured over predicted. Software with no runs of its own takes that of all runs."""
    runs = select(held_out, measure, software) or select(held_out, measure, None)
    return float(np.percentile([run.measured / run.predicted for run in runs] or [1], percentile))
