"""Reference builds: common requirements, which the engine sizes against the live catalog."""

from typing import Any, NamedTuple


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
        "Llama 3.1 8B at FP8, answering 50 chats at once. The smallest step into a server room.",
        {"workloads": [_serve("llama-3.1-8b", "fp8", "chat", 50)]},
    ),
    "private-llm-platform": Build(
        "Private LLM platform on PCIe",
        "Company-wide chat on Qwen3 32B for 400 requests at once, and document search on Llama 3.1 8B "
        "for 100 more, on RTX PRO 6000 servers that need no GPU fabric.",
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
        "Llama 3.1 70B at BF16, answering 500 chats at once, each starting and streaming without a wait.",
        {"workloads": [_serve("llama-3.1-70b", "bf16", "chat", 500)]},
    ),
    "training-256": Build(
        "256-GPU training cluster",
        "Training a 70B model on 256 H200s that work as one, with the fabric and shared storage it takes.",
        {
            "workloads": [{"kind": "training", "model": "llama-3.1-70b", "precision": "bf16"}],
            "gpus": 256,
            "platform": "h200",
        },
    ),
}
