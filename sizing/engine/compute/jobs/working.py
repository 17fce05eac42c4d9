"""The working behind a job's speed, days and GPU count."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.design.trace import Trace
from sizing.engine.prediction.training import OFFLOAD_SLOWDOWN


def explain_job(plan: JobPlan, key: str, c: Conventions, trace: Trace) -> None:
    task = plan.task
    plan.explain_memory(key, c, trace)
    _explain_speed(plan, key, trace)
    inputs: dict[str, object] = {
        "Tokens a second a GPU": rough(plan.tokens_per_s_per_gpu),
        "Whole-run factor": plan.allowance.factor,
    }
    if task.tokens_b:
        rule = "Tokens / (speed x GPUs), stretched by what whole runs lose to restarts and checkpoints"
        explain_time(plan, key, trace, rule, {"Tokens": say(task.tokens_b, "billion"), **inputs})
        rule, inputs = "Days x 24 x the GPUs in one run", {"GPUs in one run": plan.together}
        trace.step(
            key + "gpu_hours", f"{task.label}: GPU-hours", rule, inputs, f"about {rough(plan.gpu_hours)}"
        )
    else:
        trace.step(
            key + "days_per_billion_tokens",
            f"{task.label}: a billion tokens",
            "A billion / (speed x GPUs) x the whole-run factor",
            inputs | {"GPUs in one run": plan.together},
            f"about {plan.billion_takes}",
        )
    plan.explain_gpus(key, c, trace)


def _explain_speed(plan: JobPlan, key: str, trace: Trace) -> None:
    task = plan.task
    rule = "The share of the GPU's peak that measured runs reach / the operations for one token"
    inputs: dict[str, object] = {
        "Dense BF16 peak": say(plan.gpu.bf16_tflops, "TFLOPS"),
        "Active parameters": say(task.model.active_params_b, "billion"),
        "Sequence": say(task.sequence_tokens, "tokens"),
        "Software": task.software,
    }
    if task.objective == "preference":
        rule += ", with a further pass to score it"
    if task.offload:
        inputs["Slower for offloading"] = say(OFFLOAD_SLOWDOWN, "times")
    if step := plan.job.step:
        rule = "The tokens of one step / its seconds / GPUs"
        inputs = {
            "Tokens a step": step.tokens,
            "Generating": say(rough(step.generating_gpu_s / plan.together), "s"),
            "Waiting for the longest response": say(rough(step.tail_s), "s"),
            "Scoring and training": say(rough(step.updating_gpu_s / plan.together), "s"),
            "Handing over the new weights": say(rough(step.refit_s), "s"),
            "GPUs in one run": plan.together,
        }
    if task.measured(plan.gpu.sku):
        rule, inputs = "As you measured it", {}
    result = f"about {rough(plan.tokens_per_s_per_gpu)}"
    trace.step(
        key + "tokens_per_s_per_gpu", f"{task.label}: speed", rule, inputs, result, "tokens a second a GPU"
    )


def explain_time(plan: TimedPlan, key: str, trace: Trace, rule: str, inputs: dict[str, object]) -> None:
    task, margin = plan.task, plan.allowance.margin
    inputs = inputs | {"GPUs in one run": plan.together}
    if extra := plan.extra_loss:
        inputs["Added by your checkpoint settings"] = f"{number(round(100 * extra, 1))}%"
    trace.step(key + "days", f"{task.label}: days", rule, inputs, f"about {rough(plan.days)}", "days")
    inputs = {"Days a run": rough(plan.days), "Margin": margin, "Runs": task.runs}
    if plan.replicas > 1:
        inputs["Runs side by side"] = plan.replicas
    if plan.start_day:
        inputs["The jobs ahead of it end on day"] = plan.start_day
    rule = "The jobs ahead of it + its runs in turn x the days of one x the margin"
    trace.step(key + "done_by_day", f"{task.label}: promised by day", rule, inputs, plan.done_by_day)
