"""Reference builds: common requirements, which the engine sizes against the live catalog."""

from typing import Any, NamedTuple

from sizing.engine.catalog.snapshot import Catalog
from upstation.catalog.offer import offers_all_of


class Build(NamedTuple):
    title: str
    blurb: str
    request: dict[str, Any]


def _serve(model: str, precision: str, preset: str, at_once: int) -> dict[str, Any]:
    return {
        "kind": "inference",
        "model": model,
        "precision": precision,
        "preset": preset,
        "concurrent_requests": at_once,
    }


BUILDS: dict[str, Build] = {
    "team-assistant": Build(
        "A first chat assistant",
        "A small model at FP8 for a department's chat: the shortest step into a server room.",
        {"workloads": [_serve("llama-3.1-8b", "fp8", "chat", 50)]},
    ),
    "private-llm-platform": Build(
        "Private LLM platform on PCIe",
        "Company-wide chat and document search on your own hardware. Each model fits one card, "
        "so there is no GPU fabric to buy.",
        {
            "workloads": [
                _serve("qwen3-32b", "fp8", "chat", 400),
                _serve("llama-3.1-8b", "fp8", "rag", 100),
            ],
            "platform": "rtx-pro-6000-server",
        },
    ),
    "large-model-serving": Build(
        "Serving a 70B model at scale",
        "A large model at BF16 behind a busy chat product, on servers whose GPUs share NVLink.",
        {"workloads": [_serve("llama-3.1-70b", "bf16", "chat", 500)]},
    ),
    "training-256": Build(
        "256-GPU training cluster",
        "GPUs that work as one on a large training run, with the fabric and shared storage it takes.",
        {
            "workloads": [{"kind": "training", "model": "llama-3.1-70b", "precision": "bf16"}],
            "gpus": 256,
            "platform": "h200",
        },
    ),
    "infiniband-1024": Build(
        "1,024-GPU InfiniBand cluster",
        "B200 servers on a rail-optimized InfiniBand fabric, in the shape of NVIDIA's reference design.",
        {
            "workloads": [{"kind": "training", "model": "llama-3.1-405b", "precision": "bf16"}],
            "gpus": 1024,
            "platform": "b200",
            "options": {"fabric": "infiniband"},
        },
    ),
    "nvl72": Build(
        "One NVL72 rack",
        "A very large mixture of experts on 72 GPUs that share one link, in a liquid-cooled rack.",
        {
            "workloads": [_serve("deepseek-r1", "fp4", "reasoning", 4000) | {"software": "tuned"}],
            "platform": "gb300",
            "site": {"rack_kw": 150},
        },
    ),
}


def builds_on_offer(catalog: Catalog) -> dict[str, Build]:
    return {slug: build for slug, build in BUILDS.items() if offers_all_of(build.request, catalog)}
