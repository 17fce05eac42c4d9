"""Size any task on any platform, once for each pair."""

from collections.abc import Sequence

from sizing.engine.catalog.builds import builds_of
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Dimm
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.kinds import size_task
from sizing.engine.compute.plans import Cards, Plan
from sizing.engine.compute.tasks import Task
from sizing.engine.prediction.layout import WIDTHS
from sizing.engine.request.requirement import Options


class Planner:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.builds = builds_of(catalog)
        self._plans: dict[tuple[int, int], Plan] = {}

    def plans(self, tasks: Sequence[Task], platform: Platform, options: Options) -> list[Plan]:
        shared_gpus = self.builds[options.build].shared_gpus(platform)
        cards = _cards(self.catalog, platform, shared_gpus, options.host_ram_ratio, options.gpu_fabric)
        found = []
        for task in tasks:
            # Both are slow to hash. Ids will do: the plan keeps the task alive, and the catalog the cards.
            if not (plan := self._plans.get(key := (id(task), id(cards)))):
                plan = self._plans[key] = size_task(task, cards, self.catalog)
            found.append(plan)
        return found


@once_per_catalog
def _cards(
    catalog: Catalog, platform: Platform, shared_gpus: int, ram_ratio: float | None, gpu_fabric: bool
) -> Cards:
    """A replica takes cards of one server or, given a fabric, several whole servers."""
    widths = [width for width in WIDTHS if width <= shared_gpus]
    if platform.fabric_gbps or platform.rack:
        # A stage is as wide as a server, or as the widest tensor group that a rack's link holds.
        stage = max(platform.server_gpus, widths[-1])
        widths += [stages * stage for stages in range(2, catalog.sizing.max_pipeline_stages + 1)]
    dimm_gb = max(
        (dimm.capacity_gb for dimm in catalog.best_buys(Dimm) if dimm.dimm_type == "rdimm"), default=0
    )
    most_ram_gb = max(platform.server.ram_gb, platform.server.dimm_slots * dimm_gb)
    ram_gb = max(platform.server.ram_gb, (ram_ratio or 0) * platform.server_gpus * platform.gpu.memory_gb)
    has_fabric = bool(platform.rack or (gpu_fabric and platform.fabric_gbps))
    cards = Cards(
        platform.gpu, platform.server_gpus, tuple(widths), ram_gb, has_fabric, most_ram_gb, platform.sold_in
    )
    return _first_like(catalog, cards)


@once_per_catalog
def _first_like(catalog: Catalog, cards: Cards) -> Cards:
    """Servers that differ only in what no task sees, such as their cooling, share their plans."""
    return cards
