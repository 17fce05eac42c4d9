"""Price against load: the chart, and what it shows in words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.axes import linear_axis
from sizing.documents.drawings.chart import Chart
from sizing.documents.drawings.lettering import compact_dollars
from sizing.engine.choice.steps import PriceSteps, Step
from sizing.engine.common.words import count, dollars, rough
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO

_LOADS = {
    "concurrent_requests": "requests at once",
    "requests_per_s": "requests a second",
    "batch_requests": "requests a batch",
    "users": "people",
    "tokens_b": "billion tokens",
}
_NAMES = {
    "gpu_fabric": "the GPU fabric",
    "frontend": "the front-end network",
    "storage_network": "the storage network",
    "storage": "shared storage",
    "management": "management hardware",
}
# A step is named when its other hardware adds this much of what the server itself costs.
_STEEP = 0.25
_NEAR_NODES, _NEAR_SHARE = 2, 0.25


@dataclass(frozen=True)
class StepsView:
    title: str
    room: str
    warnings: list[str]
    chart: SafeString


def steps_view(found: PriceSteps, requirement: Requirement) -> StepsView | None:
    if len(found.steps) < 2:
        return None
    scale, unit = _scale(found, requirement)

    def say(amount: float) -> str:
        figure = rough(amount * scale) if found.by_load else f"{amount:,.0f}"
        return f"{figure}{unit}" if unit.startswith("%") else f"{figure} {unit}"

    room, warnings = _room(found, say), list(_near_steps(found))
    title = f"Price against {'load' if found.by_load else 'size'}"

    def draw(width: int) -> SafeString:
        chart = _chart(found, scale, unit, requirement.budget_usd, width)
        return chart.render(title, " ".join([room, *warnings]))

    return StepsView(title, room, warnings, svg.responsive(draw))


def _scale(found: PriceSteps, requirement: Requirement) -> tuple[float, str]:
    """One workload's load is told in the unit that it was asked in."""
    if not found.by_load:
        return 1, "GPUs"
    work, *others = requirement.workloads
    stated = [(amount, unit) for name, unit in _LOADS.items() if (amount := getattr(work, name, None))]
    return stated[0] if stated and not others else (100, "% of today’s load")


def _room(found: PriceSteps, say: Callable[[float], str]) -> str:
    now, spare = found.now, found.now.carries / found.today - 1
    if not found.by_load:
        room = f"This price buys {say(now.carries)} to work with."
    elif spare < 0.03:
        room = "This design is full: it has next to no room for more load."
    else:
        room = f"For this price, the load can grow to about {say(now.carries)}."
    if not (up := next((step for step in found.steps if step.nodes > now.nodes), None)):
        return room
    more = count(up.nodes - now.nodes, "more server")
    reach = f"{'about ' * found.by_load}{say(up.carries)}"
    return f"{room} With {more}, for {dollars(up.total - now.total)} more, it reaches {reach}."


def _near_steps(found: PriceSteps) -> Iterator[str]:
    nodes = found.now.nodes
    for low, high in pairwise(found.steps):
        if not nodes <= high.nodes <= nodes + max(_NEAR_NODES, _NEAR_SHARE * nodes):
            continue
        if high.blocker and not low.blocker:
            yield f"A limit is near. At {count(high.nodes, 'server')}: {high.blocker}"
        elif high.nodes == low.nodes + 1 and (jump := _jump(low, high)):
            where = "This design is just past a step" if high.nodes == nodes else "A step is near"
            yield f"{where}. From {low.nodes:,} to {count(high.nodes, 'server')}, {jump}."


def _jump(low: Step, high: Step) -> str:
    added = {group: usd - low.subtotals.get(group, ZERO) for group, usd in high.subtotals.items()}
    server_usd = added.pop("compute")
    if not added or sum(added.values()) < _STEEP * float(server_usd):
        return ""
    group = max(added, key=added.__getitem__)
    before, after = low.subtotals.get(group, ZERO), dollars(high.subtotals[group])
    name = _NAMES.get(group, "the other hardware")
    if not before:
        return f"{name} must be added, at {after}"
    return f"{name} alone goes from {dollars(before)} to {after}"


def _chart(found: PriceSteps, scale: float, unit: str, budget_usd: float | None, width: int) -> Chart:
    first = found.steps[0]
    points = [
        (start * scale, float(first.total))
        for start in (0 if first.nodes <= 2 else first.carries, first.carries)
    ]
    for before, step in pairwise(found.steps):
        # One more server is a stair. Between samples that lie further apart, the line slopes.
        if step.nodes == before.nodes + 1:
            points.append((before.carries * scale, float(step.total)))
        points.append((step.carries * scale, float(step.total)))
    across, up = zip(*points, strict=True)
    loads = linear_axis(unit[0].upper() + unit[1:], across, whole=True)
    chart = Chart(loads, linear_axis("List price", up, compact_dollars), width, 180)
    chart.line(points, palette.GREEN, "On these servers")
    if budget_usd and budget_usd <= max(up):
        chart.level(budget_usd, "Your budget")
    chart.point((found.today * scale, float(found.now.total)), "This design")
    return chart
