"""Size any workload on any platform, once for each pair."""

from sizing.engine.catalog.parts import Gpu, GpuServer
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.compute.jobs import size_job
from sizing.engine.compute.memory import gpus_to_hold
from sizing.engine.compute.plans import HpcPlan, OtherPlan, Plan
from sizing.engine.compute.resolve import JobTask, ServingTask, Task
from sizing.engine.compute.serving import all_widths, size_serving
from sizing.engine.request.workloads import Hpc, Other


class Planner:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._plans: dict[tuple[int, str], Plan] = {}

    def plan(self, task: Task, server: GpuServer) -> Plan:
        # The plan holds its task, so the id is never reused.
        key = id(task), server.sku
        if key not in self._plans:
            self._plans[key] = self._size(task, server)
        return self._plans[key]

    def _size(self, task: Task, server: GpuServer) -> Plan:
        gpu = self.catalog.gpus[server.gpu]
        if isinstance(task, ServingTask):
            return size_serving(task, gpu, self.catalog, all_widths(self.catalog) if server.is_hgx else (1,))
        if isinstance(task, JobTask):
            return size_job(task, gpu, self.catalog)
        return size_hpc(task, gpu) if isinstance(task, Hpc) else size_other(task, gpu)


def size_hpc(task: Hpc, gpu: Gpu) -> HpcPlan:
    gpus = task.gpus or 1
    together = 1 if task.coupled is False else gpus
    return HpcPlan(
        task=task, gpu=gpu, gpus=gpus, together=together, sized_by="stated" if task.gpus else "memory"
    )


def size_other(task: Other, gpu: Gpu) -> OtherPlan:
    width = gpus_to_hold(task.memory_gb, gpu.memory_gb)
    load = task.demand / task.rate_per_gpu
    return OtherPlan(
        task=task,
        gpu=gpu,
        gpus=width * max(1, round_up(load / width)),
        together=width,
        card_memory=task.memory_gb / gpu.memory_gb,
        card_load=load,
    )
