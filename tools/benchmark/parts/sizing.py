"""The engine alone: from a request to a design with its working, alternatives and savings."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from sizing.engine.catalog.memo import Recent
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.starter import starter_catalog
from tools.benchmark.figures import Figure, time_ms
from tools.benchmark.released import RELEASE, cpu_ms_in, unpack_release
from tools.benchmark.requirements import Request, training_cluster, varied
from tools.benchmark.run import Run
from tools.benchmark.servers import ROOT


def _sizing_ms(request: Request) -> float:
    """From scratch: nothing that an earlier sizing learnt is kept."""
    Recent.forget_all()
    return time_ms(lambda: size(parse(Requirement, request), starter_catalog()))


def _against_release(run: Run) -> Iterator[Figure]:
    """In CPU time, and by turns. Each request counts at its best round, which takes out the host's noise."""
    work = "A whole sizing, against the release"
    if not (release := unpack_release(run.folder)):
        yield Figure(work, 0, "times", beside=f"not measured: Git has no commit {RELEASE}")
        return
    requests = [request for n in range(run.rounds(6, 1) + 1) for request in varied(n).values()]
    rounds = [[cpu_ms_in(tree, requests) for tree in (ROOT, release)] for _ in range(run.rounds(9, 1))]
    # The first load only warms the process up.
    now, then = (
        [min(each) for each in zip(*tree, strict=True)][len(varied(0)) :]
        for tree in zip(*rounds, strict=True)
    )
    yield Figure(
        work, median(now) / median(then), "times", 2, f"{median(now):.1f} ms against {median(then):.1f} ms"
    )
    ratios = [ms / before_ms for ms, before_ms in zip(now, then, strict=True)]
    spread = f"from {min(ratios):.1f} to {max(ratios):.1f}"
    yield Figure("  each request against its own time, median", median(ratios), "times", beside=spread)


def measure(run: Run) -> Iterator[Figure]:
    for request in varied(0).values():
        _sizing_ms(request)
    times, small, large = defaultdict(list), [], []
    for n in range(1, run.rounds(30) + 1):
        for name, request in varied(n).items():
            times[name].append(_sizing_ms(request))
        small.append(_sizing_ms(training_cluster(64, n)))
        large.append(_sizing_ms(training_cluster(65_536, n)))
    every = [ms for each in times.values() for ms in each]
    slowest = max(times, key=lambda name: median(times[name]))
    yield Figure("A whole sizing with alternatives, median", median(every), "ms", beside=run.bare_median)
    yield Figure("  the slowest request, median", median(times[slowest]), "ms", beside=slowest)
    yield from _against_release(run)
    both = f"{median(large):.1f} ms against {median(small):.1f} ms"
    yield Figure("Sizing 65,536 GPUs against 64", median(large) / median(small), "times", 3, both)
