"""The kinds of use, and how many requests their people make."""

from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.request.workloads import Preset

PRESET_NAMES: dict[Preset, str] = {
    "chat": "Chat",
    "reasoning": "Reasoning",
    "rag": "Documents and RAG",
    "coding": "Coding agent",
    "batch": "Overnight batch",
}


class PresetFigures(NamedTuple):
    """Each is the convention that is named for the preset and the field, such as `chat_pause_s`."""

    input_tokens: int
    output_tokens: int
    ttft_ms: float | None = None
    itl_ms: float | None = None
    cached_share: float = 0
    pause_s: float = 0
    user_hour_requests: float = 0
    burst: float = 1


def preset_figures(preset: Preset, c: Conventions) -> PresetFigures:
    if preset == "batch":
        return PresetFigures(
            c.batch_input_tokens, c.batch_output_tokens, user_hour_requests=c.chat_user_hour_requests
        )
    return PresetFigures(*[getattr(c, f"{preset}_{name}") for name in PresetFigures._fields])


def user_hour_requests(preset: Preset, users: int, c: Conventions) -> float:
    """A person's requests in the peak hour.

    A small team's coding agents are all busy at once, and a large company's are not. Between the two the
    team's total rises in a straight line, so that more people never make fewer requests.

    >>> [user_hour_requests("coding", users, Conventions()) for users in (100, 300, 500)]
    [45.0, 22.5, 18.0]
    """
    usual = float(preset_figures(preset, c).user_hour_requests)
    few, many = c.coding_small_team, c.coding_large_team
    if preset != "coding" or users >= max(few + 1, many):
        return usual
    if users <= few:
        return float(c.coding_small_team_requests)
    low, high = few * c.coding_small_team_requests, many * usual
    return (low + (high - low) * (users - few) / (many - few)) / users
