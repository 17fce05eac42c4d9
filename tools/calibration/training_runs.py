"""Training measurements as runs."""

from functools import partial

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from sizing.engine.prediction.training import TRAINED_BYTES, Job
from sizing.engine.values import Precision, Software
from tools.calibration.runs import Group, Reading, Run, find
from tools.calibration.tables import JobMemoryRow, JobRow, TrainingRow


def _job_model(row: JobRow, catalog: Catalog) -> AiModel:
    if row.model:
        return find(catalog.models, row.model, "model")
    return typical_model(row.params_b, row.active_params_b)


def _job(row: JobRow, gpu: str, precision: Precision, software: Software, catalog: Catalog) -> "partial[Job]":
    return partial(
        Job,
        _job_model(row, catalog),
        find(catalog.gpus, gpu, "GPU"),
        method=row.method,
        precision=precision,
        software=software,
        sequence_tokens=row.sequence_tokens or catalog.sizing.sequence_tokens,
        adapter_fraction=catalog.sizing.adapter_fraction,
    )


def training_run(row: TrainingRow, catalog: Catalog) -> Run:
    build = _job(row, row.gpu, row.precision, row.software, catalog)
    return Run(
        Group(row.model or row.name, row.gpu, row.gpus),
        row.software,
        [Reading("training", row.tokens_per_s_per_gpu)],
        lambda constants: [build(constants).tokens_per_s_per_gpu()],
    )


def as_we_plan(row: JobMemoryRow) -> bool:
    """Designs assume recomputed activations, and 16 bytes of state in full training."""
    usual_state = row.method != "full" or row.full_state_bytes_per_param == TRAINED_BYTES
    return usual_state and row.checkpointing == "full"


def job_memory_run(row: JobMemoryRow, catalog: Catalog) -> Run:
    any_gpu = next(iter(catalog.gpus))  # memory does not depend on the card
    build = _job(row, any_gpu, "bf16", "default", catalog)
    return Run(
        Group(row.model or row.name, "", row.gpus),
        "default",
        [Reading("job_memory", row.memory_gb_per_gpu)],
        lambda constants: [build(constants, sequences_per_gpu=row.batch_per_gpu).memory_gb(row.shards)],
    )
