"""Training and fine-tuning: how long each job takes, when it ends, and what more time would save."""

from functools import partial

from sizing.documents.drawings.timeline import Span, timeline
from sizing.documents.formats import spread
from sizing.documents.sections.blocks import Column, Fact, Panel, Row, Table
from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, capital, joined
from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.common.words import count, dollars, number, rough
from sizing.engine.design.compute import Range, WorkloadResult

OBJECTIVE_NAMES = {"preference": "Preference tuning", "reinforcement": "Reinforcement learning"}


def run_time(days: float, likely: Range | None) -> str:
    """Long runs keep their whole days, since two figures could round the slow end past the deadline.

    >>> run_time(0.5, Range(low=0.25, high=0.75)), run_time(30, None), run_time(76, Range(low=46, high=117.6))
    ('6 to 18 hours', 'about 30 days', '46 to 118 days')
    """
    if likely and likely.high >= 100:
        return f"{rough(likely.low)} to {round(likely.high):,} days"
    per_day, unit = (1, "days") if days >= 2 else (24, "hours") if days >= 1 / 12 else (24 * 60, "minutes")
    scaled = Range(low=likely.low * per_day, high=likely.high * per_day) if likely else None
    return spread(days * per_day, scaled, unit)


def job_speed(work: WorkloadResult) -> str:
    if work.days:
        ends = f", done by {_day(work)}" if work.done_by_day and (work.queued or (work.runs or 1) > 1) else ""
        return f"{run_time(work.days, work.days_range)} a run{ends}"
    if work.days_per_billion_tokens:
        return f"{run_time(work.days_per_billion_tokens, work.days_per_billion_range)} a billion tokens"
    return ""


def _day(work: WorkloadResult) -> str:
    """When it ends, rounded up, but not past a deadline that it meets."""
    done, deadline = work.done_by_day or 0, work.deadline_days
    latest = deadline if deadline and done <= deadline else float("inf")
    if done < 1:
        return f"hour {number(min(round_up(24 * done), 24 * latest))}"
    return f"day {number(min(round_up(done), latest))}"


def job_facts(source: Source, path: str, work: WorkloadResult) -> list[Fact]:
    facts = []
    if work.days:
        tokens = f"{number(work.tokens_b)} billion tokens" if work.tokens_b else ""
        likeliest = f"Likeliest {run_time(work.days, None).removeprefix('about ')}" if work.days_range else ""
        time = run_time(work.days, work.days_range)
        facts.append(Fact("One run", time, joined([likeliest, tokens]), source.steps(f"{path}.days")))
    elif work.days_per_billion_tokens:
        time = run_time(work.days_per_billion_tokens, work.days_per_billion_range)
        facts.append(Fact("A billion tokens", time, steps=source.steps(f"{path}.days_per_billion_tokens")))
    if work.done_by_day:
        runs = f"all {work.runs:,} runs" if (work.runs or 1) > 1 else ""
        due = f"deadline {_days(work.deadline_days)}" if work.deadline_days else "no deadline"
        if work.deadline_days and work.done_by_day > work.deadline_days:
            due += f", missed on {count(work.quoted_gpus or work.gpus, 'GPU')}"
        steps = source.steps(f"{path}.done_by_day")
        facts.append(Fact("Done by", capital(_day(work)), capital(joined([runs, due])), steps))
    if work.gpu_hours:
        promised = f"{rough(work.gpu_hours_promised)} with the margin" if work.gpu_hours_promised else ""
        steps = source.steps(f"{path}.gpu_hours")
        facts.append(Fact("GPU-hours a run", f"about {rough(work.gpu_hours)}", promised, steps))
    if work.tokens_per_s_per_gpu and work.kind != "inference":
        rate = work.tokens_per_s_per_gpu
        is_measured = work.basis == "measured"
        said = (
            f"{number(rate)} tokens/s" if is_measured else spread(rate, work.tokens_per_s_range, "tokens/s")
        )
        facts.append(Fact("Speed a GPU", said, steps=source.steps(f"{path}.tokens_per_s_per_gpu")))
    if work.host_ram_gb:
        facts.append(Fact("Host RAM", f"{round(work.host_ram_gb):,} GB", "Holds the optimizer"))
    return facts


def _days(days: float) -> str:
    return f"{number(days)} day{'s' * (days != 1)}"


def timeline_panels(source: Source) -> list[Panel]:
    timed = sorted(
        (w for w in source.design.workloads if w.done_by_day), key=lambda w: (w.queued, w.start_day)
    )
    if not timed:
        return []
    shown, left_out = first(timed, source.room.workload_rows, "jobs")
    lede = "The promise is the slow end of a job's range, which allows for restarts and checkpoints."
    if any(work.queued for work in timed):
        lede += " Jobs that take turns are drawn from the latest day on which they start."
    drawings = source.drawing("workload", "", partial(timeline, [_span(work) for work in shown]))
    panels = (
        [Panel("When the jobs finish", f"{lede} {left_out}".strip(), drawings=drawings)] if drawings else []
    )
    if source.design.further_weeks and source.room.comparisons:
        panels.append(_further_weeks(source))
    return panels


def _span(work: WorkloadResult) -> Span:
    start, rounds = work.start_day or 0, divide_up(work.runs or 1, work.runs_at_once or 1)
    runs = count(work.runs, "run") if work.runs and work.runs > 1 else ""
    note = joined([runs, f"by {_day(work)}"])
    likely = start + rounds * (work.days or 0)
    return Span(work.label, note, start, likely, work.done_by_day or 0, work.deadline_days, rounds)


def _further_weeks(source: Source) -> Panel:
    rows, before = [], source.design.bom.total
    for week in source.design.further_weeks:
        step = before - week.total
        saved = dollars(step) if step > 0 else f"Costs {dollars(-step)}" if step else "Nothing"
        rows.append(Row(week.change, [saved, dollars(week.total)]))
        before = week.total
    columns = [
        Column("Deadline"),
        Column("That week saves", numeric=True),
        Column("New list total", numeric=True),
    ]
    title = "What each further week would save"
    return Panel(title, tables=[Table(title, columns, rows, abreast=True)])
