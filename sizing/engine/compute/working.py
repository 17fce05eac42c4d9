"""The working behind each workload's GPU count."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute.memory import model_memory_gb
from sizing.engine.compute.plans import EncoderPlan, HpcPlan, JobPlan, OtherPlan, Plan, ServingPlan, label_of
from sizing.engine.compute.replicas import Layout
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.serving import Point
from sizing.engine.values import BYTES_PER_VALUE

_JOB_RULES = {
    "deadline": "GPU-hours / hours to the deadline, raised to 1, 2, 4, 8 or whole nodes",
    "memory": "The fewest GPUs whose memory holds the job",
    "share": "Its share / (1 - all such shares) x the GPUs of the work sized outright",
    "count": "Its part of what the other work leaves of the stated count",
    "stated": "As stated",
}


def explain_plan(plan: Plan, index: int, c: Conventions, trace: Trace) -> None:
    key, label = f"workloads.{index}.", label_of(plan)
    if isinstance(plan, ServingPlan | EncoderPlan | JobPlan):
        task = plan.task
        trace.step(
            key + "model_memory_gb",
            f"{label}: planning memory",
            f"Parameters x bytes a parameter x {number(c.memory_factor)}",
            {
                "Parameters": say(task.model.params_b, "billion"),
                f"Bytes at {say(task.precision)}": BYTES_PER_VALUE[task.precision],
            },
            model_memory_gb(task, c),
            "GB",
        )
    if isinstance(plan, ServingPlan) and plan.layout:
        _explain_serving(plan, plan.layout, key, c, trace)
    elif isinstance(plan, JobPlan):
        _explain_job(plan, key, trace)
    else:
        rule, inputs = _simple_rule(plan)
        trace.step(key + "gpus", f"{label}: GPUs", rule, inputs, plan.gpus)


def _simple_rule(plan: ServingPlan | EncoderPlan | HpcPlan | OtherPlan) -> tuple[str, dict[str, object]]:
    if isinstance(plan, HpcPlan):
        return _JOB_RULES[plan.sized_by] if plan.sized_by != "memory" else "One, since nothing sizes it", {}
    if isinstance(plan, OtherPlan):
        inputs: dict[str, object] = {"Demand": plan.task.demand, "One GPU delivers": plan.task.rate_per_gpu}
        return "Demand / what one GPU delivers, in groups that hold its memory", inputs | {
            "GPUs a group": plan.together
        }
    if isinstance(plan, EncoderPlan):
        inputs = {
            "Requests a second": plan.requests_per_s,
            "One replica, after the margin": rough(plan.requests_per_s_per_replica),
        }
        return "Requests a second / what one replica answers, rounded up", inputs
    return "Planning memory / memory a GPU", {"Memory a GPU": say(plan.gpu.memory_gb, "GB")}


def _explain_serving(plan: ServingPlan, layout: Layout, key: str, c: Conventions, trace: Trace) -> None:
    task, replica = plan.task, layout.replica
    trace.step(
        key + "gpus_per_replica",
        f"{task.label}: GPUs a replica",
        "Of the widths that hold the model and its longest request, the one that needs the fewest GPUs "
        "in all",
        {
            "Planning memory": say(model_memory_gb(task, c), "GB"),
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
    trace.step(
        key + "gpus",
        f"{task.label}: GPUs",
        "Replicas x GPUs a replica",
        {"Replicas": plan.replicas, "GPUs a replica": layout.width},
        plan.gpus,
    )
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


def _explain_pace(plan: JobPlan, key: str, trace: Trace) -> None:
    task, rate = plan.task, plan.tokens_per_s_per_gpu
    rule = "The share of the GPU's peak that measured runs reach / the operations for one token"
    inputs: dict[str, object] = {
        "Dense BF16 peak": say(plan.gpu.bf16_tflops, "TFLOPS"),
        "Active parameters": say(task.model.active_params_b, "billion"),
        "Sequence": say(task.sequence_tokens, "tokens"),
        "Software": task.software,
    }
    if task.measured(plan.gpu.sku):
        rule, inputs = "As you measured it", {}
    trace.step(
        key + "tokens_per_s_per_gpu",
        f"{task.label}: speed",
        rule,
        inputs,
        f"about {rough(rate)}",
        "tokens a second a GPU",
    )
    if not task.tokens_b:
        trace.step(
            key + "days_per_billion_tokens",
            f"{task.label}: a billion tokens",
            "A billion / (speed x GPUs) x the whole-run factor",
            {
                "Tokens a second a GPU": rough(rate),
                "GPUs in one run": plan.together,
                "Whole-run factor": plan.job.whole_run_factor,
            },
            f"about {rough(plan.gpu_hours_per_billion / plan.together)}",
            "hours",
        )


def _explain_job(plan: JobPlan, key: str, trace: Trace) -> None:
    task, job = plan.task, plan.job
    _explain_pace(plan, key, trace)
    inputs: dict[str, object] = {
        "Fewest GPUs by memory": plan.floor,
        "Memory a GPU on that many, with margin": say(
            round(job.planned_memory_gb(plan.floor, plan.sequence_shards)), "GB"
        ),
    }
    if plan.sequence_shards > 1:
        inputs["GPUs that share one sequence"] = plan.sequence_shards
    if task.tokens_b:
        gpu_hours = task.tokens_b * plan.gpu_hours_per_billion
        trace.step(
            key + "days",
            f"{task.label}: days",
            "Tokens / (speed x GPUs), stretched by what whole runs lose to restarts and checkpoints",
            {
                "Tokens": say(task.tokens_b, "billion"),
                "Tokens a second a GPU": rough(plan.tokens_per_s_per_gpu),
                "GPUs in one run": plan.together,
                "Whole-run factor": job.whole_run_factor,
            },
            f"about {rough(gpu_hours / plan.together / 24)}",
            "days",
        )
        inputs["GPU-hours"] = gpu_hours
        trace.step(
            key + "gpu_hours",
            f"{task.label}: GPU-hours",
            "Days x 24 x the GPUs in one run",
            {"GPUs in one run": plan.together},
            f"about {rough(gpu_hours)}",
        )
    if task.days:
        inputs["Hours to the deadline"] = task.days * 24
    elif task.share:
        inputs["Share"] = f"{number(task.share * 100)}%"
    trace.step(key + "gpus", f"{task.label}: GPUs", _JOB_RULES[plan.sized_by], inputs, plan.gpus)
