"""Each workload as it was understood, defaults filled in."""

from sizing.engine.common.words import number, say
from sizing.engine.compute.resolve import JobTask, ModelTask, ServingTask, Task
from sizing.engine.design.notes import Input
from sizing.engine.request.workloads import Hpc


def said(answers: dict[str, str | None]) -> tuple[Input, ...]:
    """Label and value, leaving out what has none."""
    return tuple(Input(name=name, value=value) for name, value in answers.items() if value)


def maybe(value: float | None, unit: str = "") -> str | None:
    return None if value is None else say(value, unit)


def asked(task: Task) -> tuple[Input, ...]:
    answers: dict[str, str | None]
    if isinstance(task, ServingTask):
        answers = _model(task) | _serving(task)
    elif isinstance(task, JobTask):
        answers = _model(task) | {
            "Method": "all weights" if task.method == "full" else say(task.method),
            "Tokens": maybe(task.tokens_b, "billion"),
            "Deadline": maybe(task.days, "days"),
            "Sequence": say(task.sequence_tokens, "tokens"),
        }
    elif isinstance(task, Hpc):
        answers = {
            "GPUs": maybe(task.gpus),
            "Work as one": say(task.coupled is not False),
            "Double precision": say(task.fp64),
        }
    else:
        answers = {
            "Memory": say(task.memory_gb, "GB"),
            "Demand": say(task.demand),
            "One GPU delivers": say(task.rate_per_gpu),
        }
    return said(answers | {"Share": f"{number(task.share * 100)}%" if task.share else None})


def _model(task: ModelTask) -> dict[str, str | None]:
    model = task.model
    active = f", {number(round(model.active_params_b, 1))} active" if model.experts else ""
    return {
        "Model": model.name,
        "Parameters": f"{number(float(f'{model.params_b:.3g}'))} billion{active}",
        "Precision": say(task.precision),
        "Software": say(task.software),
        "Measured": maybe(task.measured_tokens_per_s_per_gpu, "tokens a second a GPU"),
    }


def _serving(task: ServingTask) -> dict[str, str | None]:
    lengths = f"{task.input_tokens:,} tokens in" + (
        f", {task.output_tokens:,} out" if task.output_tokens else ""
    )
    return {
        "Peak load": maybe(task.concurrent_requests, "at once")
        or maybe(task.requests_per_s, "requests a second"),
        "Usual request": lengths,
        "Longest request": say(task.max_context_tokens, "tokens"),
        "First token within": maybe(task.max_ttft_ms, "ms") or "no limit",
        "Between tokens": None if task.model.is_encoder else maybe(task.max_itl_ms, "ms") or "no limit",
        "KV cache": None if task.model.is_encoder else say(task.kv_precision),
    }
