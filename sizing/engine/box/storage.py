"""What a box stores, and the drives that hold it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.catalog.box_parts import Board
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Drive
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.compute.tasks import ModelTask, Task
from sizing.engine.design.box import StorageNeed
from sizing.engine.design.trace import Trace
from sizing.engine.models.weights import weigh
from sizing.engine.request.requirement import Requirement


class Drives(NamedTuple):
    drive: Drive
    quantity: int

    @property
    def tb(self) -> float:
        return self.drive.capacity_tb * self.quantity

    @property
    def price(self) -> Decimal:
        return self.drive.price * self.quantity


def models_in_use_gb(tasks: Sequence[Task]) -> list[float]:
    """A model that several workloads use is stored once. Jobs start from 16-bit weights."""
    sizes = {
        (task.model.name, weigh(task.model, "bf16" if task.trains else task.precision).total_gb)
        for task in tasks
        if isinstance(task, ModelTask)
    }
    return sorted(gb for _, gb in sizes)


def storage_needs(
    requirement: Requirement, tasks: Sequence[Task], c: Conventions, trace: Trace
) -> tuple[StorageNeed, ...]:
    """Weights x models x versions + data in and out + checkpoints + scratch."""
    storage, box = requirement.storage, requirement.box
    in_use = models_in_use_gb(tasks)
    in_use_tb, others_tb, checkpoints_tb = sum(in_use) / 1e3, 0.0, 0.0
    if in_use:
        models = trace.given(box.models_kept, len(in_use), "box.models_kept", "Models kept")
        versions = trace.given(storage.model_versions, 1, "storage.model_versions", "Versions of each model")
        others_tb = in_use_tb * (max(1, models / len(in_use)) * versions - 1)
    if checkpoint_gb := sum(task.checkpoint_gb(c) for task in tasks):
        field = "storage.retained_checkpoints"
        kept = trace.given(storage.retained_checkpoints, c.retained_checkpoints, field, "Checkpoints kept")
        checkpoints_tb = kept * checkpoint_gb / 1e3
    data_tb = archive_tb = 0.0
    usual_tb = sum(task.dataset_tb(c) for task in tasks)
    if storage.supplied_by == "upstation":
        data_tb = trace.given(
            storage.dataset_tb, usual_tb, "storage.dataset_tb", "Data kept on the box", "TB"
        )
        data_tb += (storage.growth_tb or 0) + (box.output_tb or 0)
        archive_tb = (storage.archive_tb or 0) + (storage.milestone_checkpoints or 0) * checkpoint_gb / 1e3
    hot_data_tb = min(data_tb, c.box_hot_data_tb)
    needs = (
        ("Models in use", in_use_tb, True),
        ("Data in and out", hot_data_tb, True),
        ("Checkpoints", checkpoints_tb, True),
        ("System and scratch", c.box_scratch_tb, True),
        ("Other models and versions", others_tb, False),
        ("Further data", data_tb - hot_data_tb, False),
        ("Archive", archive_tb, False),
    )
    return tuple(StorageNeed(label=label, tb=tb, hot=hot) for label, tb, hot in needs if tb)


def _cheapest(media: str, tb: float, most: int, catalog: Catalog) -> Drives | None:
    raw_tb = tb / catalog.sizing.box_drive_fill
    sets = (Drives(d, round_up(raw_tb / d.capacity_tb)) for d in catalog.best_buys(Drive) if d.media == media)
    return min((s for s in sets if s.quantity <= most), key=lambda s: s.price, default=None)


def choose_drives(
    needs: Sequence[StorageNeed], board: Board, cards: int, bays: int, catalog: Catalog
) -> tuple[Drives, Drives | None] | None:
    """NVMe and hard drives. Cold data stays on NVMe where that is no dearer than adding hard drives."""
    c = catalog.sizing
    free_lanes = board.pcie_lanes - cards * c.box_lanes_per_gpu
    slots = min(board.m2_slots, free_lanes // c.box_lanes_per_drive)
    hot_tb, cold_tb = (sum(need.tb for need in needs if need.hot == hot) for hot in (True, False))
    together = _cheapest("m2", hot_tb + cold_tb, slots, catalog)
    if cold_tb:
        hot, cold = _cheapest("m2", hot_tb, slots, catalog), _cheapest("hdd", cold_tb, bays, catalog)
        if hot and cold and not (together and together.price <= hot.price + cold.price):
            return hot, cold
    return (together, None) if together else None
