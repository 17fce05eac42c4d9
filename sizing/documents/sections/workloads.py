"""What each workload takes, and how fast it is predicted to run."""

from dataclasses import replace
from functools import partial

from sizing.documents.drawings.workload import gpu_memory, latency_charts
from sizing.documents.formats import share, spread
from sizing.documents.sections.blocks import Column, Drawing, Fact, Panel, Row, Table
from sizing.documents.sections.jobs import OBJECTIVE_NAMES, job_facts, job_speed
from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, capital, joined, sentence
from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.words import count, number, percent, rough, say
from sizing.engine.design.compute import GpuMemory, WorkloadResult

KIND_NAMES = {
    "inference": "Serving",
    "training": "Training",
    "fine_tuning": "Fine-tuning",
    "hpc": "HPC",
    "other": "Other work",
}
_BASES = {
    "predicted": "Speeds are predictions: about one measured run in ten was slower than its range.",
    "measured": "Sized on the throughput that you measured, in place of our prediction.",
    "stated": "Sized on the figures that you gave.",
}
_BEYOND = "Outside what was measured, so less certain."
_MOST_OPEN_PANELS = 2


def workload_panels(source: Source) -> list[Panel]:
    works = source.design.workloads
    detailed = len(works) <= source.room.workload_panels
    panels = [_panel(source, index, work) for index, work in enumerate(works)] if detailed else []
    return [_overview(source, cautions=not detailed), *panels] if len(works) > 1 or not detailed else panels


def _kind(work: WorkloadResult) -> str:
    return OBJECTIVE_NAMES.get(work.objective or "", KIND_NAMES[work.kind])


def work_name(work: WorkloadResult) -> str:
    """Such as "Serving: Llama 3.1 8B"."""
    return work.label if _kind(work).lower() in work.label.lower() else f"{_kind(work)}: {work.label}"


def speed(work: WorkloadResult) -> str:
    """The one prediction that matters most for this kind of work."""
    if work.itl_ms:
        said = f"{spread(work.itl_ms, work.itl_range_ms, 'ms')} between tokens"
    elif work.ttft_ms:
        said = f"{spread(work.ttft_ms, work.ttft_range_ms, 'ms')} an answer"
    elif not (said := job_speed(work)):
        return ""
    return said + " (less certain: outside what was measured)" * bool(work.unmeasured)


def _overview(source: Source, *, cautions: bool) -> Panel:
    works, left_out = first(source.design.workloads, source.room.workload_rows, "workloads")
    stated = any(work.stated_share is not None for work in works)
    columns = [Column("Workload"), Column("GPUs", numeric=True), Column("Share", numeric=True)]
    columns += [Column("Share you stated", numeric=True)] * stated + [Column("Expected speed")]
    rows = [_overview_row(source, work, stated=stated) for work in works]
    beyond = list(dict.fromkeys(note for work in works for note in work.unmeasured))[:3] if cautions else []
    return Panel(
        "How the GPUs divide",
        lede=left_out,
        tables=[Table("Workloads", columns, rows)],
        cautions=[f"{_BEYOND} {sentence(note)}" for note in beyond],
    )


def _overview_row(source: Source, work: WorkloadResult, *, stated: bool) -> Row:
    asked = [share(work.stated_share) if work.stated_share is not None else ""] * stated
    gpus = "shared" if work.shares_card else f"{work.gpus:,}" + " in turn" * work.queued
    return Row(work.label, [gpus, share(work.share), *asked, speed(work)], note=_on(source, work))


def _on(source: Source, work: WorkloadResult) -> str:
    gpu = next((pool.name for pool in source.design.pools if pool.platform == work.platform), "")
    method = say(work.method) if work.method in {"lora", "qlora"} else ""
    return joined([_kind(work), method, say(work.precision) if work.precision else "", gpu])


def _panel(source: Source, index: int, work: WorkloadResult) -> Panel:
    path = f"workloads.{index}"
    facts = [*_size(source, path, work), *_serving(source, path, work), *job_facts(source, path, work)]
    folded = len(source.design.workloads) > _MOST_OPEN_PANELS
    ranged = work.basis != "predicted" or work.itl_range_ms or work.tokens_per_s_range
    lede = [
        f"{_on(source, work)}.",
        how_it_runs(work),
        work.cache_saves,
        _BASES[work.basis] if ranged else "",
    ]
    beyond = " ".join(sentence(note) for note in work.unmeasured)
    return Panel(
        work.label,
        lede=" ".join(filter(None, lede)),
        facts=facts,
        cautions=[f"{_BEYOND} {beyond}"] if beyond else [],
        # A live edit doesn't draw what is folded away.
        drawings=[] if folded and not (source.working or source.paper) else _drawings(source, work),
        steps=source.other_steps(path),
        folded=folded,
    )


