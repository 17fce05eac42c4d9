"""Changing some of a request's fields."""

from typing import Any

from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import ModelConfig
from sizing.engine.values import parse

Patch = dict[str, str | bool | int | float | None]
"""Request fields to set, by dotted path, such as `workloads.0.precision`. None takes the answer away."""

# A cloud price that was typed in is for the GPU that it was typed for.
CLOUD_PRICES_CLEARED: Patch = {
    f"ownership.{pool}cloud_{terms}_usd_h": None
    for pool in ("", "second_")
    for terms in ("on_demand", "long_term")
}


def patched(requirement: Requirement, patch: Patch) -> Requirement:
    """Raises `RequestError` if the result is no valid request.

    >>> patched(Requirement(gpus=8), {"gpus": None, "nodes": 2, "site.rack_kw": 20}).site.rack_kw
    20.0
    """
    request = requirement.model_dump(exclude_unset=True)
    for dumped, work in zip(request.get("workloads", ()), requirement.workloads, strict=True):
        if isinstance(model := getattr(work, "model", None), ModelConfig):
            dumped["model"] = model  # a copy would read its files again
    for path, value in patch.items():
        *groups, name = path.split(".")
        fields: Any = request
        for group in groups:
            fields = fields[int(group)] if group.isdigit() else fields.setdefault(group, {})
        if value is None:
            fields.pop(name, None)
        else:
            fields[name] = value
    return parse(Requirement, request)
