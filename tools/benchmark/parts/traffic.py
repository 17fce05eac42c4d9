"""`upstation traffic` on logs at the limit: its time, and its memory beside a small log's."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile

from sizing.readers.traffic.reading import MAX_BYTES
from tools.benchmark.figures import Figure
from tools.benchmark.run import Run

MANAGE = Path(__file__).parents[3] / "manage.py"
SMALL_BYTES = 10**5
# A child of the benchmark itself would start with the benchmark's memory as its peak.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _row(number: int) -> str:
    moment = datetime.fromisoformat("2025-03-01") + timedelta(seconds=number / 2)
    return f"{moment},{1000 + number % 3000},{number % 700}\n" if number else "timestamp,in,out\n"


def _line(number: int) -> str:
    blocks = list(range(number // 2 * 100, number // 2 * 100 + 100))
    return json.dumps({"time_ms": number * 150, "in": 51_200, "out": 100, "hash_ids": blocks}) + "\n"


def _read(line: Callable[[int], str], size_bytes: int) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    with NamedTemporaryFile("w") as log:
        written = 0
        for text in map(line, count()):
            if (written := written + len(text)) > size_bytes:
                break
            log.write(text)
        log.flush()
        started = time.perf_counter()
        command = [
            sys.executable,
            "-c",
            PEAK_OF_CHILD,
            sys.executable,
            str(MANAGE),
            "traffic",
            "--json",
            log.name,
        ]
        peak_kb = int(subprocess.check_output(command))  # noqa: S603
        return time.perf_counter() - started, peak_kb / 1000


def measure(run: Run) -> Iterator[Figure]:
    size_bytes = run.rounds(MAX_BYTES, SMALL_BYTES)
    for name, line in ("CSV", _row), ("JSON Lines with hashes", _line):
        seconds, peak_mb = _read(line, size_bytes)
        yield Figure(f"Reading a 100 MB request log: {name}", seconds, "s", 30)
        small = f"{_read(line, SMALL_BYTES)[1]:.0f} MB for 100 kB"
        yield Figure("Its memory", peak_mb, "MB", 100, small)
