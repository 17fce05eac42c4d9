"""Changing some of a request's fields."""

from typing import Any

from sizing.engine.request.requirement import Requirement
from sizing.engine.values import Frozen, parse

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
    request = _opened(requirement)
    for path, value in patch.items():
        *groups, name = path.split(".")
        fields = request
        for group in groups:
            key = int(group) if group.isdigit() else group
            fields[key] = _opened(fields[key] if group.isdigit() else fields.get(key, {}))
            fields = fields[key]
        if value is None:
            fields.pop(name, None)
        else:
            fields[name] = value
    return parse(Requirement, request)


def _opened(group: Any) -> Any:
    """What was said in a group, ready to be changed. The groups inside it are not read or checked again."""
    if isinstance(group, Frozen):
        return {name: getattr(group, name) for name in group.model_fields_set}
    return list(group) if isinstance(group, tuple) else group
