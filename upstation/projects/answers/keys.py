"""How answers are keyed: `site.rack_kw`, or `workloads.<id>.precision`."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

Value = str | int | float | bool
Answers = Mapping[str, Any]
Changes = dict[str, Any]

# What `workloads.<id>.model` holds in place of a slug. No slug can begin with a tilde.
BY_SIZE = "~size"
BY_CONFIG = "~config"
BY_HOURS = "~hours"  # a job that is no language model's
FILE_FIELDS = ("config", "quant_config", "total_size")
MODEL_FIELDS = ("model", "params_b", "active_params_b", *FILE_FIELDS)

_WORKLOAD_KEY = re.compile(r"workloads\.([0-9a-z-]{1,24})\.([a-z0-9_]+)")


def workload_key(workload_id: str, name: str) -> str:
    return f"workloads.{workload_id}.{name}"


def split_key(key: str) -> tuple[str | None, str]:
    """The workload's id, if the key has one, and the rest."""
    match = _WORKLOAD_KEY.fullmatch(key)
    return (match[1], match[2]) if match else (None, key)


def all_workloads(answers: Answers) -> dict[str, dict[str, Any]]:
    """Each workload's own answers, by id, in the order they were added. One with no kind was removed."""
    found: dict[str, dict[str, Any]] = {}
    for key, value in answers.items():
        workload_id, name = split_key(key)
        if workload_id:
            found.setdefault(workload_id, {})[name] = value
    return {name: found[name] for name in sorted(found) if "kind" in found[name]}


def workloads_of(answers: Answers) -> dict[str, dict[str, Any]]:
    """Those in the design. One that was unticked keeps its answers, and is left out."""
    return {name: work for name, work in all_workloads(answers).items() if not work.get("left_out")}


def new_workload_id(answers: Answers) -> str:
    """Sorts last, since PostgreSQL keeps no order of keys, and differs from one made at the same moment."""
    places = [int(name[:4]) for name in all_workloads(answers) if name[:4].isdigit()]
    return f"{max(places, default=0) + 1:04d}{secrets.token_hex(2)}"


def add_workload(workload_id: str, said: Answers) -> Changes:
    return {workload_key(workload_id, name): value for name, value in said.items()}


def remove_workload(answers: Answers, workload_id: str) -> Changes:
    return {key: None for key in answers if split_key(key)[0] == workload_id}


def merged(answers: Answers, changes: Answers) -> dict[str, Any]:
    """None takes an answer back."""
    return {key: value for key, value in {**answers, **changes}.items() if value is not None}


def differences(before: Answers, after: Answers) -> Changes:
    """The changes that turn one set of answers into another."""
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}
