"""A catalog ten times the size of the starter one."""

from decimal import Decimal
from typing import Any

Record = dict[str, Any]

VARIANTS = range(1, 10)
_GPU_FIGURES = (
    *("memory_gb", "visible_memory_gib", "memory_bandwidth_gb_s"),
    *("bf16_tflops", "fp8_tflops", "fp4_tflops"),
)


def variant(record: Record, n: int) -> Record:
    """Another maker's version, within 9% of the price. A GPU is also up to 17% smaller or larger."""
    key = "sku" if "sku" in record else "slug"
    other = record | {key: f"{record[key]}-v{n}", "name": f"{record['name']} v{n}"}
    if record.get("price"):
        other["price"] = f"{Decimal(record['price']) * (91 + 2 * n) / 100:.2f}"
    if record.get("kind") == "gpu":
        other |= {name: round(record[name] * (81 + 4 * n) / 100, 1) for name in _GPU_FIGURES if record[name]}
    return other


def with_own_gpu(server: Record, n: int) -> Record:
    """Variant `n` of a server, as a platform of its own."""
    return server | {"gpu": f"{server['gpu']}-v{n}"}
