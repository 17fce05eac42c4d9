"""The whole calibration: fit every section, cross-validate it, and derive the ranges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.accuracy import Accuracy
from sizing.engine.prediction.constants import GpuRuns, Measured, PredictionConstants
from sizing.engine.prediction.shipped import FITTED
from tools.calibration import scoring
from tools.calibration.fitting import HeldOut, Slopes, at_priors, cross_validate, fit, slopes_at
from tools.calibration.measurements import Measurements
from tools.calibration.priors import PRIORS
from tools.calibration.runs import Run


@dataclass(frozen=True)
class Calibration:
    constants: PredictionConstants
    accuracy: Accuracy
    held_out: list[HeldOut]


def calibrate(measurements: Measurements, catalog: Catalog, folds: int) -> Calibration:
    constants = FITTED
    by_group: list[HeldOut] = []
    by_model: list[HeldOut] = []
    by_source: list[HeldOut] = []
    # Memory comes first: what it holds caps the batches that serving is fitted on.
    for section in PRIORS:
        runs = measurements.runs[section]
        slopes = _settled_slopes(runs, constants) if section == "serving" else None
        left_out = partial(cross_validate, section, runs, constants, slopes=slopes)
        by_group += left_out(folds, key=lambda run: run.group)
        by_model += left_out(folds, key=lambda run: run.group.model)
        if section == "serving":
            by_source = left_out(len(runs), key=lambda run: run.source)
        constants = fit(section, runs, constants, slopes)

    fields = constants.model_dump()
    for section, priors in PRIORS.items():
        fields[section] |= {name: float(f"{fields[section][name]:.4g}") for name in priors}
    fields |= {software: scoring.spread(by_group, by_source, software) for software in scoring.SOFTWARE}
    accuracy = Accuracy(
        folds=folds,
        scores=scoring.scores(by_group),
        unseen_model_scores=scoring.scores(by_model),
        kind_scores=scoring.kind_scores(by_group, by_source),
        coverage=scoring.coverage(by_source),
        job_margin_met_percent=scoring.job_margin_met_percent(by_group, constants.assumed),
        sample=scoring.sample(by_group),
    )
    fields["measured"] = _ground_covered(measurements, catalog)
    return Calibration(PredictionConstants.model_validate(fields), accuracy, by_group)


def _settled_slopes(runs: Sequence[Run], constants: PredictionConstants) -> Slopes:
    """Serving has too many runs and constants for every fold to find slopes of its own."""
    slopes = slopes_at("serving", runs, at_priors("serving", constants))
    for _ in range(2):
        slopes = slopes_at("serving", runs, fit("serving", runs, constants, slopes))
    return slopes


def _ground_covered(measurements: Measurements, catalog: Catalog) -> Measured:
    timed = [row for row in measurements.serving_rows if row.itl_ms]
    serving = Counter((row.gpu, bool(catalog.models[row.model].experts)) for row in timed)
    training = Counter(row.gpu for row in measurements.training_rows)
    return Measured(
        gpus=tuple(
            GpuRuns(sku=sku, dense=serving[sku, False], mixture=serving[sku, True], training=training[sku])
            for sku in sorted({gpu for gpu, _ in serving} | set(training))
        ),
        input_tokens=max((row.input_tokens for row in timed), default=0),
        concurrent_requests=max((row.concurrent_requests or 0 for row in timed if not row.gpus), default=0),
        sequence_tokens=max(row.sequence_tokens or 0 for row in measurements.training_rows),
        training_gpus=max(row.gpus for row in measurements.training_rows),
    )
