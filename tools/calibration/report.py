"""The scores as text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from sizing.engine.prediction.accuracy import KIND_NAMES, MEASURE_NAMES, Accuracy, Measure
from tools.calibration.fitting import HeldOut
from tools.calibration.scoring import errors_percent, select

_SOFTWARE_NAMES = {None: "all", "tuned": "tuned", "default": "stock"}
_WORST_GROUPS = 5


def report_lines(accuracy: Accuracy, held_out: Sequence[HeldOut]) -> Iterator[str]:
    yield f"Median / 90th-percentile error in percent, over {accuracy.folds} folds.\n"
    yield f"{'Figure':28}{'Software':10}{'Runs':>6}{'Groups':>8}{'Group left out':>18}{'Model left out':>18}"
    for score, unseen in zip(accuracy.scores, accuracy.unseen_model_scores, strict=True):
        errors = (f"{each.median_percent} / {each.p90_percent}".rjust(18) for each in (score, unseen))
        name, software = MEASURE_NAMES[score.measure], _SOFTWARE_NAMES[score.software]
        yield f"{name:28}{software:10}{score.runs:6}{score.groups:8}{''.join(errors)}"
    yield f"\n{'Time between tokens':52}{'Runs':>6}{'Groups':>8}{'Group left out':>18}{'Promise met':>14}"
    for each in accuracy.kind_scores:
        score = each.score
        error = f"{score.median_percent} / {score.p90_percent}"
        yield f"{KIND_NAMES[each.kind]:52}{score.runs:6}{score.groups:8}{error:>18}{each.met_percent:13}%"
    yield ""
    for cover in accuracy.coverage:
        yield (
            f"Margin on {_SOFTWARE_NAMES[cover.software]} software: {cover.margin:.2f}; "
            f"{cover.met_percent}% of {cover.runs} runs, from {cover.sources} sources left out, "
            "met the promised time between tokens."
        )
    yield f"Margin on training memory: {accuracy.job_margin_met_percent}% of runs were inside it."
    measures: tuple[Measure, ...] = ("itl", "ttft", "throughput", "training")
    for measure in measures:
        yield f"\n{MEASURE_NAMES[measure]}, worst groups (median of predicted / measured):"
        yield from _worst_groups(select(held_out, measure, None))


def _worst_groups(runs: Sequence[HeldOut]) -> Iterator[str]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.group].append(run)
    ranked = sorted(groups, key=lambda group: median(errors_percent(groups[group])), reverse=True)
    for group in ranked[:_WORST_GROUPS]:
        ratio = median(run.predicted / run.measured for run in groups[group])
        name = group.name or f"{group.model} on {group.width} x {group.gpu}"
        yield f"  {ratio:5.2f}  {name} ({len(groups[group])} runs)"
