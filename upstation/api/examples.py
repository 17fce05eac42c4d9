"""The requests that the API page and the OpenAPI document show. A test runs every one."""

import json
from dataclasses import dataclass
from typing import Literal

from sizing.engine.catalog.snapshot import Catalog
from upstation.catalog.offer import offers_model


@dataclass(frozen=True)
class Example:
    slug: str
    title: str
    route: Literal["size", "predict", "pdf"]
    request: dict[str, object]

    @property
    def text(self) -> str:
        return json.dumps(self.request, indent=2)


def _gpu(catalog: Catalog) -> tuple[str, str]:
    """The H200, or if that isn't sold, the usual GPU with the most memory. Its SKU and its name."""
    best = max(
        catalog.servers.values(),
        key=lambda each: (each.gpu.sku == "h200", not each.server.only_when_pinned, each.gpu.memory_gb),
        default=None,
    )
    return (best.gpu.sku, best.gpu.name) if best else ("h200", "H200")


def _model(catalog: Catalog, slug: str, params_b: int) -> object:
    return slug if offers_model(slug, catalog) else {"params_b": params_b}


def examples(catalog: Catalog) -> list[Example]:
    """They name only what this catalog offers."""
    gpu, name = _gpu(catalog)
    training: dict[str, object] = {
        "workloads": [{"kind": "training", "model": {"params_b": 70}}],
        "gpus": 256,
        "platform": gpu,
        "site": {"rack_kw": 40},
    }
    large, small = _model(catalog, "llama-3.1-70b", 70), _model(catalog, "llama-3.1-8b", 8)
    chat = {"kind": "inference", "model": large, "precision": "fp8", "concurrent_requests": 64}
    lora = {"kind": "fine_tuning", "model": small, "method": "lora", "gpu": gpu, "gpus": 8}
    return [
        Example("chat", "Serve a model to 64 people at once", "size", {"workloads": [chat]}),
        Example("training", f"Train a 70B model on 256 {name}s", "size", training),
        Example("replica", f"Speed on two {name}s", "predict", {**chat, "gpu": gpu, "tensor_parallel": 2}),
        Example("lora", "Fine-tuning speed on one node", "predict", lora),
        Example("estimate", "The training cluster as a PDF", "pdf", training),
    ]
