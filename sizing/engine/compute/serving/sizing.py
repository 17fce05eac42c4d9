"""A serving workload on one kind of server."""

from functools import partial

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.serving.encoders import size_encoder
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.layouts import Layouts
from sizing.engine.compute.serving.plan import InferencePlan, ServingPlan
from sizing.engine.compute.serving.search import nearest_capacity, smallest_fleet, stand_in_fleet
from sizing.engine.compute.serving.task import ServingTask


def size_serving(task: ServingTask, cards: Cards, catalog: Catalog) -> InferencePlan:
    if task.model.is_encoder:
        return size_encoder(task, cards, catalog)
    layouts, best = Layouts(task, cards, catalog), None
    plan = partial(ServingPlan, task=task, gpu=cards.gpu, layouts=layouts)
    if not (fleet := smallest_fleet(task, layouts)):
        if not (nearest := nearest_capacity(layouts)):
            fewest = layouts.fewest_gpus
            return plan(gpus=fewest, together=fewest, fewest_gpus=fewest, fits=False)
        fleet, best = stand_in_fleet(task, nearest), nearest.best
    shares = _card_shares(task, fleet, catalog) if fleet.gpus == 1 else (1, 1)
    return plan(
        gpus=fleet.gpus,
        together=fleet.capacity.width,
        fewest_gpus=next(layouts.plain(), fleet.capacity).width,
        fleet=fleet,
        best=best,
        card_memory=shares[0],
        card_load=shares[1],
    )


def _card_shares(task: ServingTask, fleet: Fleet, catalog: Catalog) -> tuple[float, float]:
    """Of one card's memory and of its time, were it to share that card."""
    capacity, replica = fleet.capacity, fleet.capacity.replica
    longest = task.max_context_tokens / (task.input_tokens + task.output_tokens)
    held = max(capacity.room_needed(task.load), longest)
    real = replica.memory(held)
    planned_gb = task.planning_gb(catalog.sizing) + held * replica.kv_gb_per_request
    real_share = (real.weights_gb + real.overhead_gb + real.kv_gb) / real.capacity_gb
    return max(planned_gb / replica.setup.gpu.memory_gb, real_share), capacity.card_load(task.load)
