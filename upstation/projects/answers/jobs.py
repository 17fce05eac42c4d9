"""The questions about a training or fine-tuning job."""

from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers.keys import BY_HOURS
from upstation.projects.answers.question import Question, Setting, convention

JOBS = ("training", "fine_tuning")
TOKENS = counting("tokens", "8k")


def is_job(setting: Setting) -> bool:
    return setting.work.get("kind") in JOBS


def in_hours(setting: Setting) -> bool:
    return is_job(setting) and setting.work.get("model") == BY_HOURS


def _on_a_model(setting: Setting) -> bool:
    return is_job(setting) and not in_hours(setting)


def _reinforces(setting: Setting) -> bool:
    return _on_a_model(setting) and setting.work.get("objective") == "reinforcement"


def _usual_method(setting: Setting) -> str:
    return "lora" if setting.work.get("kind") == "fine_tuning" else "full"


def _beside_steps(setting: Setting) -> str:
    return "the steps are given" if _reinforces(setting) and "steps" in setting.work else ""


def _lacks_amount(setting: Setting) -> str:
    """A deadline alone is a fault, except from someone who has said that they aren't sure."""
    has_amount = "tokens_b" in setting.work or _beside_steps(setting) or in_hours(setting)
    is_open = setting.answers.get("unsure.split") and not has_amount
    return "the tokens to train on are not known" if is_open else ""


def _beside_an_adapter(setting: Setting) -> str:
    is_full = setting.work.get("method", _usual_method(setting)) == "full"
    return "" if is_full else "an adapter’s optimizer is too small to be worth moving"


JOB = (
    Question(
        "objective",
        "What it learns from",
        "Examples to copy, better and worse answers, or scores for its own tries, which is far slower.",
        choices={
            "supervised": "Examples",
            "preference": "Preferences (DPO)",
            "reinforcement": "Reinforcement (GRPO)",
        },
        default="supervised",
        when=_on_a_model,
        reshapes=True,
    ),
    Question(
        "gpu_hours",
        "GPU-hours for one run",
        "GPUs × hours, from a run of yours or a published one.",
        counting("GPU-hours", "5,000", "hours", "gpu hours"),
        when=in_hours,
        required=True,
    ),
    Question(
        "tokens_b",
        "Tokens to train on",
        "In one run, such as 500M or 2T, counting every pass.",
        units.BILLIONS,
        when=_on_a_model,
        unused=_beside_steps,
    ),
    Question(
        "steps",
        "Steps in one run",
        "In place of the tokens. In each, it answers a batch of problems and learns from the scores.",
        counting("steps", "500"),
        when=_reinforces,
    ),
    Question(
        "response_tokens",
        "Length of one try",
        "On average, with its reasoning.",
        TOKENS,
        default=convention("rollout_response_tokens"),
        when=_reinforces,
    ),
    Question(
        "prompt_tokens",
        "Length of one problem",
        "On average.",
        TOKENS,
        default=convention("rollout_prompt_tokens"),
        when=_reinforces,
    ),
    Question(
        "sequences_per_step",
        "Tries in one step",
        "The problems, times the tries at each.",
        counting("tries", "2,048", "responses", "sequences"),
        default=convention("rollouts_per_step"),
        when=_reinforces,
    ),
    Question(
        "days",
        "Deadline",
        "Such as 30 days or 6 weeks. It is met with a margin.",
        units.DAYS,
        when=is_job,
        unused=_lacks_amount,
    ),
    Question(
        "runs",
        "Runs by the deadline",
        "Count the experiments too.",
        counting("runs", "4", "times"),
        default=1,
        when=is_job,
        unused=_lacks_amount,
    ),
    Question(
        "runs_per_month",
        "How often will it run?",
        "Over the years. It decides whether to own or rent: 0.25 is three a year.",
        counting("a month", "2", "runs", "runs a month", "times a month", "/month", "per month"),
        when=is_job,
        unused=_lacks_amount,
    ),
    Question(
        "at_once",
        "Must it start at once?",
        "Otherwise it may wait for another job’s GPUs, and still meet its deadline.",
        when=is_job,
    ),
    Question(
        "method",
        "Method",
        "Adapters need a fraction of the memory.",
        choices={"full": "Every weight", "lora": "LoRA adapter", "qlora": "QLoRA adapter, on 4-bit weights"},
        default=_usual_method,
        when=_on_a_model,
    ),
    Question(
        "offload",
        "Keep the optimizer in host RAM?",
        "It then fits fewer GPUs, each at under half the speed.",
        when=_on_a_model,
        unused=_beside_an_adapter,
    ),
    Question(
        "sequence_tokens",
        "Sequence length",
        unit=TOKENS,
        default=lambda setting: None if _reinforces(setting) else setting.catalog.sizing.sequence_tokens,
        otherwise="a problem, and twice the average try",
        when=_on_a_model,
    ),
    Question(
        "sequences_per_gpu",
        "Sequences a GPU",
        "In one step.",
        counting("sequences", "2"),
        default=1,
        when=_on_a_model,
    ),
)
