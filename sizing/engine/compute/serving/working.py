"""The working behind a serving workload's GPU count and speeds."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import number, percent, rough, say
from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.plan import InferencePlan, ServingPlan
from sizing.engine.design.trace import Trace


def explain_serving(plan: InferencePlan, key: str, c: Conventions, trace: Trace) -> None:
    plan.explain_memory(key, c, trace)
    _explain_people(plan, key, trace)
    if isinstance(plan, ServingPlan) and plan.fleet:
        _explain_replicas(plan, plan.fleet, key, c, trace)
    plan.explain_gpus(key, c, trace)
    if isinstance(plan, ServingPlan) and plan.running:
        _explain_speed(plan, plan.running, key, trace)


def _explain_people(plan: InferencePlan, key: str, trace: Trace) -> None:
    if people := plan.task.people:
        trace.step(
            key + "requests_per_s",
            f"{plan.task.label}: requests a second",
            "People x a person's requests in the peak hour / 3,600 x the burst of the busiest minutes",
            {"People": people.users, "Requests a person": people.each_an_hour, "Burst": people.burst},
            plan.task.requests_per_s,
        )


def _layout(capacity: Capacity) -> dict[str, object]:
    layout = capacity.layout
    spread = {"Groups of experts": layout.expert_parallel, "Data-parallel attention": layout.dp_attention}
    return {"Pipeline stages": layout.pipeline_stages, **(spread if layout.expert_parallel > 1 else {})}


def _explain_replicas(plan: ServingPlan, fleet: Fleet, key: str, c: Conventions, trace: Trace) -> None:
    task, capacity, replica = plan.task, fleet.capacity, fleet.capacity.replica
    trace.step(
        key + "gpus_per_replica",
        f"{task.label}: GPUs a replica",
        "Of the layouts that hold the model and its longest request, the one that needs the fewest GPUs "
        "in all",
        {
            "Planning memory": say(task.planning_gb(c), "GB"),
            "Real weights": say(replica.weights_gb, "GB"),
            "KV cache a request": say(replica.kv_gb_per_request, "GB"),
            f"Memory of one {plan.gpu.name}": say(plan.gpu.memory_gb, "GB"),
            **_layout(capacity),
        },
        capacity.width,
    )
    if task.requests_per_s:
        rule = "Requests a second / what one replica answers inside the limits with headroom, rounded up"
        load = {"Requests a second": task.load, "One replica answers": capacity.carries}
    else:
        rule = "Requests at once / what one replica carries, rounded up"
        load = {"Requests at once": task.load, "One replica carries": capacity.carries}
    inputs = load | {"Bound by": capacity.bound_by, "Requests its memory holds": capacity.memory_batch}
    trace.step(key + "replicas", f"{task.label}: replicas", rule, inputs, fleet.replicas)
    if reading := fleet.reading:
        trace.step(
            key + "prefill_gpus",
            f"{task.label}: GPUs that read prompts",
            "Prompts a second / what one replica reads inside the limit, rounded up, x its GPUs",
            {
                "Prompts a second": fleet.prompts_per_s(task),
                "One replica reads": reading.carries,
                "GPUs a replica": reading.width,
                **_layout(reading),
            },
            fleet.reader_gpus,
        )


def _explain_speed(plan: ServingPlan, fleet: Fleet, key: str, trace: Trace) -> None:
    task, (ttft_ms, itl_ms), peak = plan.task, plan.latencies_ms, plan.peak
    if room := plan.room_requests:
        rule = "Replicas x the requests that one carries inside the limits, with the margin"
        carried = {"Replicas": fleet.replicas, "One carries": room // fleet.replicas}
        trace.step(key + "capacity_requests", f"{task.label}: room", rule, carried, room, "requests at once")
    trace.step(
        key + "output_tokens_per_s",
        f"{task.label}: output",
        "Requests finished a second x the tokens in an answer",
        {"Requests a second": rough(plan.finished_per_s), "Tokens an answer": task.output_tokens},
        f"about {rough(plan.finished_per_s * task.output_tokens)}",
        "tokens a second",
    )
    if task.pause_s and task.cached_share and not plan.is_measured:
        trace.step(
            key + "cached_share",
            f"{task.label}: prompt found in the cache",
            "The reusable share x the conversations that free GPU memory and RAM keep through their pause",
            {
                "Reusable": percent(task.cached_share),
                "Pause": say(task.pause_s, "s"),
                "RAM for caches, a replica": say((fleet.reading or fleet.capacity).keeping.host_gb, "GB"),
                "Conversations kept": percent(peak.kept_share),
            },
            percent(plan.cached_share),
        )
    common = {
        "Requests in one replica": rough(peak.in_flight),
        "Share of the card's time": percent(1 - plan.neighbours_load),
    }
    first = "A fixed floor, this prompt, and the queue of prompts that happened to arrive just before it"
    between = "One decode step (weights and KV cache read, arithmetic, links)"
    between += "" if fleet.reading else " plus other requests' prompts"
    if plan.is_measured:
        first = "That of an idle replica: your measurement is taken to have met the limit"
        between = "Requests in the replica / your measured throughput"
    for name, title, rule, value, margin in (
        ("ttft_ms", "first token", first, ttft_ms, fleet.capacity.headroom),
        ("itl_ms", "between tokens", between, itl_ms, fleet.capacity.margin),
    ):
        inputs = {**common, "Safety margin when sizing": f"{number(margin)} times"}
        trace.step(key + name, f"{task.label}: {title}", rule, inputs, f"about {rough(value or 0)}", "ms")
