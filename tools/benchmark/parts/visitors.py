"""A PDF while customers go through the wizard. Neither may starve the other."""

import random
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from tools.benchmark.figures import Figure, p95, time_ms
from tools.benchmark.people import Customer, download_estimate, new_project, typical_projects
from tools.benchmark.requirements import training_cluster
from tools.benchmark.run import Run
from tools.benchmark.servers import Client

# Far quicker than a person: each takes a step of the wizard this often, on average.
STEP_EVERY_S = 1
PDFS = 5


def _keep_stepping(visitor: Customer, seed: int, done: threading.Event) -> list[float]:
    chance, steps_ms = random.Random(seed), []  # noqa: S311
    while not done.wait(chance.uniform(0, 2 * STEP_EVERY_S)):
        steps_ms.append(time_ms(visitor.step))
    return steps_ms


def _pdfs_beside(visitors: Sequence[Customer], run: Run, serial: int) -> tuple[float, list[float]]:
    """The median seconds for a new estimate, and the time of every step that the visitors took meanwhile."""
    links = [new_project(training_cluster(256, serial + n)) for n in range(run.rounds(PDFS, 1))]
    done = threading.Event()
    with ThreadPoolExecutor(len(visitors) + 1) as pool:
        jobs = [pool.submit(_keep_stepping, visitor, n, done) for n, visitor in enumerate(visitors)]
        try:
            pdfs_ms = [time_ms(partial(download_estimate, Client(run.port), link)) for link in links]
        finally:
            done.set()
    return median(pdfs_ms) / 1000, [step_ms for job in jobs for step_ms in job.result()]


def measure(run: Run) -> Iterator[Figure]:
    visitors = [Customer(Client(run.port), link) for link in typical_projects(run.rounds(50, 5))]
    with run.site():
        for visitor in visitors:
            visitor.step()
        quiet_s, _ = _pdfs_beside([], run, 1000)
        # Two cores can't carry fifty such visitors, so their rows only inform.
        for how_many, most_times, most_ms in (20, 3, 100), (50, None, None):
            busy_s, steps_ms = _pdfs_beside(visitors[:how_many], run, 100 * how_many)
            beside = f"{busy_s:.1f} s against {quiet_s:.1f} s"
            yield Figure(
                f"A PDF beside {how_many} visitors, median", busy_s / quiet_s, "times", most_times, beside
            )
            yield Figure(
                "  their wizard steps, 95th percentile", p95(steps_ms), "ms", most_ms, f"of {len(steps_ms)}"
            )
