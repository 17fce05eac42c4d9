"""The answers that a file offers. They are shown beside today's, and saved only when someone takes them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sizing.engine.common.words import count, number
from sizing.readers.benchmark import Run, best_run
from sizing.readers.evidence import EvidenceError, quoted
from sizing.readers.traffic.summary import Traffic
from upstation.projects.answers.asked import AnswerError, Questionnaire
from upstation.projects.answers.keys import Changes, workload_key
from upstation.projects.answers.load import BATCH

# Past this ratio of lengths, a benchmark's throughput says little about the work.
LIKE_LENGTHS = 1.5


class Row(NamedTuple):
    label: str
    now: str
    offered: str


@dataclass
class Offer:
    """`said` has a workload's answers by name. None takes one back."""

    headline: str
    said: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def changes(self, workload_id: str) -> Changes:
        return {workload_key(workload_id, name): value for name, value in self.said.items()}

    def rows(self, questions: Questionnaire, workload_id: str) -> list[Row]:
        shown = [(questions[key], value) for key, value in self.changes(workload_id).items()]
        return [
            Row(
                asked.question.label,
                asked.say(asked.value) if asked.value is not None else asked.default_text or "not said",
                "no longer used" if value is None else asked.say(value),
            )
            for asked, value in shown
            if asked.applies and (value is not None or asked.value is not None)
        ]


def _checked(questions: Questionnaire, workload_id: str, figures: dict[str, Any]) -> dict[str, Any]:
    """Those that the model has a use for, each as if it had been typed."""
    said = {}
    for name, value in figures.items():
        if (asked := questions[workload_key(workload_id, name)]).applies:
            try:
                said[name] = asked.read(asked.write(value))
            except AnswerError as error:
                raise EvidenceError(
                    f"It gives {asked.say(value)} for “{asked.question.label}”. {error}"
                ) from None
    return said


def from_log(traffic: Traffic, questions: Questionnaire, workload_id: str) -> Offer:
    work, figures = questions.workloads[workload_id], traffic.load()
    # A log shows the longest request so far, and not the longest that must be possible.
    figures["max_context_tokens"] = max(figures["max_context_tokens"], work.get("max_context_tokens", 0))
    figures["concurrent_requests"] = None
    if "cached_share" in figures:
        figures.setdefault("cache_pause_s", None)
    said = _checked(questions, workload_id, figures) | {"traffic": traffic.model_dump_json()}
    if "load" in work or any(name in work for name in BATCH):
        said["load"] = "live"
    return Offer(traffic.headline, said, traffic.notes)


def _unlike(run: Run, prompt: int | None, answer: int | None) -> bool:
    pairs = (run.input_tokens, prompt), (run.output_tokens, answer)
    return any(max(ran, asked) > LIKE_LENGTHS * min(ran, asked) for ran, asked in pairs if asked)


def from_benchmark(runs: list[Run], gpu: str, gpus: int, questions: Questionnaire, workload_id: str) -> Offer:
    names = "input_tokens", "output_tokens", "max_ttft_ms", "max_itl_ms"
    asked = [questions[workload_key(workload_id, name)] for name in names]
    prompt, answer, ttft_ms, itl_ms = (each.default if each.value is None else each.value for each in asked)
    run = best_run(runs, ttft_ms, itl_ms)
    if bool(run.output_tokens) != bool(answer):
        wrote, writes = ("wrote tokens", "doesn’t") if run.output_tokens else ("wrote no tokens", "does")
        raise EvidenceError(
            f"The model in this benchmark {wrote}, and {questions.subject(workload_id)} {writes}."
        )
    figures = {"measured_tokens_per_s_per_gpu": float(f"{run.tokens_per_s / gpus:.4g}"), "measured_on": gpu}
    headline = (
        f"{quoted(run.model_id) if run.model_id else 'It'} {'wrote' if answer else 'read'} "
        f"{number(run.tokens_per_s)} tokens a second on {count(gpus, 'GPU')}, "
        f"with requests of {run.input_tokens:,} tokens in and {run.output_tokens:,} out."
    )
    offer = Offer(headline, _checked(questions, workload_id, figures))
    if len(runs) > 1:
        offer.notes.append(f"Of the file’s {len(runs)} runs, this one suits your limits on speed best.")
    if run.was_paced:
        offer.notes.append("It kept up with the rate that it was sent, so the GPUs may be able to do more.")
    if not run.meets(ttft_ms, itl_ms):
        times = {"for the first token": run.mean_ttft_ms, "between tokens": run.mean_tpot_ms}
        took = " and ".join(f"{number(ms)} ms {what}" for what, ms in times.items() if ms)
        offer.warnings.append(
            f"It took {took}, which is outside your limits. A design sized on it will be as slow. "
            "Run it again with a lower --max-concurrency."
        )
    if _unlike(run, prompt, answer):
        offer.warnings.append(
            f"Your requests have {prompt or 0:,} tokens in and {answer or 0:,} out. "
            "Throughput depends on both, so run it again with lengths like yours."
        )
    if run.failures:
        offer.warnings.append(f"{count(run.failures, 'request')} failed in it.")
    return offer
