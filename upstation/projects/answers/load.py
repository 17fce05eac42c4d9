"""A served model's load: which of its answers count, and the defaults that lie beneath them."""

from collections.abc import Callable

from sizing.engine.common.exact import round_up
from sizing.engine.compute.serving.task import resolve_serving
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


def without_a_batch(setting: Setting) -> str:
    """A deadline alone is a fault, except from someone who has said that they aren't sure."""
    is_open = setting.answers.get("unsure.load") and "batch_requests" not in setting.work
    return beside_a_live_load(setting) or ("the size of the batch is not known" if is_open else "")


def usual_preset(setting: Setting) -> str:
    return "batch" if stated_load(setting.work) == "batch_requests" else "chat"


def usual_requests(setting: Setting) -> int | None:
    c, others = setting.catalog.sizing, {**setting.work}
    others.pop("concurrent_requests", None)
    if stated_load(others) == "users":
        return round_up(others["users"] * c.active_user_fraction)
    return None if stated_load(others) else c.concurrent_requests


def usual_figure(name: str) -> Callable[[Setting], object]:
    """The preset's figure as the engine would take it, which cuts the lengths to a short context."""

    def default(setting: Setting) -> object:
        work = setting.work
        lengths = {each: work.get(each) for each in ("output_tokens", "max_context_tokens") if each != name}
        said = {"model": model_choice(work), "preset": work.get("preset") or usual_preset(setting), **lengths}
        try:
            task = resolve_serving(parse(Inference, said), setting.catalog, Trace(explains=False))
        except RequestError:
            return None
        return getattr(task, name) or None

    return default
