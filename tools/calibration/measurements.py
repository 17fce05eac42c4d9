"""A folder of measurements, read."""

from dataclasses import dataclass
from pathlib import Path

from sizing.engine.catalog.snapshot import Catalog
from tools.calibration.runs import Run
from tools.calibration.serving_runs import capacity_run, serving_runs
from tools.calibration.tables import CapacityRow, JobMemoryRow, ServingRow, TrainingRow, read_rows
from tools.calibration.training_runs import as_we_plan, job_memory_run, training_run


@dataclass(frozen=True)
class Measurements:
    serving_rows: list[ServingRow]
    training_rows: list[TrainingRow]
    runs: dict[str, list[Run]]  # by the section of the constants that they fit


def load(folder: Path, catalog: Catalog) -> Measurements:
    serving = read_rows(folder / "serving.csv", ServingRow)
    if (layouts := folder / "serving_layouts.csv").exists():
        serving += read_rows(layouts, ServingRow)
    training = read_rows(folder / "training.csv", TrainingRow)
    capacity = read_rows(folder / "kv_capacity.csv", CapacityRow)
    job_memory = read_rows(folder / "training_memory.csv", JobMemoryRow)
    runs = {
        "memory": [capacity_run(row, catalog) for row in capacity],
        "serving": serving_runs(serving, catalog),
        "training": [training_run(row, catalog) for row in training],
        "training_memory": [job_memory_run(row, catalog) for row in job_memory if as_we_plan(row)],
    }
    return Measurements(serving, training, runs)
