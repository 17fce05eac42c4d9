"""The questions about one workload."""

from collections.abc import Callable

from sizing.engine.compute.other import USUAL_MEMORY_GB
from sizing.engine.compute.serving.presets import PRESET_NAMES
from sizing.engine.values import Precision
from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers import load
from upstation.projects.answers.jobs import JOB, JOBS, TOKENS, in_hours, is_job
from upstation.projects.answers.keys import BY_CONFIG, BY_HOURS, BY_SIZE
from upstation.projects.answers.models import model_of
from upstation.projects.answers.question import Choices, Question, Setting, convention

KINDS = {
    "inference": "Inference",
    "fine_tuning": "Fine-tuning",
    "training": "Training",
    "hpc": "HPC and simulation",
    "other": "Other GPU work",
}
PRECISIONS: dict[Precision, str] = {
    "bf16": "BF16",
    "fp8": "FP8",
    "fp4": "FP4",
    "int4": "INT4 (AWQ, GPTQ)",
    "int8": "INT8",
    "fp16": "FP16",
    "fp32": "FP32",
}
REQUESTS = counting("requests", "100", "documents")
GPUS = counting("GPUs", "64", "cards")


def _kinds(*kinds: str) -> Callable[[Setting], bool]:
    return lambda setting: setting.work.get("kind") in kinds


_takes_model = _kinds("inference", *JOBS)
_serves = _kinds("inference")


def _has_model(setting: Setting) -> bool:
    return _takes_model(setting) and not in_hours(setting)


def _given_as(form: str) -> Callable[[Setting], bool]:
    return lambda setting: _has_model(setting) and setting.work.get("model") == form


def _model_choices(setting: Setting) -> Choices:
    chosen = setting.work.get("model")
    models = sorted(setting.catalog.ai_models, key=lambda model: (model.name.lower(), model.params_b))
    listed = {model.slug: model.name for model in models if not model.retired or model.slug == chosen}
    others = {BY_SIZE: "Another model, by its size", BY_CONFIG: "Another model, from its config.json"}
    return (
        listed | others | ({BY_HOURS: "No language model: vision, video, other"} if is_job(setting) else {})
    )


def _gpu_choices(setting: Setting) -> Choices:
    return {sku: gpu.name for sku, gpu in setting.catalog.gpus.items() if gpu.for_sale or in_hours(setting)}


def _usual_precision(setting: Setting) -> str:
    model = model_of(setting.work, setting.catalog)
    return model.native_precision if model and _serves(setting) else "bf16"


MODEL = (
    Question("kind", "Kind of work", choices=KINDS, reshapes=True, required=True),
    Question("model", "Model", choices=_model_choices, when=_takes_model, reshapes=True, required=True),
    Question(
        "params_b",
        "Parameters",
        "Such as 70B. For a mixture of experts, count them all.",
        units.BILLIONS,
        when=_given_as(BY_SIZE),
        required=True,
    ),
    Question(
        "active_params_b",
        "Active parameters",
        "Only for a mixture of experts: those that one token uses.",
        units.BILLIONS,
        otherwise="all of them",
        when=_given_as(BY_SIZE),
    ),
    Question(
        "config",
        "The model’s config.json",
        "It is among the model’s files on Hugging Face.",
        when=_given_as(BY_CONFIG),
        required=True,
    ),
    Question(
        "quant_config",
        "Its hf_quant_config.json",
        "Some FP4 and FP8 models say only there that they are quantised.",
        when=_given_as(BY_CONFIG),
    ),
    Question(
        "total_size",
        "Size of its weights",
        "The “total_size” in model.safetensors.index.json.",
        counting("bytes", "16,060,522,496"),
        otherwise="as its config describes them",
        when=_given_as(BY_CONFIG),
    ),
    Question(
        "precision",
        "Precision",
        "Fewer bits need less memory, at some cost in quality.",
        choices=PRECISIONS,
        default=_usual_precision,
        when=_has_model,
    ),
)

