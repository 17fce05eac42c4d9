"""What each workload was asked to do, against what it is predicted to do."""

from collections.abc import Iterator

from sizing.documents.formats import spread
from sizing.documents.proposal.offer import Demand, Verdict
from sizing.documents.sections.workloads import speed
from sizing.engine.common.words import count, duration, number, rough
from sizing.engine.design.compute import Range, WorkloadResult
from sizing.engine.report.handover import how_often
from sizing.engine.request.workloads import Inference, Workload

_VERBS = {"inference": "Serve", "training": "Train", "fine_tuning": "Fine-tune", "hpc": "Run", "other": "Run"}
_JOB_WORDS = {
    "tokens_b": "on {} billion tokens",
    "gpu_hours": "for {} GPU-hours",
    "steps": "for {} steps",
    "runs": ", {} times",
    "runs_per_month": ", {} times a month",
    "days": "within {} days",
}


def task_words(asked: Workload, work: WorkloadResult) -> str:
    """Such as "Train Llama 3.1 70B on 200 billion tokens within 30 days". It has only what was said."""
    name = asked.name or work.label.removesuffix(f" ({work.kind.replace('_', '-')})")
    if isinstance(asked, Inference):
        return f"Serve {name} {_load(asked)}".rstrip()
    said = asked.model_dump(include={"tokens_b", "gpu_hours", "steps", "runs", "runs_per_month", "days"})
    details = [words.format(number(said[field])) for field, words in _JOB_WORDS.items() if said.get(field)]
    words = " ".join([_VERBS[work.kind], name, *details]).replace(" ,", ",")
    return words.replace(" 1 days", " 1 day").replace(" 1 times", " once")


def _load(asked: Inference) -> str:
    if asked.concurrent_requests:
        return f"to {count(asked.concurrent_requests, 'request')} at once"
    if asked.requests_per_s:
        return f"at {number(asked.requests_per_s)} requests a second"
    if asked.batch_requests:
        deadline = f" within {number(asked.batch_hours)} hours" if asked.batch_hours else ""
        return f"for a batch of {count(asked.batch_requests, 'request')}{deadline}"
    return f"to {count(asked.users, 'person', 'people')}" if asked.users else ""


def work_demands(asked: Workload, work: WorkloadResult) -> Iterator[Demand]:
    gpus = "a shared GPU" if work.shares_card else count(work.quoted_gpus or work.gpus, "GPU")
    task = task_words(asked, work)
    if isinstance(asked, Inference):
        yield Demand(asked=task, given=_capacity(work, gpus), verdict=_carried(work))
        yield from _latencies(asked, work)
        return
    given, verdict = ", on ".join(filter(None, [speed(work), gpus])), _confidence(work)
    if work.deadline_days and work.done_by_day:
        # The day is the slow end of the prediction, with its margin and the wait for other jobs.
        given += f". Done within {duration(work.done_by_day)}"
        verdict = verdict if work.done_by_day <= work.deadline_days else "unmet"
    yield Demand(asked=task, given=given, verdict=verdict)


def _confidence(work: WorkloadResult) -> Verdict:
    return "likely" if work.unmeasured else "met"


def _capacity(work: WorkloadResult, gpus: str) -> str:
    if not work.capacity_requests:
        return gpus
    return f"Room for about {count(work.capacity_requests, 'request')} at once, on {gpus}"


def _carried(work: WorkloadResult) -> Verdict:
    if work.capacity_requests is not None and work.capacity_requests < (work.concurrent_requests or 0):
        return "unmet"
    return _confidence(work)


def _latencies(asked: Inference, work: WorkloadResult) -> Iterator[Demand]:
    if work.max_ttft_ms and work.ttft_ms:
        words = f"{'First token' if work.itl_ms else 'An answer'} within {number(work.max_ttft_ms)} ms"
        predicted = _at_percentile(work.ttft_ms, work.ttft_tail_ms, work.ttft_range_ms)
        yield _latency(work, words, work.max_ttft_ms, *predicted, assumed=asked.max_ttft_ms is None)
    if work.max_itl_ms and work.itl_ms:
        words = f"At most {number(work.max_itl_ms)} ms between tokens"
        predicted = _at_percentile(work.itl_ms, work.itl_tail_ms, work.itl_range_ms)
        yield _latency(work, words, work.max_itl_ms, *predicted, assumed=asked.max_itl_ms is None)


def _at_percentile(mean_ms: float, tail_ms: float | None, likely: Range | None) -> tuple[float, Range | None]:
    """A design's range is of the mean. That of a percentile is taken to be as wide, in proportion."""
    if tail_ms is None or likely is None:
        return tail_ms or mean_ms, likely
    return tail_ms, Range.around(tail_ms, (likely.low / mean_ms, likely.high / mean_ms))


def _latency(
    work: WorkloadResult, words: str, limit_ms: float, best_ms: float, likely: Range | None, *, assumed: bool
) -> Demand:
    """A limit is met only if the slow end of the prediction keeps it."""
    verdict: Verdict = _confidence(work)
    if best_ms > limit_ms:
        verdict = "unmet"
    elif likely and likely.high > limit_ms:
        verdict = "likely"
    return Demand(
        subject=work.label,
        asked=f"{words}, {how_often(work)}" + " (assumed)" * assumed,
        given=spread(best_ms, likely, "ms") + (f", likeliest {rough(best_ms)} ms" if likely else ""),
        verdict=verdict,
    )
