"""The whole calibration: fit every section, cross-validate it, and derive the ranges."""

from collections import Counter
from dataclasses import dataclass

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.accuracy import Accuracy
from sizing.engine.prediction.constants import GpuRuns, Measured, PredictionConstants
from sizing.engine.prediction.shipped import FITTED
from tools.calibration import scoring
from tools.calibration.fitting import HeldOut, cross_validate, fit
from tools.calibration.priors import PRIORS
from tools.calibration.runs import Measurements


@dataclass(frozen=True)
class Calibration:
    constants: PredictionConstants
    accuracy: Accuracy
    held_out: list[HeldOut]


def calibrate(measurements: Measurements, catalog: Catalog, folds: int) -> Calibration:
    constants = FITTED
    by_group: list[HeldOut] = []
    by_model: list[HeldOut] = []
    # Memory comes first: what it holds caps the batches that serving is fitted on.
    for section in PRIORS:
        runs = measurements.runs[section]
        by_group += cross_validate(section, runs, constants, folds, key=lambda group: group)
        by_model += cross_validate(section, runs, constants, folds, key=lambda group: group.model)
        constants = fit(section, runs, constants)

    fields = constants.model_dump()
    for section, priors in PRIORS.items():
        fields[section] |= {name: float(f"{fields[section][name]:.4g}") for name in priors}
    fields |= {software: scoring.spread(by_group, software) for software in scoring.SOFTWARE}
    accuracy = Accuracy(
        folds=folds,
        scores=scoring.scores(by_group),
        unseen_model_scores=scoring.scores(by_model),
        coverage=scoring.coverage(by_group),
        job_margin_met_percent=scoring.job_margin_met_percent(by_group, constants.assumed),
        sample=scoring.sample(by_group),
    )
    fields["measured"] = _ground_covered(measurements, catalog)
    return Calibration(PredictionConstants.model_validate(fields), accuracy, by_group)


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
        concurrent_requests=max((row.concurrent_requests or 0 for row in timed), default=0),
        sequence_tokens=max(row.sequence_tokens or 0 for row in measurements.training_rows),
        training_gpus=max(row.gpus for row in measurements.training_rows),
    )
