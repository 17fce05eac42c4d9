"""What people ask for. Each takes a number that varies its load, so that no cache can answer."""

from typing import Any

Request = dict[str, Any]


def _serve(model: str, at_once: int, **more: object) -> Request:
    return {"kind": "inference", "model": model, "concurrent_requests": at_once, **more}


def _train(model: str, tokens_b: float, days: int, **more: object) -> Request:
    return {"kind": "training", "model": model, "tokens_b": tokens_b, "days": days, **more}


def with_serving(n: int = 0) -> dict[str, Request]:
    """The first workload of each serves a model, so each has a load for the pages to change."""
    lora = _train("llama-3.1-8b", 2, 3, kind="fine_tuning", method="lora")
    return {
        "a small chat assistant": {"workloads": [_serve("llama-3.1-8b", 50 + n, precision="fp8")]},
        "a 70B model at scale": {"workloads": [_serve("llama-3.1-70b", 500 + n)], "site": {"rack_kw": 30}},
        "a large mixture of experts": {"workloads": [_serve("deepseek-r1", 300 + n, preset="coding")]},
        "chat, search and embeddings": {
            "workloads": [
                _serve("qwen3-32b", 400 + n, precision="fp8"),
                _serve("llama-3.1-8b", 100, preset="rag"),
                _serve("bge-large-en", 64),
            ]
        },
        "serving and fine-tuning": {"workloads": [_serve("gpt-oss-120b", 200 + n), lora]},
        "serving that triples": {
            "workloads": [_serve("qwen3-235b-a22b", 250 + n, precision="fp8")],
            "growth": {"load_factor": 3},
        },
        "serving and training that grow": {
            "workloads": [
                _serve("llama-3.3-70b", 400 + n, precision="fp8"),
                _train("llama-3.1-70b", 200, 30),
            ],
            "growth": {"extra_gpus": 256},
            "storage": {"dataset_tb": 100},
            "site": {"rack_kw": 40},
        },
    }


def varied(n: int) -> dict[str, Request]:
    return with_serving(n) | {
        "training to a deadline": {"workloads": [_train("llama-3.1-405b", 1000 + n, 60)]},
        "256 GPUs for training": training_cluster(256, n),
        "a count alone": {"gpus": 64 + 8 * n},
        "a budget alone": {"budget_usd": 2_000_000 + 10_000 * n},
        "simulation": {"workloads": [{"kind": "hpc", "gpus": 32 + n, "fp64": True}]},
        "a desk-side box": {"workloads": [_serve("qwen3-32b", 2 + n % 8)], "deployment": "workstation"},
    }


def training_cluster(gpus: int, n: int = 0) -> Request:
    return {
        "workloads": [{"kind": "training", "model": "llama-3.1-70b"}],
        "gpus": gpus,
        "platform": "h200",
        "storage": {"dataset_tb": 100 + n},
        "site": {"rack_kw": 40},
    }
