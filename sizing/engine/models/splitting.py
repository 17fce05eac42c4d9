"""The widths that a quantised checkpoint can't be split across.

Its weights share a scale in groups that run along the feed-forward width, and tensor parallelism
cuts that width. Qwen2.5 72B's 29,568 is 231 groups of 128, which two GPUs can't share.
"""

from sizing.engine.models.shape import AiModel
from sizing.engine.values import Precision


def split_fault(model: AiModel, precision: Precision, width: int, *, expert_parallel: bool = False) -> str:
    """Why the checkpoint does not start on `width` GPUs; empty if it does."""
    cause = "" if precision == "fp8" else _broken_groups(model, precision, width, expert_parallel)
    return cause and f"{cause}, so this checkpoint does not start."


def split_warning(model: AiModel, precision: Precision, width: int, *, expert_parallel: bool = False) -> str:
    """Block FP8 is the same, but some engines pad its blocks."""
    cause = _broken_groups(model, precision, width, expert_parallel) if precision == "fp8" else ""
    return cause and f"{cause}. Some serving engines pad them, and others do not start."


def _broken_groups(model: AiModel, precision: Precision, width: int, expert_parallel: bool) -> str:
    if precision != model.native_precision or model.is_encoder:  # an encoder is copied, and never split
        return ""
    cause = f"do not divide among {width} GPUs"
    if model.dense_scale_groups % width:
        return f"The quantisation groups of its feed-forward layers {cause}"
    if model.expert_scale_groups % width and not expert_parallel:  # which keeps each expert whole
        return f"The quantisation groups of its experts {cause} without expert parallelism"
    return ""
