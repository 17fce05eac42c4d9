"""How whole runs and reinforcement steps scored, for "How accurate is this?"."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sizing.documents.drawings import palette
from sizing.documents.drawings.axes import log_axis
from sizing.documents.drawings.chart import Chart
from sizing.engine.prediction.whole_runs import JOB_FIT, RunScore, median_factor, met_share

_PLOT_WIDTH = 320


@cache
def job_accuracy() -> dict[str, Any]:
    whole, steps = JOB_FIT.whole_runs, JOB_FIT.reinforcement_runs
    return {
        "fit": JOB_FIT,
        "met_percent": 100 * met_share(whole),
        "tuned_met_percent": 100 * met_share(JOB_FIT.tuned_whole_runs),
        "hours_factor": median_factor(whole),
        "late": [run for run in whole if run.is_late],
        "reinforced_models": len({run.group for run in steps}),
        "steps_factor": median_factor(steps),
        "worst_steps_factor": max(run.factor for run in steps),
        "plots": [
            _plot("Whole runs", "Promised", "GPU-hours", whole),
            _plot("Reinforcement", "Predicted", "tokens a second a GPU", steps),
        ],
    }


def _plot(name: str, ours: str, unit: str, runs: Sequence[RunScore]) -> tuple[str, str]:
    dots = {run: (run.measured, run.promised or run.predicted) for run in runs}
    values = [value for dot in dots.values() for value in dot]
    across = log_axis(f"Measured, {unit}", values)
    chart = Chart(across, log_axis(f"{ours}, {unit}", values), _PLOT_WIDTH, round(0.8 * _PLOT_WIDTH))
    chart.line(
        [(end, end) for end in (across.ticks[0], across.ticks[-1])], palette.RULE, "Exact", dashed=True
    )
    chart.scatter([dot for run, dot in dots.items() if not run.is_late], palette.GREEN, "A published run")
    if late := [dot for run, dot in dots.items() if run.is_late]:
        chart.scatter(late, palette.AMBER, "Late")
    return name, chart.render(
        f"{name}: {ours.lower()} against measured", f"{len(runs)} runs on logarithmic axes."
    )
