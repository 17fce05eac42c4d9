"""How a workload uses its GPUs."""

from collections.abc import Sequence
from itertools import cycle

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.axes import linear_axis
from sizing.documents.drawings.chart import Chart
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.svg import Point
from sizing.engine.common.words import number, rough
from sizing.engine.design.compute import GpuMemory, WorkloadResult

_BAR_TOP, _BAR_HEIGHT = 22, 26
# A limit this far above the curve would flatten it, so it is named and not drawn.
_FAR_LIMIT = 20


def latency_charts(work: WorkloadResult) -> list[SafeString]:
    """Time between tokens, then time to the first. Encoders have only the second."""
    between = [(point.concurrent_requests, point.itl_ms) for point in work.curve]
    first = [(point.concurrent_requests, point.ttft_ms) for point in work.curve]
    return [
        _latency_chart(name, work, curve, peak_ms, limit_ms)
        for name, curve, peak_ms, limit_ms in (
            ("Time between tokens", between, work.itl_ms, work.max_itl_ms),
            ("Time to first token", first, work.ttft_ms, work.max_ttft_ms),
        )
        if peak_ms and len(curve) > 1
    ]


def _latency_chart(
    name: str, work: WorkloadResult, curve: Sequence[Point], peak_ms: float, limit_ms: float | None
) -> SafeString:
    peak = work.concurrent_requests or 0
    times_ms = [peak_ms, *(ms for _, ms in curve)]
    drawn_limit = [limit_ms] if limit_ms and limit_ms <= _FAR_LIMIT * max(times_ms) else []
    across = linear_axis("Requests at once", [peak, *(load for load, _ in curve)], whole=True)
    chart = Chart(across, linear_axis(f"{name} (ms)", times_ms + drawn_limit), svg.NARROW, plot_height=140)
    chart.line(curve, label="Best estimate")
    limit = f"Your limit: {number(limit_ms)} ms" if limit_ms else "No limit"
    if drawn_limit:
        chart.level(drawn_limit[0], limit)
    elif limit_ms:
        chart.line([], palette.RED, f"{limit}, far above", dashed=True)
    at_peak = f"Your peak: {peak:,} at once, about {rough(peak_ms)} ms"
    chart.point((peak, peak_ms), at_peak)
    (least, least_ms), (most, most_ms) = curve[0], curve[-1]
    span = f"From about {rough(least_ms)} ms with {least:,} at once to {rough(most_ms)} ms with {most:,}"
    return chart.render(f"{work.label}: {name.lower()} against load", f"{span}. {at_peak}. {limit}.")


def _gb(gb: float) -> str:
    return f"{number(round(gb, 1) if gb >= 1 else gb)} GB"


def gpu_memory(memory: GpuMemory, width: int = svg.WIDE) -> SafeString:
    """One bar, as long as the card's memory. Work that doesn't fit runs past a line at the card's size."""
    slices = [piece for piece in memory.slices if piece.gb > 0]
    used_gb = sum(piece.gb for piece in slices)
    free_gb = memory.capacity_gb - used_gb
    scale = (width - 2) / max(used_gb, memory.capacity_gb)
    title = f"{_gb(used_gb)} of {_gb(memory.capacity_gb)} on each GPU"
    marks = [
        svg.text(0, 12, title, bold=True, colour=palette.INK),
        svg.rect(1, _BAR_TOP, width - 2, _BAR_HEIGHT, palette.SUNKEN),
    ]
    keys, x = [], 1.0
    for piece, colour in zip(slices, cycle(palette.SERIES)):
        marks.append(svg.rect(x, _BAR_TOP, max(piece.gb * scale - 1, 0.5), _BAR_HEIGHT, colour))
        keys.append(Key(f"{piece.label}: {_gb(piece.gb)}", colour))
        x += piece.gb * scale
    marks.append(svg.rect(1, _BAR_TOP, width - 2, _BAR_HEIGHT, "none", stroke=palette.RULE))
    if round(free_gb, 1) > 0:
        keys.append(Key(f"Free: {_gb(free_gb)}", palette.SUNKEN, "empty"))
    elif round(free_gb, 1) < 0:
        x = 1 + memory.capacity_gb * scale
        marks.append(svg.lines([[(x, _BAR_TOP - 4), (x, _BAR_TOP + _BAR_HEIGHT + 4)]], palette.RED, 2))
        keys.append(Key(f"Over by {_gb(-free_gb)}", palette.RED, "line"))
    key_marks, bottom = legend(keys, _BAR_TOP + _BAR_HEIGHT + 8, width)
    description = " ".join(f"{key.label}." for key in keys)
    return svg.drawing(f"GPU memory: {title}", description, width, bottom, marks + key_marks)
