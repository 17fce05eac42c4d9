"""Single changes to the work that may make it cheaper, on a cluster or in a box."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.common.words import listing, say
from sizing.engine.compute.plans import Plan
from sizing.engine.design.advice import Saving
from sizing.engine.design.changes import Change, LighterCode
from sizing.engine.request.patch import Patch


class Lever(NamedTuple):
    code: str
    label: str
    caveat: str
    patch: Patch
    always: bool = False  # worth showing even when it saves nothing

    def saving(self, total: Decimal, now: Decimal, gpus_freed: int, move: str = "") -> Saving:
        """`move` names the hardware, if that changes too."""
        label = f"{self.label}, and move to {move}" if move else self.label
        return Saving(
            code=self.code,
            change=label,
            caveat=self.caveat,
            gpus_freed=0 if move else max(0, gpus_freed),
            total=total,
            saves=now - total,
            offer=Change(label=label, total=total, set=self.patch) if total < now else None,
        )


# The label, the caveat, and whether it is always shown.
_LIGHTER: dict[LighterCode, tuple[str, str, bool]] = {
    "lower_precision": ("Lower the precision to {}", "Test the quality on your own data first.", True),
    "fp8_cache": ("Keep the KV cache in FP8", "Test long answers for quality.", True),
    "looser_latency": ("Allow twice the latency", "Answers start and stream more slowly.", True),
    "tuned_software": ("Tune the software", "It takes an engineer's time, for each model.", False),
    "speculation": ("Use speculative decoding", "It needs draft layers, or a draft model.", False),
    "longer_deadline": ("Allow jobs twice as long", "Results come later.", False),
    "offload": ("Keep the optimizer in host RAM", "Each GPU then trains at under half the speed.", False),
}


def lighter_work(plans: Sequence[Plan]) -> Iterator[Lever]:
    """Each lever changes all the workloads that it applies to."""
    ways = [plan.lighter() for plan in plans]
    for code, (label, caveat, always) in _LIGHTER.items():
        patch = {
            f"workloads.{index}.{name}": value
            for index, way in enumerate(ways)
            for name, value in way.get(code, {}).items()
        }
        if patch:
            values = listing(sorted({say(value) for value in patch.values()}))
            yield Lever(code, label.format(values), caveat, patch, always)
