"""The width and replica count with the fewest GPUs that carries the peak inside the latency limits."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from math import inf

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.compute.memory import gpus_to_hold
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.serving.encoders import size_encoder
from sizing.engine.compute.serving.plan import InferencePlan, ServingPlan
from sizing.engine.compute.serving.replicas import Layout, known_layouts
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.serving import Point

# A limit that is out of reach gives way to this times the best, so that the rest can still be sized.
STAND_IN_LIMIT = 2


def size_serving(task: ServingTask, cards: Cards, catalog: Catalog) -> InferencePlan:
    if task.model.is_encoder:
        return size_encoder(task, cards, catalog)
    gpu, widths = cards.gpu, cards.widths
    fewest_gpus = gpus_to_hold(task.planning_gb(catalog.sizing), gpu.memory_gb, cards.per_server)
    tried: list[Layout] = []
    chosen, fewest = None, inf
    for layout in _layouts(task, cards, catalog, [width for width in widths if width >= fewest_gpus]):
        tried.append(layout)
        if layout.max_batch and (gpus := _gpus(task, layout)) < fewest:
            chosen, fewest = layout, gpus
        if not any(layout.width < width < fewest for width in widths):
            break
    if not tried:
        return ServingPlan(
            task=task, gpu=gpu, gpus=fewest_gpus, together=fewest_gpus, fewest_gpus=fewest_gpus, fits=False
        )
    layout, best = (chosen, None) if chosen else _nearest(task, tried)
    return _plan(task, gpu, catalog, layout, tried[0].width, best)


def _layouts(task: ServingTask, cards: Cards, catalog: Catalog, widths: Sequence[int]) -> Iterator[Layout]:
    """Those that hold the model. Stages add memory and no speed, so they are tried only while it is short."""
    plain = [width for width in task.tensor_widths if width <= cards.per_server]
    known = known_layouts(task, cards, catalog)
    short_of_memory, staged = True, 0
    for width in widths:
        if width not in plain and (not short_of_memory or staged == 2):
            return
        if width not in known:
            known[width] = Layout(task, cards.gpu, width, catalog, cards.per_server)
        layout = known[width]
        if layout.memory_batch:
            yield layout
            staged += width not in plain
            # Inside a node, more replicas serve as well as stages and are simpler to run.
            short_of_memory = layout.max_batch == layout.memory_batch and width >= cards.per_server


def _gpus(task: ServingTask, layout: Layout) -> int:
    if task.requests_per_s:
        return layout.width * max(1, round_up(task.requests_per_s / layout.requests_per_s(layout.max_batch)))
    return layout.width * divide_up(task.concurrent_requests or 1, layout.max_batch)


def _nearest(task: ServingTask, tried: list[Layout]) -> tuple[Layout, Point]:
    """The layout that comes closest to the limits, held to looser ones, and the best that it can do."""
    layout = copy(min(tried, key=lambda each: each.strain(1, task.max_ttft_ms, task.max_itl_ms)))
    best, slack = layout.at(1), STAND_IN_LIMIT * layout.margin
    layout.max_batch = layout.batch_within(
        task.max_ttft_ms and max(task.max_ttft_ms, best.ttft_ms * slack),
        task.max_itl_ms and max(task.max_itl_ms, best.itl_ms * slack),
    )
    return layout, best


def _plan(
    task: ServingTask, gpu: Gpu, catalog: Catalog, layout: Layout, fewest_gpus: int, best: Point | None
) -> ServingPlan:
    gpus = _gpus(task, layout)
    replicas = gpus // layout.width
    if task.requests_per_s:
        batch = layout.batch_for(task.requests_per_s / replicas)
        busy = task.requests_per_s / layout.requests_per_s(layout.max_batch)
    else:
        batch = divide_up(task.concurrent_requests or 1, replicas)
        busy = 0 if task.max_itl_ms else 1
    plan = partial(
        ServingPlan,
        task=task,
        gpu=gpu,
        gpus=gpus,
        together=layout.width,
        fewest_gpus=fewest_gpus,
        layout=layout,
        batch=batch,
    )
    if gpus > 1:
        return plan(point=layout.at(batch), best=best)
    held = max(batch, task.max_context_tokens / (task.input_tokens + task.output_tokens))
    real = layout.replica.memory(held)
    planned_gb = task.planning_gb(catalog.sizing) + held * layout.replica.kv_gb_per_request
    return plan(
        point=layout.at(batch),
        best=best,
        card_memory=max(
            planned_gb / gpu.memory_gb, (real.weights_gb + real.overhead_gb + real.kv_gb) / real.capacity_gb
        ),
        card_load=max(busy, layout.strain(batch, task.max_ttft_ms, task.max_itl_ms)),
    )
