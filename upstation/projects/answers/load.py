"""A served model's load: which of its answers count, and the defaults that lie beneath them."""

from collections.abc import Callable

from sizing.engine.compute.serving.task import ServingTask, resolve_serving
from sizing.engine.design.trace import Trace
from sizing.engine.request.workloads import Inference
from sizing.engine.values import RequestError, parse
from upstation.projects.answers.keys import Answers
from upstation.projects.answers.models import model_choice
from upstation.projects.answers.question import Setting

LIVE = ("concurrent_requests", "users", "requests_per_s")
BATCH = ("batch_requests", "batch_hours")
# What a preset has a default for.
FIGURES = ("input_tokens", "output_tokens", "max_ttft_ms", "max_itl_ms")
# The answers on which those defaults depend.
_SHAPE_DEFAULTS = ("input_tokens", "output_tokens", "max_context_tokens", "requests_per_user_hour")


def stated_load(work: Answers) -> str:
    """The name of the answer that sets the load, if one does. A head count gives way to any other."""
    live, batch = ("concurrent_requests", "requests_per_s"), ("batch_requests",)
    order = {"live": (*live, "users"), "batch": batch}.get(work.get("load", ""), (*batch, *live, "users"))
    return next((name for name in order if name in work), "")


def beside_a_batch(setting: Setting) -> str:
    return "the work is sized as a batch" if setting.work.get("load") == "batch" else ""


def beside_a_live_load(setting: Setting) -> str:
    return "the work is not sized as a batch" if setting.work.get("load") == "live" else ""


def beside_a_stated_load(setting: Setting) -> str:
    overridden = stated_load(setting.work) != "users"
    return beside_a_batch(setting) or ("the load itself is given" if overridden else "")


def without_people(setting: Setting) -> str:
    return beside_a_stated_load(setting) if "users" in setting.work else "no head count is given"


def without_a_batch(setting: Setting) -> str:
    """A deadline alone is a fault, except from someone who has said that they aren't sure."""
    is_open = setting.answers.get("unsure.load") and "batch_requests" not in setting.work
    return beside_a_live_load(setting) or ("the size of the batch is not known" if is_open else "")


def usual_preset(setting: Setting) -> str:
    return "batch" if stated_load(setting.work) == "batch_requests" else "chat"


def usual_requests(setting: Setting) -> int | None:
    others = {name: value for name, value in setting.work.items() if name != "concurrent_requests"}
    return None if stated_load(others) else setting.catalog.sizing.concurrent_requests


def as_resolved(setting: Setting, without: str = "") -> ServingTask | None:
    """The head count and the lengths as the engine would complete them, with one answer left out."""
    work = setting.work
    said = {name: work.get(name) for name in _SHAPE_DEFAULTS if name != without}
    said |= {"model": model_choice(work), "users": work.get("users", 1)}
    said["preset"] = work.get("preset") or ("batch" if usual_preset(setting) == "batch" else None)
    try:
        return resolve_serving(parse(Inference, said), setting.catalog, Trace(explains=False))
    except RequestError:
        return None


def usual_figure(name: str) -> Callable[[Setting], object]:
    """The preset's figure as the engine would take it, which cuts the lengths to a short context."""

    def default(setting: Setting) -> object:
        return getattr(as_resolved(setting, without=name), name, None) or None

    return default
