"""The box that would do the work of a cluster, or of a box that can't be had as it was asked for."""

from collections.abc import Iterator, Sequence

from sizing.engine.box.caveats import grows, outlet_caveat
from sizing.engine.box.parts import NoBoxError
from sizing.engine.box.search import Option, Search
from sizing.engine.box.storage import storage_needs
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.tasks import Task
from sizing.engine.design.box import BoxOffer
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch
from sizing.engine.request.requirement import Requirement


def _caveats(option: Option, search: Search, requirement: Requirement, catalog: Catalog) -> Iterator[str]:
    if not option.fit.plans:
        yield "No workload was given, so nothing shows that its cards are large enough."
    for plan in option.fit.plans:
        if isinstance(plan, JobPlan) and not plan.task.days:
            pace = f"a billion tokens take about {plan.billion_takes}"
            yield f"{plan.task.label} has no deadline; on the box {pace}."
    if grows(requirement):
        yield "It does today's work, but has no room for the growth that you plan."
    if requirement.options.spare_nodes:
        yield "It is one machine, without the spare that you asked for."
    if caveat := outlet_caveat(option.machine, search.outlet, catalog):
        yield caveat


def offer_box(requirement: Requirement, tasks: Sequence[Task], catalog: Catalog, kept: Patch) -> BoxOffer:
    """Where there is work to size by, a stated count is set aside: many who ask for 8 GPUs need one.

    `kept` is what adopting the box must also set.
    """
    cleared = ("platform", "gpus", "nodes") if tasks else ("platform",)
    split = requirement.box.model_copy(update={"oversize": None})
    as_box = requirement.model_copy(update={"box": split, **dict.fromkeys(cleared)})
    needs = storage_needs(as_box, tasks, catalog.sizing, Trace(explains=False))
    search = Search(as_box, tasks, needs, catalog)
    try:
        option = search.best()
    except NoBoxError as error:
        return BoxOffer(fits=False, reason=str(error))
    caveats = tuple(_caveats(option, search, requirement, catalog))
    headline = option.headline(requirement, catalog)
    return BoxOffer(
        fits=True,
        name=option.name,
        description=option.description,
        total=headline.total,
        headline=headline,
        caveats=caveats,
        only_needs_circuit=caveats == (outlet_caveat(option.machine, search.outlet, catalog),),
        adopt={
            "deployment": "workstation",
            "box.oversize": None,
            **dict.fromkeys(cleared),
            **CLOUD_PRICES_CLEARED,
            **kept,
        },
    )
