"""The result file of `vllm bench serve --save-result`."""

import json
from typing import IO, Annotated

from pydantic import BaseModel, Field, ValidationError

from sizing.readers.evidence import EvidenceError, as_text, quoted

MAX_BYTES = 10 * 10**6
MAX_RUNS = 100
Figure = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False)]


class Run(BaseModel, frozen=True):
    """Under vLLM's own names. A run of an embedding model has no output and no times for tokens."""

    duration: Annotated[Figure, Field(ge=0.001)]
    completed: Figure
    total_input_tokens: Figure
    total_output_tokens: Figure = 0
    failed: Figure = 0
    num_prompts: Figure = 0
    model_id: str | None = None
    request_rate: float | None = None
    mean_ttft_ms: Figure | None = None
    mean_tpot_ms: Figure | None = None

    @property
    def failures(self) -> int:
        return round(max(self.failed, self.num_prompts - self.completed))

    @property
    def tokens_per_s(self) -> float:
        """Those written, or those read by a model that writes none."""
        return (self.total_output_tokens or self.total_input_tokens) / self.duration

    @property
    def input_tokens(self) -> int:
        return max(1, round(self.total_input_tokens / self.completed))

    @property
    def output_tokens(self) -> int:
        return round(self.total_output_tokens / self.completed)

    @property
    def was_paced(self) -> bool:
        """Whether it kept up with the rate that it was sent, so that more might have been carried."""
        return bool(self.request_rate and self.completed / self.duration >= 0.9 * self.request_rate)

    def meets(self, ttft_ms: float | None, itl_ms: float | None) -> bool:
        times = (self.mean_ttft_ms, ttft_ms), (self.mean_tpot_ms, itl_ms)
        return all(took <= limit for took, limit in times if took and limit)


def _values(text: str) -> list[object]:
    """`--append-result` writes one after another."""
    decoder, found = json.JSONDecoder(), []
    while text := text.lstrip():
        try:
            value, end = decoder.raw_decode(text)
        except (ValueError, RecursionError):
            raise EvidenceError("This isn’t whole JSON. Choose the file that --save-result writes.") from None
        found += value if isinstance(value, list) else [value]
        text = text[end:]
        if len(found) > MAX_RUNS:
            raise EvidenceError(
                f"This holds over {MAX_RUNS} entries. If it is a request log, upload it as one."
            )
    return found


def _run(value: object) -> Run:
    try:
        return Run.model_validate(value)
    except ValidationError as errors:
        error = errors.errors()[0]
        name = error["loc"][0] if error["loc"] else "duration"
        if error["type"] in ("missing", "model_type"):
            raise EvidenceError(f"This is no result of vllm bench serve: it has no {name}.") from None
        raise EvidenceError(f"Its {name} can’t be {quoted(error['input'])}.") from None


def read_runs(file: IO[bytes]) -> list[Run]:
    """Those that finished a request. Raises `EvidenceError`."""
    if file.seek(0, 2) > MAX_BYTES:
        raise EvidenceError("A benchmark’s result can be up to 10 MB. Save it without --save-detailed.")
    text = as_text(file)
    try:
        runs = [_run(value) for value in _values(text.read())]
    finally:
        text.detach()
    if not runs:
        raise EvidenceError("This file is empty.")
    finished = [run for run in runs if run.completed >= 1 and run.tokens_per_s]
    if not finished:
        raise EvidenceError("No request finished in this benchmark, so it measured nothing.")
    return finished


def best_run(runs: list[Run], ttft_ms: float | None, itl_ms: float | None) -> Run:
    """The most throughput inside the limits. Where no run is inside them, the lightest comes nearest."""
    inside = [run for run in runs if run.meets(ttft_ms, itl_ms)]
    return (max if inside else min)(inside or runs, key=lambda run: run.tokens_per_s)
