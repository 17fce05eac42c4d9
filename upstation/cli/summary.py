"""A design or a prediction, for a person at a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from sizing.engine.common.words import count, dollars, number, rough, say
from sizing.engine.compute.predict import Prediction
from sizing.engine.design.bill import GROUP_NAMES, Bill
from sizing.engine.design.compute import WorkloadResult
from sizing.engine.design.notes import Assumption
from sizing.engine.design.result import Design

WIDTH = 100
NETWORK_NAMES = {
    "gpu_fabric": "GPU fabric",
    "frontend": "Front-end network",
    "storage": "Storage network",
    "oob": "Out-of-band network",
}


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    # A name in the request must not be able to send control codes to the terminal.
    printable = "".join(char if char.isprintable() else " " for char in text)
    return textwrap.fill(printable, WIDTH, initial_indent=first, subsequent_indent=rest)


def _section(title: str, items: Iterable[str]) -> Iterator[str]:
    if lines := [_wrap(item, "  ", "      ") for item in items]:
        yield "\n".join([title, *lines])


def _assumed(assumptions: Iterable[Assumption]) -> Iterator[str]:
    return _section("Assumed", (f"{taken.label}: {taken.value}" for taken in assumptions))


def _workload(work: WorkloadResult) -> str:
    facts = [f"{work.gpus:,} x {work.platform}"]
    if work.quoted_gpus is not None:
        facts.append(f"of which it gets {work.quoted_gpus:,}")
    if work.prefill_gpus:
        facts.append(f"{work.prefill_gpus:,} reading prompts")
    if work.replicas and work.gpus_per_replica:
        facts.append(f"{count(work.replicas, 'replica')} of {count(work.gpus_per_replica, 'GPU')}")
    estimates = {"ms to the first token": work.ttft_ms, "ms between tokens": work.itl_ms, "days": work.days}
    facts += [f"about {rough(value)} {unit}" for unit, value in estimates.items() if value]
    if work.done_by_day:
        facts.append(f"promised by day {number(work.done_by_day)}")
    return f"{work.label}: {', '.join(facts)}"


def _hardware(design: Design) -> Iterator[str]:
    for pool in design.pools:
        yield f"Compute: {pool.gpus:,} x {pool.name} in {count(pool.nodes, 'node')}"
    if design.management_nodes:
        yield f"Management: {count(design.management_nodes, 'node')}"
    for field, name in NETWORK_NAMES.items():
        if network := getattr(design.networks, field):
            yield f"{name}: {network.description}"
    for name, tier in {"Storage": design.storage, "Archive": design.archive}.items():
        if tier:
            yield f"{name}: {tier.description}"
    power = f"{number(design.headline.kw)} kW"
    yield f"Power: {power} in {count(design.racks.count, 'rack')}" if design.racks else f"Power: {power}"


def _bill(bill: Bill) -> Iterator[str]:
    for group, subtotal in bill.subtotals.items():
        yield f"{GROUP_NAMES[group]:<70}{say(subtotal):>22}"
        for line in bill.lines:
            if line.group == group:
                description = textwrap.shorten(line.description, 58, placeholder="...")
                yield f"{line.quantity:>9,} x {description:<58}{line.total:>22,.2f}"
                yield from textwrap.wrap(
                    line.to_order, 90, initial_indent=" " * 14, subsequent_indent=" " * 14
                )
    yield f"{'Total':<70}{say(bill.total):>22}"
    for offer in bill.offers:
        yield f"{'On offer, not in the total: ' + offer.name.lower():<70}{say(offer.total):>22}"


def _design(design: Design) -> Iterator[str]:
    yield _wrap(design.summary)
    yield from _section(
        "Findings" if design.buildable else "This design can't be built as asked",
        (f"{found.severity.capitalize()}: {found.message} {found.remedy}" for found in design.findings),
    )
    yield from _section("Workloads", map(_workload, design.workloads))
    if design.bom.lines:
        yield from _section("Design", _hardware(design))
        prices = "planning estimates" if design.bom.planning_prices else "list prices"
        title = f"Bill of materials ({prices} of {design.bom.price_date}, confirmed on order)"
        yield from _section(title, _bill(design.bom))
    yield from _section(
        "Alternatives",
        (
            f"{other.server_name or other.name}: "
            + (
                f"{count(other.gpus or 0, 'GPU')}, {dollars(other.total)}"
                if other.total
                else str(other.reason)
            )
            for other in design.alternatives
        ),
    )
    yield from _assumed(design.assumptions)


def _speeds(answer: Prediction) -> Iterator[str]:
    for name, value, unit, spread in [
        ("First token", answer.ttft_ms, "ms", answer.ttft_range_ms),
        ("Between tokens", answer.itl_ms, "ms", answer.itl_range_ms),
        ("Output", answer.output_tokens_per_s, "tokens/s", answer.output_range_tokens_per_s),
        ("Requests", answer.requests_per_s, "a second", None),
        ("Each GPU", answer.tokens_per_s_per_gpu, "tokens/s", answer.speed_range_tokens_per_s_per_gpu),
        ("One step", answer.step_s, "seconds", None),
        ("The whole run", answer.days, "days", None),
        ("It takes", answer.gpu_hours, "GPU-hours", None),
    ]:
        if value:
            likely = f" (likely {rough(spread[0])} to {rough(spread[1])})" if spread else ""
            yield f"{name}: about {rough(value)} {unit}{likely}"


def _prediction(answer: Prediction) -> Iterator[str]:
    yield _wrap(f"{answer.model} at {say(answer.precision)} {'fits' if answer.fits else 'does not fit'}.")
    memory = [
        ("Weights", answer.weights_gb, "GB"),
        ("KV cache for a request", answer.kv_gb_per_request, "GB"),
        ("Room for", answer.max_requests, "requests"),
        ("On each GPU", answer.memory_gb_per_gpu, "GB"),
        ("In host RAM", answer.host_ram_gb, "GB"),
    ]
    yield from _section("Memory", (f"{name}: {say(value, unit)}" for name, value, unit in memory if value))
    load = (
        f" with {count(answer.concurrent_requests, 'request')} at once" if answer.concurrent_requests else ""
    )
    yield from _section(f"Speed{load} (best estimates, with no safety margin)", _speeds(answer))
    yield from _section("Cautions", (*answer.warnings, *answer.unmeasured))
    yield from _assumed(answer.assumptions)


def describe(answer: Design | Prediction) -> str:
    return "\n\n".join(_design(answer) if isinstance(answer, Design) else _prediction(answer))
