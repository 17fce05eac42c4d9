import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_ROW = "{:<56}{:>12}{:>12}  {:<8}{}"
HEADING = _ROW.format("Work", "Measured", "Target", "", "Beside")


@dataclass(frozen=True)
class Figure:
    """`limit` is the most that meets the target. A figure without one is there to inform."""

    work: str
    value: float
    unit: str = ""
    limit: float | None = None
    beside: str = ""

    @property
    def missed(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def row(self, *, judged: bool) -> str:
        target = "" if self.limit is None else f"{self.limit:g} {self.unit}"
        verdict = ("MISSED" if self.missed else "met") if judged and target else ""
        digits = {"ms": 1, "s": 2, "times": 2}.get(self.unit, 0)
        measured = f"{self.value:,.{digits}f} {self.unit}"
        return _ROW.format(self.work, measured.strip(), target.strip(), verdict, self.beside).rstrip()


def p95(values: Sequence[float]) -> float:
    """By nearest rank: the least value that 95% of them do not exceed."""
    return sorted(values)[math.ceil(len(values) * 95 / 100) - 1]


def time_ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)
