"""A change to the request, such as a page can offer as a button."""

from typing import Literal

Patch = dict[str, str | bool | int | float | None]
"""Request fields to set, by dotted path, such as `workloads.0.precision`. None takes the answer away."""

LighterCode = Literal["lower_precision", "fp8_cache", "looser_latency", "tuned_software", "longer_deadline"]
