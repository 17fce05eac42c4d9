"""The estimate and the proposal, from the request to the last byte."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from tools.benchmark import bare
from tools.benchmark.figures import Figure, p95, time_ms
from tools.benchmark.people import download_estimate, new_project, preview_proposal, staff_client
from tools.benchmark.requirements import training_cluster
from tools.benchmark.run import Run
from tools.benchmark.servers import Client


def measure(run: Run) -> Iterator[Figure]:
    bare_page = f"bare page {bare.page_ms() / 1000:.2f} s"
    download = partial(download_estimate, Client(run.port))
    staff = staff_client(run.port)
    usual_ms, largest_ms, again_ms, proposal_ms = [], [], [], []
    with run.site():
        for n in range(run.rounds(7, 1)):
            usual, largest = (new_project(training_cluster(gpus, n)) for gpus in (256, 65_536))
            usual_ms.append(time_ms(partial(download, usual)))
            largest_ms.append(time_ms(partial(download, largest)))
            again_ms += [time_ms(partial(download, usual)) for _ in range(5)]
            proposed = new_project(training_cluster(256, 1000 + n))
            proposal_ms.append(time_ms(partial(preview_proposal, staff, proposed)))
    usual_s, largest_s = median(usual_ms) / 1000, median(largest_ms) / 1000
    yield Figure("The estimate PDF for 256 GPUs, median", usual_s, "s", 3, bare_page)
    yield Figure("  the first after the server starts", usual_ms[0] / 1000, "s")
    yield Figure("  a repeat download, 95th percentile", p95(again_ms), "ms", 50, run.bare_p95)
    yield Figure("The PDF for 65,536 GPUs against 256", largest_s / usual_s, "times", 2, f"{largest_s:.2f} s")
    yield Figure("The proposal PDF for 256 GPUs, median", median(proposal_ms) / 1000, "s", 3, bare_page)
