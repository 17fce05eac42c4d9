"""Serving measurements as runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.accuracy import Kind, Measure
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.deployment import Deployment, Point, deploy
from sizing.engine.prediction.hardware import GB_PER_GIB
from sizing.engine.prediction.layout import Layout, Phase
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from tools.calibration.runs import Group, Reading, Run, find
from tools.calibration.tables import CapacityRow, ServingRow

_CAPACITY_TOKENS = 8192
_FIGURES = {"concurrent_requests", "requests_per_s", "ttft_ms", "itl_ms", "output_tokens_per_s", "note"}
_MEASURES: tuple[Measure, ...] = ("ttft", "itl", "throughput")  # in the order of Point
# Notes on rows whose set-up or figures were partly inferred, and on first tokens that say nothing of a queue.
_WEAK_NOTES = ("assumed-", "derived-", "unknown-cache", "blog-table")
_WEAK_WEIGHT = 0.5
_NO_FIRST_TOKEN = ("queued", "burst")


def serving_runs(rows: Iterable[ServingRow], catalog: Catalog) -> list[Run]:
    """Rows that differ only in their load share a run, and so one set-up of the predictor."""
    setups = defaultdict(list)
    for row in rows:
        if row.tensor_parallel:
            setups[row.model_dump_json(exclude=_FIGURES)].append(row)
    return [_serving_run(alike, catalog) for alike in setups.values()]


def _serving_run(rows: Sequence[ServingRow], catalog: Catalog) -> Run:
    first, width = rows[0], rows[0].tensor_parallel or 1
    phase: Phase = "decode" if first.prefill_gpus else "both"
    setup = Setup(
        find(catalog.models, first.model, "model"),
        find(catalog.gpus, first.gpu, "GPU"),
        Layout(width, 1, first.expert_parallel, first.dp_attention, phase),
        first.precision,
        first.kv_precision,
        first.software,
        first.input_tokens,
        first.output_tokens,
        first.cached_share,
        bool(first.speculative),
    )
    taken = [(row, list(_readings(row))) for row in rows]
    wanted = [(row, [_MEASURES.index(each.measure or "itl") for each in readings]) for row, readings in taken]

    def predict(constants: PredictionConstants) -> list[float]:
        deployment = deploy(Replica(setup, constants), first.gpus or width, first.prefill_gpus)
        points = ((_point(deployment, row), indices) for row, indices in wanted)
        return [point[index] for point, indices in points for index in indices]

    return Run(
        Group(first.model, first.gpu, 0 if first.group else width, first.group),
        first.software,
        [reading for _, readings in taken for reading in readings],
        predict,
        first.source,
        frozenset(_kinds(setup, first)),
    )


def _point(deployment: Deployment, row: ServingRow) -> Point:
    if row.requests_per_s:
        return deployment.arrivals(row.requests_per_s)
    return deployment.benchmark(row.concurrent_requests or deployment.fullest_batch)


def _readings(row: ServingRow) -> Iterator[Reading]:
    weight = _WEAK_WEIGHT if any(note in row.note for note in _WEAK_NOTES) else 1.0
    if row.ttft_ms and not any(note in row.note for note in _NO_FIRST_TOKEN):
        yield Reading("ttft", row.ttft_ms, weight)
    if row.itl_ms:
        yield Reading("itl", row.itl_ms, weight)
    if row.output_tokens_per_s and not row.requests_per_s:  # under arrivals it is the load that was offered
        # Beside a time between tokens it says little more, unless separate readers may be holding it back.
        repeats = bool(row.itl_ms and not row.prefill_gpus)
        yield Reading("throughput", row.output_tokens_per_s, weight * (0.1 if repeats else 1))


def _kinds(setup: Setup, row: ServingRow) -> Iterator[Kind]:
    kinds: dict[Kind, object] = {
        "split": row.prefill_gpus,
        "dp_attention": row.dp_attention,
        "speculative": row.speculative,
        "amd": setup.is_rocm,
        "stock": setup.is_stock,
        "arrivals": row.requests_per_s,
    }
    yield from (kind for kind, applies in kinds.items() if applies)
    if not any(kinds.values()):
        yield "plain"


def capacity_run(row: CapacityRow, catalog: Catalog) -> Run:
    """The pool is fitted, since whole requests make steps. They are scored where no layer slides."""
    setup = Setup(
        find(catalog.models, row.model, "model"),
        find(catalog.gpus, row.gpu, "GPU"),
        Layout(row.tensor_parallel),
        row.precision,
        row.kv_precision,
        "default",
        input_tokens=_CAPACITY_TOKENS - 1,
        output_tokens=1,
        memory_utilization=row.memory_utilization,
    )

    def predict(constants: PredictionConstants) -> list[float]:
        replica = Replica(setup, constants)
        memory = replica.memory(0)
        pool_gb = memory.capacity_gb - memory.weights_gb - memory.overhead_gb
        return [pool_gb / GB_PER_GIB, replica.max_requests]

    readings = [
        Reading(None, row.kv_pool_gib),
        Reading(None if setup.model.sliding_layers else "capacity", row.requests_of_8192_tokens, weight=0),
    ]
    return Run(Group(row.model, row.gpu, row.tensor_parallel), "default", readings, predict)