def how_it_runs(work: WorkloadResult) -> str:
    if work.quoted_gpus is None:
        return work.how_it_runs or ""
    short = f"It needs {count(work.gpus, 'GPU')} and gets {work.quoted_gpus:,}"
    if not work.how_it_runs:
        return f"{short}, on which it does not load."
    return f"{short}, which the speeds here are for. {work.how_it_runs}"


def _size(source: Source, path: str, work: WorkloadResult) -> list[Fact]:
    layout = ""
    if work.shares_card:
        layout = "Shares a card with other work"
    elif work.queued:
        layout = "Takes its turn on them with other jobs"
    elif (work.runs_at_once or 1) > 1:
        layout = f"{work.runs_at_once:,} runs side by side"
    elif work.quoted_gpus is not None:
        layout = f"Needed; this design gives it {work.quoted_gpus:,}"
    elif work.prefill_gpus:
        layout = f"{work.prefill_gpus:,} read prompts, {work.gpus - work.prefill_gpus:,} write answers"
    elif work.replicas and work.gpus_per_replica:
        copies = count(work.replicas, "copy", "copies")
        layout = f"{copies}{' of the model' * bool(work.params_b)}, on {count(work.gpus_per_replica, 'GPU')}"
        layout += " each" if work.replicas > 1 else ""
    steps = source.steps(
        f"{path}.gpus_per_replica", f"{path}.replicas", f"{path}.prefill_gpus", f"{path}.gpus"
    )
    facts = [Fact("GPUs", f"{work.gpus:,}", layout, steps)]
    if work.model_memory_gb and work.kind == "inference":
        size = "Before the KV cache" if work.itl_ms else ""
        steps = source.steps(f"{path}.model_memory_gb")
        facts.append(
            Fact(
                "Model memory",
                f"{number(round(work.model_memory_gb, 1) or work.model_memory_gb)} GB",
                size,
                steps,
            )
        )
    return facts


def _serving(source: Source, path: str, work: WorkloadResult) -> list[Fact]:
    facts = []
    if work.concurrent_requests:
        room = f"Room for about {work.capacity_requests:,}" if work.capacity_requests else ""
        steps = source.steps(f"{path}.concurrent_requests", f"{path}.capacity_requests")
        facts.append(Fact("Requests at once", f"{work.concurrent_requests:,}", room, steps))
    for label, field, best, likely, tail, limit in (
        (
            "First token" if work.itl_ms else "An answer",
            "ttft_ms",
            work.ttft_ms,
            work.ttft_range_ms,
            work.ttft_tail_ms,
            work.max_ttft_ms,
        ),
        ("Between tokens", "itl_ms", work.itl_ms, work.itl_range_ms, work.itl_tail_ms, work.max_itl_ms),
    ):
        if best:
            likeliest = f"likeliest {rough(best)} ms" if likely else ""
            slowest = f"{work.latency_at} {rough(tail)} ms" if tail else ""
            note = capital(joined([likeliest, slowest, f"limit {number(limit)} ms" if limit else ""]))
            facts.append(Fact(label, spread(best, likely, "ms"), note, source.steps(f"{path}.{field}")))
    steps = source.steps(f"{path}.output_tokens_per_s", f"{path}.requests_per_s")
    rate = f"{rough(work.requests_per_s)} requests/s" if work.requests_per_s else ""
    if work.output_tokens_per_s:
        facts.append(Fact("Output at peak", f"about {rough(work.output_tokens_per_s)} tokens/s", rate, steps))
    elif rate:
        facts.append(Fact("Rate at peak", f"about {rate}", steps=steps))
    if work.cached_share:
        steps = source.steps(f"{path}.cached_share")
        facts.append(Fact("Prompt reused", percent(work.cached_share), "From the prefix cache", steps))
    return facts


def _drawings(source: Source, work: WorkloadResult) -> list[Drawing]:
    if not source.draws("workload"):
        return []
    charts = [Drawing("", chart, narrow=True) for chart in latency_charts(work)]
    if work.memory:
        draw = partial(gpu_memory, work.memory)
        (bar,) = source.drawing("workload", "", draw, narrow=bool(charts))
        charts.append(replace(bar, note=_visible_memory(source, work.platform, work.memory)))
    return charts


def _visible_memory(source: Source, platform: str, memory: GpuMemory) -> str:
    gpu = source.design.parts.get(platform)
    if not isinstance(gpu, Gpu) or round(memory.capacity_gb) == round(gpu.memory_gb):
        return ""
    return f"The card is labelled {number(gpu.memory_gb)} GB; this is the memory that software sees."
