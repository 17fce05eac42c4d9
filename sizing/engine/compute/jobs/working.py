"""The working behind a job's speed, days and GPU count."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import rough, say
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.design.trace import Trace


def explain_job(plan: JobPlan, key: str, c: Conventions, trace: Trace) -> None:
    plan.explain_memory(key, c, trace)
    _explain_speed(plan, key, trace)
    _explain_time(plan, key, trace)
    plan.explain_gpus(key, c, trace)


def _explain_speed(plan: JobPlan, key: str, trace: Trace) -> None:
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


def _explain_time(plan: JobPlan, key: str, trace: Trace) -> None:
    task = plan.task
    inputs = {
        "Tokens a second a GPU": rough(plan.tokens_per_s_per_gpu),
        "GPUs in one run": plan.together,
        "Whole-run factor": plan.job.whole_run_factor,
    }
    if not task.tokens_b:
        rule = "A billion / (speed x GPUs) x the whole-run factor"
        hours = f"about {rough(plan.gpu_hours_per_billion / plan.together)}"
        trace.step(
            key + "days_per_billion_tokens", f"{task.label}: a billion tokens", rule, inputs, hours, "hours"
        )
        return
    gpu_hours = task.tokens_b * plan.gpu_hours_per_billion
    trace.step(
        key + "days",
        f"{task.label}: days",
        "Tokens / (speed x GPUs), stretched by what whole runs lose to restarts and checkpoints",
        {"Tokens": say(task.tokens_b, "billion"), **inputs},
        f"about {rough(gpu_hours / plan.together / 24)}",
        "days",
    )
    rule, inputs = "Days x 24 x the GPUs in one run", {"GPUs in one run": plan.together}
    trace.step(key + "gpu_hours", f"{task.label}: GPU-hours", rule, inputs, f"about {rough(gpu_hours)}")
