"""From answers to a requirement and its design, and back."""

import re
from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.request.patch import Patch
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import FieldError, RequestError, parse
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import (
    BY_HOURS,
    BY_SIZE,
    MODEL_FIELDS,
    Answers,
    add_workload,
    split_key,
    workload_key,
    workloads_of,
)
from upstation.projects.answers.models import model_choice, stored_files
from upstation.projects.answers.options import BY_BUILD
from upstation.projects.answers.overrides import LISTS, ROW_KEY, filled_rows, listed, row_answers

# The request's own messages name its fields, which a customer has never seen.
_PLAIN_MESSAGES = {
    "Give a workload": "Add a model or other work, or give a number of GPUs or a budget.",
    "Give gpus or nodes": "Give the number of GPUs or of nodes, not both.",
    "Give extra_gpus or": "Give the GPUs to be added or the growth in load, not both.",
    "A growing platform": "Say how many GPUs will be added, or how much the load will grow.",
    "Give the load once": "Give the load in one way only: requests at once, requests a second, or a batch.",
}


def _key_of(field: str, answers: Answers) -> str:
    if match := ROW_KEY.fullmatch(field):
        return f"{match[1]}.{filled_rows(answers, match[1])[int(match[2])]}.{match[3]}"
    if match := re.fullmatch(r"workloads\.(\d+)\.(?:model\.)?(\w+).*", field):
        return workload_key(list(workloads_of(answers))[int(match[1])], match[2])
    return "" if field.startswith("workloads") else field


def as_answers(patch: Patch, answers: Answers) -> dict[str, Any]:
    """A change to the request, as a change to the answers, which know workloads by id and not by place."""
    return {_key_of(field, answers): value for field, value in patch.items()}


def _plainly(error: FieldError) -> str:
    message = error["message"]
    plain = [words for start, words in _PLAIN_MESSAGES.items() if message.startswith(start)]
    return plain[0] if plain else message if message.endswith((".", "?")) else f"{message}."


def about_answers(error: RequestError, answers: Answers) -> RequestError:
    """The same complaints, about answers in place of the request's fields."""
    return RequestError(
        [{"field": _key_of(e["field"], answers), "message": _plainly(e)} for e in error.errors]
    )


def _with_model(work: Answers) -> dict[str, Any]:
    rest = {name: value for name, value in work.items() if name not in MODEL_FIELDS}
    return {**rest, "model": model_choice(work)} if work.get("model", BY_HOURS) != BY_HOURS else rest


def request_from(answers: Answers, catalog: Catalog) -> dict[str, Any]:
    """The request as the API takes it, from the answers that apply. Raises `RequestError`."""
    questions = Questionnaire(answers, catalog)
    request: dict[str, Any] = {}
    workloads: dict[str, dict[str, Any]] = {name: {} for name in questions.workloads}
    rows: dict[str, dict[str, dict[str, Any]]] = {}
    missing: list[FieldError] = []
    for asked in questions:
        workload_id, name = split_key(asked.key)
        group, _, leaf = name.rpartition(".")
        if asked.value is None:
            if asked.question.required:
                missing.append({"field": asked.key, "message": "This is needed."})
        elif asked.unused or not asked.question.in_request:
            continue
        elif workload_id:
            workloads[workload_id][name] = asked.value
        elif row := ROW_KEY.fullmatch(name):
            rows.setdefault(row[1], {}).setdefault(row[2], {})[leaf] = asked.value
        elif "." in group:
            group, _, field = group.partition(".")
            request.setdefault(group, {}).setdefault(field, []).extend([leaf] if asked.value else [])
        else:
            (request.setdefault(group, {}) if group else request)[leaf] = asked.value
    if missing:
        raise RequestError(missing)
    # The site chooses the build that a project opens on, while a request's own default is always standard.
    if (build := questions["options.build"]).applies and build.default != build.schema["default"]:
        request.setdefault("options", {}).setdefault("build", build.default)
    request |= {name: listed(each) for name, each in rows.items()}
    return {"workloads": [_with_model(work) for work in workloads.values()], **request}


def requirement_from(answers: Answers, catalog: Catalog) -> Requirement:
    """Raises `RequestError`, whose fields are answer keys, or "" where no one answer is at fault."""
    request = request_from(answers, catalog)
    try:
        return parse(Requirement, request)
    except RequestError as error:
        raise about_answers(error, answers) from None


def _flat_work(work: dict[str, Any], field: str) -> dict[str, Any]:
    model = work.get("model")
    if "gpu_hours" in work:
        return {**work, "model": BY_HOURS}
    if not isinstance(model, dict):
        return work
    if "config" not in model:
        return {**work, **model, "model": BY_SIZE}
    try:
        return work | stored_files(**model)
    except ConfigError as error:
        raise RequestError.at(f"{field}.{error.file}", str(error)) from None


def answers_from(request: object) -> dict[str, Any]:
    """The answers that give this request. Raises `RequestError` if it is not valid."""
    requirement = parse(Requirement, request)
    said = requirement.model_dump(mode="json", exclude_defaults=True, exclude={"workloads"})
    answers: dict[str, Any] = {}
    for name in LISTS:
        answers |= row_answers(name, said.pop(name, []))
    for name, value in said.items():
        answers |= (
            {f"{name}.{leaf}": v for leaf, v in value.items()} if isinstance(value, dict) else {name: value}
        )
    # For these, even the request's own default differs from saying nothing.
    stated = {
        f"options.{name}": value for name, value in requirement.options.model_dump(exclude_unset=True).items()
    }
    answers |= {key: stated[key] for key in ("options.build", *BY_BUILD) if key in stated}
    if requirement.growth.extra_gpus or requirement.growth.load_factor:
        answers["growth.outlook"] = "platform"
    for index, work in enumerate(requirement.workloads):
        own = {**work.model_dump(mode="json", exclude_defaults=True), "kind": work.kind}
        answers |= add_workload(f"{index + 1:04d}", _flat_work(own, f"workloads.{index}.model"))
    return answers
