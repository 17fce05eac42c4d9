"""The width and replica count with the fewest GPUs that carries the peak inside the latency limits."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from math import inf

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import divide_up, round_down, round_up
from sizing.engine.compute.memory import gpus_to_hold, model_memory_gb
from sizing.engine.compute.plans import EncoderPlan, ServingPlan
from sizing.engine.compute.predictors import encoder_for
from sizing.engine.compute.replicas import Layout, known_layouts
from sizing.engine.compute.resolve import ServingTask
from sizing.engine.prediction.serving import WIDTHS, Point, usable_widths
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.request.requirement import GPUS_PER_NODE

# A limit that is out of reach gives way to this times the best, so that the rest can still be sized.
STAND_IN_LIMIT = 2


def all_widths(catalog: Catalog) -> tuple[int, ...]:
    nodes = range(2, catalog.sizing.max_pipeline_stages + 1)
    return (*WIDTHS, *(count * GPUS_PER_NODE for count in nodes))


def size_serving(
    task: ServingTask, gpu: Gpu, catalog: Catalog, widths: Sequence[int]
) -> ServingPlan | EncoderPlan:
    """`widths` are the sizes that a replica may have, in rising order."""
    floor = gpus_to_hold(model_memory_gb(task, catalog.sizing), gpu.memory_gb)
    if task.model.is_encoder:
        return _size_encoder(task, gpu, catalog, floor, widths)
    tried: list[Layout] = []
    chosen, fewest = None, inf
    for layout in _layouts(task, gpu, catalog, [width for width in widths if width >= floor]):
        tried.append(layout)
        if layout.max_batch and (gpus := _gpus(task, layout)) < fewest:
            chosen, fewest = layout, gpus
        if not any(layout.width < width < fewest for width in widths):
            break
    if not tried:
        return ServingPlan(task=task, gpu=gpu, gpus=floor, together=floor, floor=floor, fits=False)
    layout, best = (chosen, None) if chosen else _nearest(task, tried)
    return _plan(task, gpu, catalog, layout, tried[0].width, best)


def _layouts(task: ServingTask, gpu: Gpu, catalog: Catalog, widths: Sequence[int]) -> Iterator[Layout]:
    """Those that hold the model. Stages add memory and no speed, so they are tried only while it is short."""
    plain, known = usable_widths(task.model), known_layouts(task, gpu, catalog)
    short_of_memory, staged = True, 0
    for width in widths:
        if width not in plain and (not short_of_memory or staged == 2):
            return
        if width not in known:
            known[width] = Layout(task, gpu, width, catalog)
        layout = known[width]
        if layout.memory_batch:
            yield layout
            staged += width not in plain
            # Inside a node, more replicas serve as well as stages and are simpler to run.
            short_of_memory = layout.max_batch == layout.memory_batch and width >= GPUS_PER_NODE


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
    task: ServingTask, gpu: Gpu, catalog: Catalog, layout: Layout, floor: int, best: Point | None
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
        floor=floor,
        layout=layout,
        batch=batch,
    )
    if gpus > 1:
        return plan(point=layout.at(batch), best=best)
    held = max(batch, task.max_context_tokens / (task.input_tokens + task.output_tokens))
    real = layout.replica.memory(held)
    planned_gb = model_memory_gb(task, catalog.sizing) + held * layout.replica.kv_gb_per_request
    return plan(
        point=layout.at(batch),
        best=best,
        card_memory=max(
            planned_gb / gpu.memory_gb, (real.weights_gb + real.overhead_gb + real.kv_gb) / real.capacity_gb
        ),
        card_load=max(busy, layout.strain(batch, task.max_ttft_ms, task.max_itl_ms)),
    )


def _size_encoder(
    task: ServingTask, gpu: Gpu, catalog: Catalog, floor: int, widths: Sequence[int]
) -> EncoderPlan:
    encoder = encoder_for(task, gpu)
    width = max(floor, gpus_to_hold(encoder.memory_gb, encoder.capacity_gb))
    measured = task.measured(gpu.sku)
    margin = 1 if measured else FITTED.spread(task.software).itl_margin
    per_replica = measured * width / task.input_tokens if measured else encoder.requests_per_s / margin
    # Requests that arrive together must all be answered within the limit.
    limit_ms = task.max_ttft_ms or catalog.sizing.chat_ttft_ms
    rate = task.requests_per_s or (task.concurrent_requests or 1) * 1000 / limit_ms
    request_ms = encoder.latency_ms / encoder.batch
    batch = (
        min(encoder.batch, round_down(limit_ms / margin / request_ms)) if task.max_ttft_ms else encoder.batch
    )
    latency_ms = max(1, batch) * request_ms
    planned_gb = model_memory_gb(task, catalog.sizing)
    return EncoderPlan(
        task=task,
        gpu=gpu,
        gpus=width * max(1, round_up(rate / per_replica)),
        together=width,
        fits=width <= widths[-1],
        card_memory=max(planned_gb / gpu.memory_gb, encoder.memory_gb / encoder.capacity_gb),
        card_load=max(rate / per_replica, latency_ms * margin / limit_ms if task.max_ttft_ms else 0),
        encoder=encoder,
        requests_per_s=rate,
        requests_per_s_per_replica=per_replica,
        latency_ms=latency_ms,
        in_time=batch >= 1,
    )
