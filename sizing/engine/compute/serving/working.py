"""The working behind a serving workload's GPU count and speeds."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute.serving.plan import InferencePlan, ServingPlan
from sizing.engine.compute.serving.replicas import Layout
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.serving import Point


def explain_serving(plan: InferencePlan, key: str, c: Conventions, trace: Trace) -> None:
    plan.explain_memory(key, c, trace)
    if isinstance(plan, ServingPlan) and plan.layout:
        _explain_replicas(plan, plan.layout, key, c, trace)
    else:
        plan.explain_gpus(key, c, trace)


def _explain_replicas(plan: ServingPlan, layout: Layout, key: str, c: Conventions, trace: Trace) -> None:
    task, replica = plan.task, layout.replica
    trace.step(
        key + "gpus_per_replica",
        f"{task.label}: GPUs a replica",
        "Of the widths that hold the model and its longest request, the one that needs the fewest GPUs "
        "in all",
        {
            "Planning memory": say(task.planning_gb(c), "GB"),
            "Real weights": say(replica.weights_gb, "GB"),
            "KV cache a request": say(replica.kv_gb_per_request, "GB"),
            f"Memory of one {plan.gpu.name}": say(plan.gpu.memory_gb, "GB"),
            "Pipeline stages": layout.width // layout.tensor_parallel,
        },
        layout.width,
    )
    if task.requests_per_s:
        rule = "Requests a second / what one replica answers inside the limits, rounded up"
        load = {
            "Requests a second": say(task.requests_per_s),
            "One replica answers": say(layout.requests_per_s(layout.max_batch)),
        }
    else:
        rule = "Requests at once / what one replica carries, rounded up"
        load = {
            "Requests at once": say(task.concurrent_requests),
            "One replica carries": say(layout.max_batch),
        }
    bound = "memory" if layout.max_batch == layout.memory_batch else "the latency limits"
    inputs = load | {"Bound by": bound, "Requests its memory holds": say(layout.memory_batch)}
    trace.step(key + "replicas", f"{task.label}: replicas", rule, inputs, plan.replicas)
    plan.explain_gpus(key, c, trace)
    if plan.point:
        _explain_speed(plan, layout, plan.point, key, trace)


def _explain_speed(plan: ServingPlan, layout: Layout, point: Point, key: str, trace: Trace) -> None:
    task = plan.task
    if not plan.best:
        rule = "Replicas x the requests that one carries inside the limits, with the margin"
        carried = {"Replicas": plan.replicas, "One carries": plan.batch_room}
        trace.step(
            key + "capacity_requests",
            f"{task.label}: room",
            rule,
            carried,
            plan.batch_room * plan.replicas,
            "requests at once",
        )
    per_s = plan.output_tokens_per_s / task.output_tokens
    trace.step(
        key + "output_tokens_per_s",
        f"{task.label}: output",
        "Requests finished a second x the tokens in an answer",
        {"Requests a second": rough(per_s), "Tokens an answer": task.output_tokens},
        f"about {rough(plan.output_tokens_per_s)}",
        "tokens a second",
    )
    common = {
        "Requests in one replica": say(plan.batch),
        "Share of the card's time": f"{100 * (1 - plan.neighbours_load):.0f}%",
        "Safety margin when sizing": f"{number(layout.margin)} times",
    }
    between = (
        "Requests in the replica / your measured throughput"
        if layout.measured_tokens_per_s
        else "One decode step (weights and KV cache read, arithmetic, links) plus other requests' prompts"
    )
    for name, title, rule, value in (
        (
            "ttft_ms",
            "first token",
            "A fixed floor, this prompt, and the prompts ahead of it",
            point.ttft_ms,
        ),
        ("itl_ms", "between tokens", between, point.itl_ms),
    ):
        trace.step(
            key + name,
            f"{task.label}: {title}",
            rule,
            common,
            f"about {rough(value / (1 - plan.neighbours_load))}",
            "ms",
        )
