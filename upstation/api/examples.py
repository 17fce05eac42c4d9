"""The requests that the API page and the OpenAPI document show. A test runs every one."""

import json
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Example:
    slug: str
    title: str
    route: Literal["size", "predict", "pdf"]
    request: dict[str, object]

    @property
    def text(self) -> str:
        return json.dumps(self.request, indent=2)


_TRAINING: dict[str, object] = {
    "workloads": [{"kind": "training", "model": {"params_b": 70}}],
    "gpus": 256,
    "platform": "h200",
    "site": {"rack_kw": 40},
}
_CHAT = {"kind": "inference", "model": "llama-3.1-70b", "precision": "fp8", "concurrent_requests": 64}

EXAMPLES = (
    Example("chat", "Serve a model to 64 people at once", "size", {"workloads": [_CHAT]}),
    Example("training", "Train a 70B model on 256 H200s", "size", _TRAINING),
    Example("replica", "Speed on two H200s", "predict", {**_CHAT, "gpu": "h200", "tensor_parallel": 2}),
    Example(
        "lora",
        "Fine-tuning speed on one node",
        "predict",
        {"kind": "fine_tuning", "model": "llama-3.1-8b", "method": "lora", "gpu": "h200", "gpus": 8},
    ),
    Example("estimate", "The training cluster as a PDF", "pdf", _TRAINING),
)