SERVING = (
    Question(
        "preset", "Kind of use", choices=PRESET_NAMES, default=load.usual_preset, when=_serves, reshapes=True
    ),
    Question(
        "load",
        "Size it for",
        "The figures for the other are kept, and not used.",
        choices={"live": "People or programs that wait", "batch": "A batch"},
        otherwise="Whichever is given",
        when=_serves,
        reshapes=True,
        in_request=False,
    ),
    Question(
        "concurrent_requests",
        "Requests at once, at the peak",
        "Those being answered at the same instant.",
        counting("requests", "100", "users"),
        default=load.usual_requests,
        when=_serves,
        unused=load.beside_a_batch,
    ),
    Question(
        "users",
        "People with access",
        "Used when the requests at once are not known.",
        counting("people", "2,000", "staff", "users", "employees"),
        when=_serves,
        unused=load.beside_a_stated_load,
    ),
    Question(
        "requests_per_user_hour",
        "A person’s requests in the peak hour",
        "On average, over everyone with access. Ours is a planning figure.",
        counting("an hour", "2", "requests", "/h"),
        default=load.usual_figure("requests_per_user_hour"),
        when=_serves,
        unused=load.without_people,
    ),
    Question(
        "requests_per_s",
        "Requests a second, at the peak",
        "In place of the requests at once.",
        counting("a second", "20", "/s", "rps", "req/s"),
        when=_serves,
        unused=load.beside_a_batch,
    ),
    Question(
        "batch_requests",
        "Requests in a batch",
        "Such as 200k documents.",
        REQUESTS,
        when=_serves,
        unused=load.beside_a_live_load,
    ),
    Question(
        "batch_hours",
        "Time allowed for a batch",
        unit=units.HOURS,
        default=convention("batch_deadline_hours"),
        when=_serves,
        unused=load.without_a_batch,
    ),
    Question(
        "input_tokens",
        "Prompt length",
        "On average. A page is about 650 tokens.",
        TOKENS,
        default=load.usual_figure("input_tokens"),
        when=_serves,
    ),
    Question(
        "output_tokens",
        "Answer length",
        "On average.",
        TOKENS,
        default=load.usual_figure("output_tokens"),
        when=_serves,
    ),
    Question(
        "max_ttft_ms",
        "Wait for the first token",
        "The most before an answer starts.",
        units.MILLISECONDS,
        default=load.usual_figure("max_ttft_ms"),
        otherwise="no limit",
        when=_serves,
    ),
    Question(
        "max_itl_ms",
        "Time between tokens",
        "50 ms is faster than people read.",
        units.MILLISECONDS,
        default=load.usual_figure("max_itl_ms"),
        otherwise="no limit",
        when=_serves,
    ),
    Question(
        "utilization",
        "Average load",
        "As a share of the peak, around the clock.",
        units.PERCENT,
        default=convention("utilization"),
        when=_serves,
    ),
    Question(
        "max_context_tokens",
        "Longest request",
        "Prompt and answer together.",
        TOKENS,
        otherwise="the average length",
        when=_serves,
    ),
    Question(
        "kv_precision",
        "KV cache precision",
        "The cache holds each running conversation. FP8 halves it.",
        choices=PRECISIONS,
        default="bf16",
        when=_serves,
    ),
    Question(
        "cached_share",
        "Prompt found in the cache",
        "The hit rate of your prefix cache, if you have measured it.",
        units.PERCENT,
        default=load.usual_figure("cached_share"),
        otherwise="none",
        when=_serves,
    ),
    Question(
        "cache_pause_s",
        "Time before a prompt is reused",
        "The hit rate is then only reached where memory keeps prompts this long.",
        units.SECONDS,
        otherwise="as for the kind of use",
        when=_serves,
    ),
    Question(
        "latency_at",
        "The two speed limits hold for",
        choices={"mean": "The average request", "p90": "9 requests in 10", "p99": "99 requests in 100"},
        default="mean",
        when=_serves,
    ),
    Question(
        "speculative",
        "Speculative decoding",
        "It drafts a few tokens ahead, and needs draft layers or a draft model.",
        default=False,
        when=_serves,
    ),
)

NO_MODEL = (
    Question("gpus", "GPUs it needs", unit=GPUS, when=_kinds("hpc")),
    Question("coupled", "Do the GPUs work as one?", "As in one MPI job.", default=True, when=_kinds("hpc")),
    Question("fp64", "Does it need double precision (FP64)?", default=False, when=_kinds("hpc")),
    Question(
        "memory_gb",
        "GPU memory for one copy",
        unit=units.GIGABYTES,
        default=USUAL_MEMORY_GB,
        when=_kinds("other"),
    ),
    Question(
        "demand",
        "Demand at the peak",
        "In any unit: streams, desktops, images a minute.",
        units.ANYTHING,
        when=_kinds("other"),
    ),
    Question(
        "rate_per_gpu",
        "What one GPU delivers",
        "In the same unit.",
        units.ANYTHING,
        otherwise="one copy is sized",
        when=_kinds("other"),
    ),
)

ANY_WORK = (
    Question(
        "share",
        "Share of the GPUs",
        "Optional, such as 40%. It sizes a job that has no deadline.",
        units.PERCENT,
    ),
    Question(
        "software",
        "Software",
        "Tuning for your model takes an expert, and gives more speed.",
        choices={"default": "Stock settings", "tuned": "Tuned"},
        default="default",
        when=_has_model,
    ),
    Question(
        "measured_tokens_per_s_per_gpu",
        "Throughput you have measured",
        "For one GPU: tokens written, embedded or trained on.",
        counting("tokens/s", "2,500", "tok/s", "tokens a second"),
        otherwise="our prediction",
        when=_has_model,
    ),
    Question(
        "measured_on",
        "The GPU it was measured on",
        "A throughput counts on that GPU alone. GPU-hours are carried to others by their peak speed.",
        choices=_gpu_choices,
        when=_takes_model,
    ),
    Question("name", "Name in documents", "Such as “Support assistant”."),
    # The summary of the log that was last used, as JSON.
    Question("traffic", "Request log", when=lambda _: False, in_request=False),
    # Set by unticking it on the wizard's second page. It is never asked as a field.
    Question("left_out", "Left out of the design", when=lambda _: False, in_request=False),
)

WORK_QUESTIONS = {question.name: question for question in (*MODEL, *SERVING, *JOB, *NO_MODEL, *ANY_WORK)}
