"""The planning rule for GPU memory, and the sizes that groups of GPUs come in."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import divide_up, exact, round_up
from sizing.engine.values import BYTES_PER_VALUE, Precision


def weights_gb(params_b: float, precision: Precision) -> float:
    """Parameters (billions) x bytes a parameter.

    >>> weights_gb(70, "fp16")
    140.0
    """
    return exact(params_b * BYTES_PER_VALUE[precision])


def planning_gb(params_b: float, precision: Precision, c: Conventions) -> float:
    """Weights x the planning factor, before any KV cache. A mixture counts all its experts.

    >>> planning_gb(70, "fp16", Conventions()), planning_gb(70, "fp8", Conventions())
    (168.0, 84.0)
    """
    return exact(weights_gb(params_b, precision) * c.memory_factor)


def whole_group(gpus: int, server_gpus: int) -> int:
    """Raise a count to a power of two inside one server, and beyond that to whole servers.

    >>> [whole_group(gpus, 8) for gpus in (1, 3, 5, 9, 17)], whole_group(9, 4)
    ([1, 4, 8, 16, 24], 12)
    """
    if gpus > server_gpus:
        return divide_up(gpus, server_gpus) * server_gpus
    return 1 << (max(gpus, 1) - 1).bit_length()


def gpus_to_hold(required_gb: float, card_gb: float, server_gpus: int) -> int:
    """
    >>> gpus_to_hold(168, 141, 8), gpus_to_hold(168, 288, 8), gpus_to_hold(84, 96, 8)
    (2, 1, 1)
    """
    return whole_group(round_up(required_gb / card_gb), server_gpus)
