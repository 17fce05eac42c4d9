"""One person at a time, over HTTP."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from django.urls import reverse

from tools.benchmark.figures import Figure, p95, time_ms
from tools.benchmark.people import PROMPT, Customer, Engineer, staff_client, typical_projects
from tools.benchmark.requirements import with_serving
from tools.benchmark.run import Run
from tools.benchmark.servers import Client, WrongReplyError

STEP, TYPING, EDIT = "A wizard step", "The wizard's running estimate", "A live edit"
DESIGN, LIST, SEARCH = "The design's page", "The project list", "A search that finds many"
FRUITLESS, REPLAN = "A search that finds none", "An edit of the prompt's length"
# It reads no project and no catalog, so it shows how fast the machine was at the time.
YARDSTICK = "The sign-in page"
WARM_UP_ROUNDS = 2


def visit_yardstick(client: Client) -> None:
    client.ask(reverse("account_login"))


def page_times_ms(run: Run) -> dict[str, list[float]]:
    """New projects, on the catalog as it now is, take turns at each page."""
    staff, kinds = staff_client(run.port), run.rounds(len(with_serving()))
    customers = [Customer(Client(run.port), link) for link in typical_projects(kinds)]
    engineers = [Engineer(staff, link) for link in typical_projects(kinds)]
    # What one replica carries is remembered, but not for a prompt length that nobody has had before.
    replanners = [Engineer(staff, link, PROMPT) for link in typical_projects(kinds)]
    times = defaultdict(list)
    for turn in range(-run.rounds(WARM_UP_ROUNDS, 0), run.rounds(20, 1)):
        for customer, engineer, replanner in zip(customers, engineers, replanners, strict=True):
            pages: dict[str, Callable[[], object]] = {
                YARDSTICK: partial(visit_yardstick, customer.client),
                TYPING: customer.type,
                STEP: customer.step,
                DESIGN: customer.read_design,
                EDIT: engineer.edit,
                REPLAN: replanner.edit,
                LIST: partial(staff.ask, "/staff/projects/"),
                SEARCH: partial(staff.ask, "/staff/projects/?q=company+7"),
                FRUITLESS: partial(staff.ask, "/staff/projects/?q=zebra"),
            }
            for name, visit in pages.items():
                elapsed_ms = time_ms(visit)
                if turn >= 0:
                    times[name].append(elapsed_ms)
    if any(person.lost_edits() for person in (*customers, *engineers, *replanners)):
        raise WrongReplyError("Edits were answered but not saved")
    return times


def measure(run: Run) -> Iterator[Figure]:
    with run.site():
        times = page_times_ms(run)
    for name, limit in (STEP, 100), (TYPING, 100), (EDIT, 100), (REPLAN, 100), (DESIGN, None):
        beside = f"{run.bare_p95}; median {median(times[name]):.0f} ms"
        yield Figure(f"{name}, 95th percentile", p95(times[name]), "ms", limit, beside)
