"""The software that a design is meant to run, and the test that shows that it works."""

from collections.abc import Callable, Sequence

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, duration, listing, number, percent, rough
from sizing.engine.design.advice import AcceptanceStep
from sizing.engine.design.compute import Pool, Range, WorkloadResult
from sizing.engine.design.notes import Input
from sizing.engine.design.storage import Tier
from sizing.engine.report.software import Software, board_software, hardware_steps, software_of


def software_stack(
    pools: Sequence[Pool], workloads: Sequence[WorkloadResult], catalog: Catalog
) -> tuple[Input, ...]:
    makers = list(dict.fromkeys(software_of(catalog.gpus[pool.platform]) for pool in pools))
    kinds = {work.kind for work in workloads} or {"training"}
    serves, trains = bool(kinds & {"inference", "other"}), bool(kinds & {"training", "fine_tuning"})

    def of_each(piece: Callable[[Software], str]) -> str:
        return "; or ".join(dict.fromkeys(map(piece, makers)))

    schedulers = [f"Kubernetes with {listing([each.operator for each in makers])} for serving"] * serves
    if trains or "hpc" in kinds:
        schedulers.append("Slurm for jobs")
    if sum(pool.nodes for pool in pools) == 1:
        schedulers = [
            "None is needed on one machine; Slurm or single-node Kubernetes once people queue for it"
        ]
    by_gpu = ", as each server’s GPUs need" * (len(makers) > 1)
    stack = {
        "Operating system": f"Ubuntu LTS with {of_each(lambda each: each.driver)}{by_gpu}",
        "For the GPU board": board_software(pools, catalog),
        "Containers": f"containerd or Docker, with {of_each(lambda each: each.containers)}",
        "Scheduler": listing(schedulers),
        "Serving": of_each(lambda each: each.serving) if "inference" in kinds else "",
        "Training": of_each(lambda each: _training_software(workloads, each)) if trains else "",
        "HPC": of_each(lambda each: each.hpc) if "hpc" in kinds else "",
        "Monitoring": listing([*(each.exporter for each in makers), "Prometheus", "Grafana"]),
    }
    return tuple(Input(name=name, value=value) for name, value in stack.items() if value)


def _training_software(workloads: Sequence[WorkloadResult], software: Software) -> str:
    objectives = {work.objective for work in workloads if work.kind in ("training", "fine_tuning")}
    if objectives == {None}:
        return f"PyTorch with DDP or FSDP; {software.decoding} to decode images and video on the GPUs"
    tools = {
        "PyTorch with FSDP or Megatron; PEFT for adapters": True,
        "TRL for preference tuning": "preference" in objectives,
        f"{software.reinforcement}, with vLLM, for reinforcement": "reinforcement" in objectives,
        "DeepSpeed or FSDP to offload the optimizer": any(work.host_ram_gb for work in workloads),
    }
    return "; ".join(tool for tool, is_used in tools.items() if is_used)


def acceptance_test(
    pools: Sequence[Pool],
    workloads: Sequence[WorkloadResult],
    catalog: Catalog,
    storage: Tier | None = None,
    *,
    has_fabric: bool = False,
) -> tuple[AcceptanceStep, ...]:
    """The pass marks are the buyer's limits or, where they set none, the slow end of the prediction."""
    steps = list(hardware_steps(pools, catalog, has_fabric=has_fabric))
    for work in workloads:
        steps += _workload_steps(work)
    if storage:
        steps.append(("Read and write the fast tier from all nodes", _storage_mark(storage)))
    steps.append(
        ("Watch memory and CPU throughout", "No out-of-memory error, no swapping, and CPUs not saturated")
    )
    return tuple(AcceptanceStep(test=test, pass_mark=mark) for test, mark in steps)


def _storage_mark(tier: Tier) -> str:
    """Where no rule gives the work's demand, the tier is held to what it is built for."""
    read, write = tier.read_gb_s or tier.built_read_gb_s, tier.write_gb_s or tier.built_write_gb_s
    if not (read and write):
        return "The rates that your own work needs: measure them, and agree them before ordering"
    return f"At least {number(read)} GB/s read and {number(write)} GB/s written"


def _workload_steps(work: WorkloadResult) -> list[tuple[str, str]]:
    steps = []
    if work.kind == "inference" and work.ttft_ms:
        steps.append(
            (f"Load {work.label}", f"Starts on {count(work.gpus_per_replica or 1, 'GPU')} a replica")
        )
        steps.append(_serving_step(work, work.ttft_ms))
    if work.tokens_per_s_per_gpu:
        steps.append(_training_step(work, work.tokens_per_s_per_gpu))
    elif work.days_range:
        mark = f"A pace that finishes one run in {duration(work.days_range.high)} on {_run_gpus(work)}"
        steps.append((f"{work.label}: train for an hour", mark))
    elif work.kind == "hpc":
        mark = "The same results as on your present system; agree its running time before ordering"
        steps.append((f"Run a case of your own for {work.label}", mark))
    return steps


def _run_gpus(work: WorkloadResult) -> str:
    return count((work.quoted_gpus or work.gpus) // (work.runs_at_once or 1), "GPU")


def _training_step(work: WorkloadResult, tokens_per_s: float) -> tuple[str, str]:
    """Hardware that only just passes must still keep the promise, with the stops of a whole run."""
    slowest = work.tokens_per_s_range.low if work.tokens_per_s_range else tokens_per_s
    if work.days and work.days_range:
        # 5% more, so that rounding to two figures can't lower the mark past that.
        slowest = max(slowest, 1.05 * tokens_per_s * work.days / work.days_range.high)
    what = "Run ten reinforcement steps of" if work.objective == "reinforcement" else "Train a batch of"
    where = f" on {_run_gpus(work)}" if work.days else ""
    return f"{what} {work.label}{where}", f"At least {rough(slowest)} tokens a second a GPU"


def _serving_step(work: WorkloadResult, ttft_ms: float) -> tuple[str, str]:
    marks = [_latency_mark(work.max_ttft_ms, ttft_ms, work.ttft_tail_ms, work.ttft_range_ms)]
    if work.itl_ms:
        between = _latency_mark(work.max_itl_ms, work.itl_ms, work.itl_tail_ms, work.itl_range_ms)
        marks = [f"{marks[0]} to the first token", f"{between} between tokens"]
    else:
        marks = [f"{marks[0]} an answer"]
    # Requests that all start together, as in most benchmarks, wait far longer for their first tokens.
    load = f"{number(work.requests_per_s or 0)} requests a second, arriving at random"
    if work.cached_share:
        load += f", with {percent(work.cached_share)} of each prompt seen before"
    return f"Serve {work.label} at {load}", f"At most {listing(marks)}, {how_often(work)}"


def _latency_mark(limit_ms: float | None, mean_ms: float, tail_ms: float | None, likely: Range | None) -> str:
    """The buyer's limit. Where they set none, the slow end of the prediction."""
    if limit_ms:
        return f"{number(limit_ms)} ms"
    return f"{rough((tail_ms or mean_ms) * (likely.high / mean_ms if likely else 1))} ms"


def how_often(work: WorkloadResult) -> str:
    """What a latency limit bounds."""
    return {"p90": "for 9 requests in 10", "p99": "for 99 requests in 100"}.get(
        work.latency_at or "", "on average"
    )
