from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tools.benchmark.figures import p95
from tools.benchmark.servers import serving


@dataclass(frozen=True)
class Run:
    """What the parts of one run share."""

    folder: Path
    port: int
    smoke: bool
    bare_view_ms: Sequence[float]

    def rounds(self, full: int, smoke: int = 2) -> int:
        return smoke if self.smoke else full

    def site(self, workers: int = 2) -> AbstractContextManager[int]:
        """The real `upstation serve`. Two workers are its default on two cores."""
        command = ["manage.py", "serve", "--port", str(self.port)]
        return serving(command, self.folder, self.port, {"UPSTATION_WORKERS": str(workers)})

    @property
    def bare_median(self) -> str:
        return f"bare view {median(self.bare_view_ms):.2f} ms"

    @property
    def bare_p95(self) -> str:
        return f"bare view {p95(self.bare_view_ms):.2f} ms"
