"""The same pages, before and after years of use."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from statistics import median

from django.db import connection, transaction
from django.utils import timezone

from tools.benchmark.figures import Figure, time_ms
from tools.benchmark.parts.pages import FRUITLESS, YARDSTICK, page_times_ms, visit_yardstick
from tools.benchmark.people import download_estimate, new_project, typical_projects
from tools.benchmark.requirements import training_cluster
from tools.benchmark.run import Run
from tools.benchmark.servers import Client
from tools.benchmark.tenfold import VARIANTS, variant, with_own_gpu
from upstation.accounts.models import User
from upstation.catalog.changes import Change, read_records, save
from upstation.projects.models import Link, Project, Revision, Scenario, Status

FEW_PROJECTS, MANY_PROJECTS, BATCH = 250, 100_000, 5000
SCAN_MS = 40
PDF = "The estimate PDF"


def _project(n: int, owner: User) -> Project:
    """Two in three are visitors' drafts. The rest have an owner, and most of those a proposal."""
    changed = timezone.now() - timedelta(minutes=20 * n)
    name, customer = f"Cluster {n}", f"Company {n % 997}"
    project = Project(name=name, customer=customer, search_text=f"{name} {customer}".casefold())
    project.gpus, project.total_cents, project.updated_at = 8 * (1 + n % 64), 10**7 + n, changed
    if n % 3 == 0:
        project.owner, project.quote_requested_at = owner, changed
        project.status = Status.values[n % len(Status.values)]
        project.valid_until = None if project.status == Status.DRAFT else changed.date() + timedelta(days=30)
    return project


def _fill_projects(total: int) -> None:
    """Each has a scenario, a revision and both links, so that every table that a page reads is large."""
    model = typical_projects(1)[0].project.scenario
    state = {"answers": model.answers, "catalog_version_id": model.catalog_version_id}
    owner, _ = User.objects.get_or_create(email="colleague@example.com")
    for start in range(Project.objects.count(), total, BATCH):
        numbers = range(start, min(start + BATCH, total))
        with transaction.atomic():
            projects = Project.objects.bulk_create(_project(n, owner) for n in numbers)
            scenarios = Scenario.objects.bulk_create(Scenario(project=each, **state) for each in projects)
            Revision.objects.bulk_create(Revision(scenario=each, number=1, **state) for each in scenarios)
            Link.objects.bulk_create(
                Link(project=each, kind=kind) for each in projects for kind in Link.SHARED
            )
    if connection.vendor == "postgresql":
        # As its autovacuum would have, had they come over the years.
        connection.cursor().execute("VACUUM ANALYZE")


def _multiply_catalog() -> None:
    """Every part and model. Each new server holds the same GPU as its original."""
    records = read_records()
    changes = [
        Change(table, f"{name}-v{n}", None, variant(record, n))
        for table in records
        if table != "planning"
        for name, record in records[table].items()
        for n in VARIANTS
    ]
    save(changes, None, "Multiplied the catalog")


def _multiply_platforms() -> None:
    """Gives each new server a GPU of its own, so that every sizing has ten times as many to search."""
    records = read_records()
    changes = [
        Change("part", sku, server, with_own_gpu(server, n))
        for sku, server in records["part"].items()
        for n in VARIANTS
        if server["kind"] == "gpu_server" and sku.endswith(f"-v{n}")
    ]
    save(changes, None, "Multiplied the platforms")


def _medians_ms(run: Run) -> dict[str, tuple[float, float]]:
    """Of each page, and of the yardstick that took turns with it."""
    with run.site():
        times, visitor = page_times_ms(run), Client(run.port)
        yardstick_ms = median(times.pop(YARDSTICK))
        medians = {name: (median(each), yardstick_ms) for name, each in times.items()}
        pdfs, yardsticks = [], []
        for n in range(run.rounds(11, 0)):
            pdfs.append(time_ms(partial(download_estimate, visitor, new_project(training_cluster(256, n)))))
            yardsticks += [time_ms(partial(visit_yardstick, visitor)) for _ in range(20)]
    return medians | ({PDF: (median(pdfs), median(yardsticks))} if pdfs else {})


def measure(run: Run) -> Iterator[Figure]:
    # On top of what earlier parts have made, so that the search finds a page of them from the start.
    _fill_projects(Project.objects.count() + FEW_PROJECTS)
    before = _medians_ms(run)
    _fill_projects(run.rounds(MANY_PROJECTS, 3 * FEW_PROJECTS))
    for stage, grow in ("At scale", _multiply_catalog), ("Tenfold platforms too", _multiply_platforms):
        grow()
        for name, (ms, yardstick_ms) in _medians_ms(run).items():
            # Minutes have passed, in which a shared machine's speed can change by half.
            was_ms, drift = before[name][0], yardstick_ms / before[name][1]
            beside = f"median {ms:.1f} ms against {was_ms:.1f} ms; yardstick {drift:.2f} times"
            label = f"{stage}: {name[0].lower()}{name[1:]}"
            if name == FRUITLESS:
                yield Figure(f"{label}, reading every project", ms / drift - was_ms, "ms", SCAN_MS, beside)
            else:
                yield Figure(label, ms / was_ms / drift, "times", 1.5, beside)
