"""Fits what whole runs and reinforcement steps take, on top of the benchmark's constants."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.typical import typical_model
from sizing.engine.prediction.reinforcement import Rollouts
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.prediction.training import Job
from sizing.engine.prediction.whole_runs import (
    JOB_FIT,
    Allowance,
    JobFit,
    ReinforcementConstants,
    RunScore,
    median_factor,
    met_share,
)
from sizing.engine.values import Precision, Software
from tools.calibration.fitting import Floats
from tools.calibration.runs import find
from tools.calibration.tables import Count, MeasurementError, Positive, Row, read_rows

# Set, and then checked on publishers left out. The runs that it misses took over twice their estimate, and a
# margin that held those would have everyone buy for the worst software.
MARGIN = 1.55
MET_SHARE = 0.85
# The H800 is an H100 with slower links.
_GPUS = {"a100": "a100-80gb", "h800": "h100"}
# By the first word of a model's name, where it is not the only family of its publisher.
_PUBLISHERS = {
    "llama": "Meta",
    "opt": "Meta",
    "pythia": "EleutherAI",
    "llemma": "EleutherAI",
    "olmo": "Ai2",
    "smollm": "Hugging Face",
    "bloom": "Hugging Face",
    "granite": "IBM",
}
_PRIORS = {"generation_slowdown": 1.5, "tail_slowdown": 1.5, "update_slowdown": 1.5, "refit_s_per_b": 0.05}
_PULL = 0.2  # towards the priors: there are only a few runs for each constant


class WholeRunRow(Row):
    model: str
    publisher: str = ""
    params_b: Positive
    active_params_b: Positive | None = None
    tokens_t: Positive
    sequence_tokens: Count | None = None
    gpu: str
    gpu_hours: Positive


class StepRow(Row):
    model: str
    model_slug: str | None = None
    mode: str
    precision: Precision = "bf16"
    gpu: str
    gpus: Count
    sequences_per_step: Count
    response_tokens: Count
    step_s: Positive
    tokens_per_s_per_gpu: Positive


class _Run(NamedTuple):
    name: str
    group: str  # left out whole
    job: Callable[..., Job]
    amount: float  # a whole run's billions of tokens, or a step's GPUs
    measured: float  # its GPU-hours, or its tokens a second a GPU


def _job(catalog: Catalog, gpu: str, **fields: Any) -> Callable[..., Job]:
    card = find(catalog.gpus, _GPUS.get(gpu.lower(), gpu.lower()), "GPU")
    usual: dict[str, Any] = {"software": "default", "adapter_fraction": catalog.sizing.adapter_fraction}
    return partial(Job, gpu=card, constants=FITTED, method="full", **(usual | fields))


def _whole_run(row: WholeRunRow, catalog: Catalog) -> _Run:
    family = re.split(r"[\W\d]", row.model)[0]
    job = _job(
        catalog,
        row.gpu,
        model=typical_model(row.params_b, row.active_params_b),
        precision="bf16",
        sequence_tokens=row.sequence_tokens or catalog.sizing.sequence_tokens,
    )
    return _Run(
        row.model,
        row.publisher or _PUBLISHERS.get(family.lower(), family),
        job,
        1000 * row.tokens_t,
        row.gpu_hours,
    )


def _step_run(row: StepRow, catalog: Catalog) -> _Run:
    """Prompt lengths are not published, but follow from the rate."""
    if row.model_slug:
        model = find(catalog.models, row.model_slug, "model")
    elif size := re.search(r"([\d.]+)B", row.model):
        model = typical_model(float(size[1]))
    else:
        raise MeasurementError(f"{row.model} has no model_slug, and no size in its name.")
    tokens = row.tokens_per_s_per_gpu * row.gpus * row.step_s / row.sequences_per_step
    rollouts = Rollouts(
        max(1, round(tokens) - row.response_tokens), row.response_tokens, row.sequences_per_step
    )
    job = _job(
        catalog,
        row.gpu,
        model=model,
        precision=row.precision,
        sequence_tokens=rollouts.longest_tokens,
        objective="reinforcement",
        rollouts=rollouts,
    )
    return _Run(f"{row.model} on {row.gpus} {row.gpu}s", row.model, job, row.gpus, row.tokens_per_s_per_gpu)


def fit_jobs(folder: Path, catalog: Catalog) -> JobFit:
    whole = [_whole_run(row, catalog) for row in read_rows(folder / "training_runs.csv", WholeRunRow)]
    steps = [_step_run(r, catalog) for r in read_rows(folder / "rl_runs.csv", StepRow) if r.mode == "sync"]
    step_scores = _left_out(steps, _with_reinforcement, _step_score)
    ratios = [run.measured / run.predicted for run in step_scores]
    low, high = np.quantile(ratios, [0.1, 0.9]).tolist()
    spread = {"speed_range": (round(min(1, low), 2), round(max(1, high), 2))}
    return _with_allowances(whole).model_copy(
        update={
            "reinforcement": _with_reinforcement(steps).reinforcement.model_copy(update=spread),
            "whole_runs": _left_out(whole, _with_allowances, _hours_score),
            "tuned_whole_runs": _left_out(whole, _with_allowances, partial(_hours_score, software="tuned")),
            "reinforcement_runs": step_scores,
        }
    )


def _left_out(
    runs: Sequence[_Run], fit: Callable[[list[_Run]], JobFit], score: Callable[[_Run, JobFit], RunScore]
) -> tuple[RunScore, ...]:
    groups = {run.group for run in runs}
    if len(groups) < 2:
        raise MeasurementError("Scoring needs whole runs of two publishers, and steps of two models.")
    fits = {group: fit([run for run in runs if run.group != group]) for group in groups}
    return tuple(score(run, fits[run.group]) for run in runs)


def _hours_score(run: _Run, fit: JobFit, software: Software = "default") -> RunScore:
    job = run.job(software=software, job_fit=fit)
    hours = run.amount * job.pace.gpu_hours * job.allowance.factor
    return _score(run, run.measured, hours, hours * job.allowance.margin)


def _step_score(run: _Run, fit: JobFit) -> RunScore:
    return _score(run, run.measured, _speed(run, fit), None)


def _score(run: _Run, *figures: float | None) -> RunScore:
    measured, predicted, promised = (each and float(f"{each:.4g}") for each in figures)
    return RunScore.model_validate(
        {
            "name": run.name,
            "group": run.group,
            "measured": measured,
            "predicted": predicted,
            "promised": promised,
        }
    )


def _over_benchmark(runs: Sequence[_Run], software: Software) -> list[float]:
    return [run.measured / (run.amount * run.job(software=software).pace.gpu_hours) for run in runs]


def _with_allowances(runs: Sequence[_Run]) -> JobFit:
    """No run says how well it was tuned, so the tuned promise is the least that holds for enough of all."""
    stock, tuned = _over_benchmark(runs, "default"), _over_benchmark(runs, "tuned")
    factors = geometric_mean(stock), float(np.quantile(tuned, MET_SHARE, method="higher")) / MARGIN
    default_allowance, tuned_allowance = (
        Allowance(
            factor=max(1, ceil(100 * factor) / 100),
            margin=MARGIN,
            fast_end=round(min(1, float(np.quantile(ratios, 0.1)) / factor), 2),
        )
        for factor, ratios in zip(factors, (stock, tuned), strict=True)
    )
    return JOB_FIT.model_copy(update={"default": default_allowance, "tuned": tuned_allowance})


def _speed(run: _Run, fit: JobFit) -> float:
    return run.job(job_fit=fit).tokens_per_s_per_gpu(round(run.amount))


def _with_reinforcement(runs: Sequence[_Run]) -> JobFit:
    priors = np.log(list(_PRIORS.values()))

    def fit_at(values: Sequence[float]) -> JobFit:
        terms = dict(zip(_PRIORS, values, strict=True))
        constants = ReinforcementConstants.model_validate({**terms, "speed_range": (1, 1)})
        return JOB_FIT.model_copy(update={"reinforcement": constants})

    def residuals(logs: Floats) -> list[float]:
        fit = fit_at(np.exp(logs).tolist())
        return [*(np.log(_speed(run, fit) / run.measured) for run in runs), *_PULL * (logs - priors)]

    # No phase is faster inside a step than it is alone.
    bounds = np.log([1, 1, 1, 0.001]), np.log([10, 10, 10, 1])
    return fit_at(
        [float(f"{each:.3g}") for each in np.exp(least_squares(residuals, priors, bounds=bounds).x)]
    )


def job_report_lines(fit: JobFit) -> list[str]:
    whole, steps = fit.whole_runs, fit.reinforcement_runs
    return [
        f"{len(whole)} whole runs, a publisher left out:",
        f"  {met_share(whole):.1%} inside their promised GPU-hours",
        f"  {met_share(fit.tuned_whole_runs):.1%} had they been promised as tuned",
        f"  within a factor of {median_factor(whole):.2f} of the estimate at the median",
        f"{len(steps)} reinforcement runs, a model left out:",
        f"  within a factor of {median_factor(steps):.2f} at the median",
    ]
