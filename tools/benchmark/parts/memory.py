"""One worker makes every PDF, each of a different design."""

import subprocess
from collections.abc import Iterator

from tools.benchmark.figures import Figure
from tools.benchmark.people import download_estimate, new_project
from tools.benchmark.requirements import varied
from tools.benchmark.run import Run
from tools.benchmark.servers import Client

PDFS = 500
LEVEL_WITHIN = 1.05


def _resident_mb(server_pid: int) -> float:
    """The worker and its renderer. Pages that they share with others are counted in full."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)  # noqa: S607
    processes = [tuple(map(int, line.split())) for line in table.splitlines()]
    workers = {pid for pid, parent, _ in processes if parent == server_pid}
    return sum(kib for pid, parent, kib in processes if {pid, parent} & workers) * 1024 / 1e6


def measure(run: Run) -> Iterator[Figure]:
    pdfs, readings_mb = run.rounds(PDFS), []
    with run.site(workers=1) as server_pid:
        for n in range(pdfs):
            requests = list(varied(n // 10).values())
            download_estimate(Client(run.port), new_project(requests[n % len(requests)]))
            readings_mb.append(_resident_mb(server_pid))
    # The renderer is replaced now and then, so one reading could flatter. The peak of each fifth does not.
    fifth = max(1, pdfs // 5)
    peaks = [max(readings_mb[start : start + fifth]) for start in range(0, pdfs, fifth)]
    course = f"peak of each {fifth}: {', '.join(f'{peak:.0f}' for peak in peaks)}"
    yield Figure(f"A worker and its renderer after {pdfs} PDFs", peaks[-1], "MB", 300, course)
    yield Figure("  level: the last fifth against the second", peaks[-1] / peaks[1], "times", LEVEL_WITHIN)
