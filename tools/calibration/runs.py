"""Measured runs, each tied to the engine's own code for predicting it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from sizing.engine.prediction.accuracy import Measure
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.hardware import GB_PER_GIB
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.training import TRAINED_BYTES, Job
from sizing.engine.values import Precision, Software
from tools.calibration.tables import (
    CapacityRow,
    JobMemoryRow,
    JobRow,
    MeasurementError,
    ReplicaRow,
    ServingRow,
    TrainingRow,
    read_rows,
)

_CAPACITY_TOKENS = 8192
Item = TypeVar("Item")


class Group(NamedTuple):
    """Runs that are left out of a fit together."""

    model: str
    gpu: str
    width: int


class Reading(NamedTuple):
    measure: Measure | None  # None: fitted, but not scored
    measured: float
    fitted: bool = True


@dataclass(frozen=True)
class Run:
    """One set-up. `predict` gives a figure for each of its readings."""

    group: Group
    software: Software
    readings: Sequence[Reading]
    predict: Callable[[PredictionConstants], Sequence[float]]


@dataclass(frozen=True)
class Measurements:
    serving_rows: list[ServingRow]
    training_rows: list[TrainingRow]
    runs: dict[str, list[Run]]  # by the section of the constants that they fit


def load(folder: Path, catalog: Catalog) -> Measurements:
    serving = read_rows(folder / "serving.csv", ServingRow)
    training = read_rows(folder / "training.csv", TrainingRow)
    capacity = read_rows(folder / "kv_capacity.csv", CapacityRow)
    job_memory = read_rows(folder / "training_memory.csv", JobMemoryRow)
    setups = defaultdict(list)
    for row in serving:
        figures = {"concurrent_requests", "ttft_ms", "itl_ms", "output_tokens_per_s"}
        setups[row.model_dump_json(exclude=figures)].append(row)
    runs = {
        "memory": [_capacity_run(row, catalog) for row in capacity],
        "serving": [_serving_run(rows, catalog) for rows in setups.values()],
        "training": [_training_run(row, catalog) for row in training],
        "training_memory": [_job_memory_run(row, catalog) for row in job_memory if _as_we_plan(row)],
    }
    return Measurements(serving, training, runs)


def _find(items: Mapping[str, Item], key: str, what: str) -> Item:
    if key not in items:
        raise MeasurementError(f"The starter catalog has no {what} '{key}': add it there first.")
    return items[key]


def _replica(row: ReplicaRow, catalog: Catalog) -> "partial[Replica]":
    return partial(
        Replica,
        _find(catalog.models, row.model, "model"),
        _find(catalog.gpus, row.gpu, "GPU"),
        precision=row.precision,
        kv_precision=row.kv_precision,
        tensor_parallel=row.tensor_parallel,
    )


def _serving_run(rows: list[ServingRow], catalog: Catalog) -> Run:
    first = rows[0]
    build = _replica(first, catalog)
    measures: tuple[Measure, ...] = ("ttft", "itl", "throughput")  # in the order of Point
    readings, wanted = [], []
    for row in rows:
        taken = [
            (i, value) for i, value in enumerate((row.ttft_ms, row.itl_ms, row.output_tokens_per_s)) if value
        ]
        readings += [Reading(measures[i], value) for i, value in taken]
        wanted.append((row.concurrent_requests, [i for i, _ in taken]))

    def predict(constants: PredictionConstants) -> list[float]:
        replica = build(
            constants,
            software=first.software,
            input_tokens=first.input_tokens,
            output_tokens=first.output_tokens,
        )
        points = ((replica.at(batch or replica.fullest_batch), indices) for batch, indices in wanted)
        return [point[i] for point, indices in points for i in indices]

    return Run(Group(first.model, first.gpu, first.tensor_parallel), first.software, readings, predict)


def _capacity_run(row: CapacityRow, catalog: Catalog) -> Run:
    """The pool is fitted, since whole requests make steps. They are scored where no layer slides."""
    build = _replica(row, catalog)
    scored = not catalog.models[row.model].sliding_layers

    def predict(constants: PredictionConstants) -> list[float]:
        replica = build(
            constants,
            software="default",
            input_tokens=_CAPACITY_TOKENS - 1,
            output_tokens=1,
            memory_utilization=row.memory_utilization,
        )
        memory = replica.memory(0)
        pool_gb = memory.capacity_gb - memory.weights_gb - memory.overhead_gb
        return [pool_gb / GB_PER_GIB, replica.max_requests]

    readings = [
        Reading(None, row.kv_pool_gib),
        Reading("capacity" if scored else None, row.requests_of_8192_tokens, fitted=False),
    ]
    return Run(Group(row.model, row.gpu, row.tensor_parallel), "default", readings, predict)


def _job_model(row: JobRow, catalog: Catalog) -> AiModel:
    if row.model:
        return _find(catalog.models, row.model, "model")
    return typical_model(row.params_b, row.active_params_b)


def _job(row: JobRow, gpu: str, precision: Precision, software: Software, catalog: Catalog) -> "partial[Job]":
    return partial(
        Job,
        _job_model(row, catalog),
        _find(catalog.gpus, gpu, "GPU"),
        method=row.method,
        precision=precision,
        software=software,
        sequence_tokens=row.sequence_tokens or catalog.sizing.sequence_tokens,
        adapter_fraction=catalog.sizing.adapter_fraction,
    )


def _training_run(row: TrainingRow, catalog: Catalog) -> Run:
    build = _job(row, row.gpu, row.precision, row.software, catalog)
    return Run(
        Group(row.model or row.name, row.gpu, row.gpus),
        row.software,
        [Reading("training", row.tokens_per_s_per_gpu)],
        lambda constants: [build(constants).tokens_per_s_per_gpu],
    )


def _as_we_plan(row: JobMemoryRow) -> bool:
    """Designs assume recomputed activations, and 16 bytes of state in full training."""
    usual_state = row.method != "full" or row.full_state_bytes_per_param == TRAINED_BYTES
    return usual_state and row.checkpointing == "full"


def _job_memory_run(row: JobMemoryRow, catalog: Catalog) -> Run:
    any_gpu = next(iter(catalog.gpus))  # memory does not depend on the card
    build = _job(row, any_gpu, "bf16", "default", catalog)
    return Run(
        Group(row.model or row.name, "", row.gpus),
        "default",
        [Reading("job_memory", row.memory_gb_per_gpu)],
        lambda constants: [build(constants, sequences_per_gpu=row.batch_per_gpu).memory_gb(row.shards)],
    )
