"""What each kind of use assumes. docs/sizing.md has the evidence."""

from typing import Any

from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


def _prompt(use: str, tokens: int) -> Any:
    return convention(
        tokens, 1, 1_000_000, "tokens", f"{use}: prompt length", "Mean tokens read by a request"
    )


def _answer(use: str, tokens: int) -> Any:
    return convention(
        tokens, 1, 100_000, "tokens", f"{use}: answer length", "Mean tokens written by a request"
    )


def _first_token(use: str, ms: float) -> Any:
    title = f"{use}: wait for the first token"
    return convention(ms, 50, 600_000, "ms", title, "Longest mean wait before an answer starts")


def _between_tokens(use: str, ms: float) -> Any:
    title = f"{use}: time between tokens"
    return convention(ms, 1, 10_000, "ms", title, "Longest mean gap while an answer streams")


def _reusable(use: str, share: float) -> Any:
    meaning = "Part of a prompt that an earlier request has already read"
    return convention(share, 0, 0.99, "fraction", f"{use}: prompt reusable", meaning)


def _pause(use: str, seconds: float) -> Any:
    meaning = "Time between a conversation's requests, through which its cache must be kept"
    return convention(seconds, 1, 86_400, "seconds", f"{use}: pause", meaning)


def _requests(use: str, each: float) -> Any:
    meaning = "In the peak hour, over everyone with access. A planning figure, not a measurement"
    return convention(each, 0.01, 10_000, "requests", f"{use}: a person's requests", meaning)


def _burst(use: str, times: float) -> Any:
    return convention(times, 1, 20, "times", f"{use}: burst", "The busiest minutes over the peak hour's mean")


class KindsOfUse(Frozen):
    chat_input_tokens: int = _prompt("Chat", 1000)
    chat_output_tokens: int = _answer("Chat", 400)
    chat_ttft_ms: float = _first_token("Chat", 2000)
    chat_itl_ms: float = _between_tokens("Chat", 50)
    chat_cached_share: float = _reusable("Chat", 0.5)
    chat_pause_s: float = _pause("Chat", 120)
    chat_user_hour_requests: float = _requests("Chat", 1.8)
    chat_burst: float = _burst("Chat", 1.5)

    reasoning_input_tokens: int = _prompt("Reasoning", 2000)
    reasoning_output_tokens: int = _answer("Reasoning", 1500)
    reasoning_ttft_ms: float = _first_token("Reasoning", 2000)
    reasoning_itl_ms: float = _between_tokens("Reasoning", 30)
    reasoning_cached_share: float = _reusable("Reasoning", 0.5)
    reasoning_pause_s: float = _pause("Reasoning", 120)
    reasoning_user_hour_requests: float = _requests("Reasoning", 1.8)
    reasoning_burst: float = _burst("Reasoning", 1.5)

    rag_input_tokens: int = _prompt("Documents and RAG", 6000)
    rag_output_tokens: int = _answer("Documents and RAG", 500)
    rag_ttft_ms: float = _first_token("Documents and RAG", 3000)
    rag_itl_ms: float = _between_tokens("Documents and RAG", 50)
    rag_cached_share: float = _reusable("Documents and RAG", 0.3)
    rag_pause_s: float = _pause("Documents and RAG", 40)
    rag_user_hour_requests: float = _requests("Documents and RAG", 0.9)
    rag_burst: float = _burst("Documents and RAG", 1.5)

    coding_input_tokens: int = _prompt("Coding agent", 100_000)
    coding_output_tokens: int = _answer("Coding agent", 450)
    coding_ttft_ms: float = _first_token("Coding agent", 5000)
    coding_itl_ms: float = _between_tokens("Coding agent", 30)
    coding_cached_share: float = _reusable("Coding agent", 0.95)
    coding_pause_s: float = _pause("Coding agent", 70)
    coding_user_hour_requests: float = _requests("Coding agent", 18)
    coding_burst: float = _burst("Coding agent", 1.2)
    coding_small_team_requests: float = _requests("Coding agent, small team", 45)
    coding_small_team: int = convention(
        100,
        1,
        100_000,
        "people",
        "Coding agent: a small team",
        "Up to this size, the small team's figure holds",
    )
    coding_large_team: int = convention(
        500, 1, 100_000, "people", "Coding agent: a large team", "From this size, the usual figure holds"
    )

    batch_input_tokens: int = _prompt("Overnight batch", 2000)
    batch_output_tokens: int = _answer("Overnight batch", 500)
    batch_deadline_hours: float = convention(
        8, 0.1, 720, "hours", "Overnight batch: deadline", "Time allowed for a batch when none is stated"
    )
