"""Fifty open editors at once, while two PDFs are always being made."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from statistics import median

from tools.benchmark.figures import Figure, p95
from tools.benchmark.people import Engineer, download_estimate, new_project, staff_client, typical_projects
from tools.benchmark.requirements import training_cluster
from tools.benchmark.run import Run
from tools.benchmark.servers import Client, WrongReplyError
from upstation.projects.models import Link

PEOPLE, SECONDS, EDIT_EVERY_S, PDFS_AT_ONCE = 50, 60, 2, 2


@dataclass
class Crowd:
    start: float
    seconds: int
    edits_ms: list[float] = field(default_factory=list)
    pdfs_s: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (OSError, HTTPException, WrongReplyError) as error:
            self.errors.append(str(error))

    def keep_editing(self, person: Engineer, offset_s: float) -> None:
        """An edit is timed from when it was due, so a slow server can't lighten its own load."""
        for second in range(self.seconds):
            due = self.start + offset_s + second
            time.sleep(max(0, due - time.monotonic()))
            if second % EDIT_EVERY_S == 0:
                self._attempt(person.edit)
                self.edits_ms.append(1000 * (time.monotonic() - due))
            self._attempt(person.poll)

    def keep_printing(self, client: Client, links: Sequence[Link]) -> None:
        for link in links:
            if (started := time.monotonic()) > self.start + self.seconds:
                return
            self._attempt(partial(download_estimate, client, link))
            self.pdfs_s.append(time.monotonic() - started)


def _people(client: Client, how_many: int) -> list[Engineer]:
    """One in five shares a design with a colleague, who is changing another answer."""
    pairs = max(1, how_many // 10)
    links = typical_projects(how_many - pairs)
    colleagues = [Engineer(client, link, "storage.archive_tb") for link in links[:pairs]]
    return [*(Engineer(client, link) for link in links), *colleagues]


def measure(run: Run) -> Iterator[Figure]:
    staff, seconds = staff_client(run.port), run.rounds(SECONDS)
    people = _people(staff, run.rounds(PEOPLE, 3))
    to_print = [new_project(training_cluster(256, n)) for n in range(PDFS_AT_ONCE * seconds)]
    chance = random.Random(0)  # noqa: S311
    with run.site(), ThreadPoolExecutor(len(people) + PDFS_AT_ONCE) as pool:
        for person in people:
            person.edit()
        crowd = Crowd(time.monotonic(), seconds)
        jobs = [pool.submit(crowd.keep_editing, one, chance.uniform(0, EDIT_EVERY_S)) for one in people]
        jobs += [
            pool.submit(crowd.keep_printing, staff, to_print[n::PDFS_AT_ONCE]) for n in range(PDFS_AT_ONCE)
        ]
        for job in jobs:
            job.result()
    work = f"{len(people)} people editing beside {PDFS_AT_ONCE} PDFs, 95th percentile"
    yield Figure(
        work, p95(crowd.edits_ms), "ms", 300, f"{run.bare_p95}; median {median(crowd.edits_ms):.0f} ms"
    )
    yield Figure("  errors", len(crowd.errors), limit=0, beside="".join(crowd.errors[:1]))
    lost = sum(person.lost_edits() for person in people)
    yield Figure("  edits lost", lost, limit=0, beside=f"of {len(crowd.edits_ms):,}")
    yield Figure("  a PDF meanwhile, median", median(crowd.pdfs_s), "s", beside=f"{len(crowd.pdfs_s)} made")
