"""Size any task on any platform, once for each pair."""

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
        self._plans: dict[tuple[int, Platform, int, float | None, bool], Plan] = {}

    def plan(self, task: Task, platform: Platform, options: Options) -> Plan:
        # A task is slow to hash. Its id will do, because the plan keeps the task alive.
        shared_gpus = builds_of(self.catalog)[options.build].shared_gpus(platform)
        key = id(task), platform, shared_gpus, options.host_ram_ratio, options.gpu_fabric
        if key not in self._plans:
            self._plans[key] = size_task(task, _cards(self.catalog, *key[1:]), self.catalog)
        return self._plans[key]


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
    return Cards(
        platform.gpu, platform.server_gpus, tuple(widths), ram_gb, has_fabric, most_ram_gb, platform.sold_in
    )
