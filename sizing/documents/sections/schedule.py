"""The weeks from the decision to buy until the design is in service."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.engine.design.site import Phase

_ROW_HEIGHT, _BAR_HEIGHT = 36, 12


def schedule_chart(phases: Sequence[Phase], width: int) -> SafeString:
    """A bar for each phase, under its name, on one scale of weeks."""
    week = width / max(1, *(phase.end_week for phase in phases))
    spans = [f"week {phase.start_week} to {phase.end_week}" for phase in phases]
    marks = []
    for row, (phase, span) in enumerate(zip(phases, spans, strict=True)):
        y, weeks = row * _ROW_HEIGHT + 12, phase.end_week - phase.start_week
        marks += [
            svg.text(0, y, phase.name),
            svg.caption(width, y, span.capitalize(), "end"),
            svg.rect(0, y + 5, width, _BAR_HEIGHT, palette.SUNKEN),
            svg.rect(phase.start_week * week, y + 5, weeks * week, _BAR_HEIGHT, palette.GREEN),
        ]
    description = " ".join(f"{phase.name}: {span}." for phase, span in zip(phases, spans, strict=True))
    return svg.drawing(f"Schedule. {description}", description, width, len(phases) * _ROW_HEIGHT, marks)
