"""The chosen box as the design reports it."""

from collections.abc import Iterator, Sequence

from sizing.engine.box.fit import Fit
from sizing.engine.box.power import BTU_H_PER_W
from sizing.engine.box.search import Option
from sizing.engine.box.storage import models_in_use_gb
from sizing.engine.box.ways import oversized
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import figure
from sizing.engine.common.words import rough
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.plans import held_gpus
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.compute.tasks import ModelTask, Task
from sizing.engine.design.box import Box, StorageNeed
from sizing.engine.design.compute import GpuMemory, WorkloadResult
from sizing.engine.request.box import Priority

_OFFLOAD_UNMEASURED = "No offloaded run was measured: the speed rests on the rate of the PCIe link."
_PCIE_JOB_UNMEASURED = "The time that the cards spend exchanging data rests on the rate of the PCIe link."


def workload_results(fit: Fit, c: Conventions) -> Iterator[WorkloadResult]:
    all_gpus = held_gpus(fit.plans)
    for index, plan in enumerate(fit.plans):
        result = plan.result(all_gpus, c)
        slices = {part.label: part.gb for part in result.memory.slices} if result.memory else {}
        capacity_gb, unmeasured = result.memory.capacity_gb if result.memory else 0, result.unmeasured
        if offload := fit.offloads.get(index):
            slices, unmeasured = offload.card_gb, (*unmeasured, _OFFLOAD_UNMEASURED)
            capacity_gb = offload.capacity_gb
        elif isinstance(plan, ServingPlan):
            slices = {"Engine and margin" if name == "Engine" else name: gb for name, gb in slices.items()}
        elif isinstance(plan, JobPlan) and plan.together > 1:
            unmeasured += () if result.basis == "measured" else (_PCIE_JOB_UNMEASURED,)
            if plan.fewest_gpus == 1:
                # Each card keeps the whole model, so as not to gather it over PCIe.
                used_gb = plan.job.memory_gb(1)
                slices = dict(zip(slices, (used_gb, plan.job.planned_memory_gb(1) - used_gb), strict=True))
        memory = GpuMemory.of(capacity_gb, slices) if slices else None
        yield result.model_copy(update={"memory": memory, "unmeasured": unmeasured})


def _cooling(wall_w: int, cards: int, c: Conventions) -> str:
    case = "Air-cooled; keep its intakes and exhaust clear"
    if cards > 1:
        case += ", and run every case fan, since the cards sit close"
    if wall_w > c.box_room_w:
        return f"{case}. It heats like a space heater, so the room needs air conditioning."
    return f"{case}. An ordinary ventilated office takes this much heat."


def _advice(option: Option, tasks: Sequence[Task], c: Conventions) -> Iterator[str]:
    machine, in_use = option.machine, models_in_use_gb(tasks)
    cache_gb = machine.ram_gb - c.box_system_ram_gb - option.fit.offloaded_gb
    if in_use and sum(in_use) <= cache_gb:
        yield f"Spare RAM (about {rough(cache_gb)} GB) caches the models in use, so they reload in seconds."
    elif in_use and in_use[0] <= cache_gb:
        yield f"Spare RAM (about {rough(cache_gb)} GB) caches the most used model; the rest load from NVMe."
    names = [task.model.name for task in tasks if isinstance(task, ModelTask)]
    if len(set(names)) < len(names):
        yield "Keep a model that several jobs use on the NVMe drive, as one copy that they all read."
    kept = (
        "datasets and finished models" if names or any(t.trains for t in tasks) else "your data and results"
    )
    yield f"The drives are not mirrored: back up {kept} elsewhere."


def describe(
    option: Option, priority: Priority, needs: Sequence[StorageNeed], tasks: Sequence[Task], catalog: Catalog
) -> Box:
    c, machine = catalog.sizing, option.machine
    power, hot, cold = machine.power, machine.hot, machine.cold
    return Box(
        name=option.name,
        priority=priority,
        gpu=machine.gpu.sku,
        cards=machine.cards,
        vram_gb=machine.cards * machine.gpu.memory_gb,
        board=machine.board.sku,
        lanes_used=machine.cards * c.box_lanes_per_gpu + hot.quantity * c.box_lanes_per_drive,
        chassis=machine.chassis.sku,
        cooler=machine.cooler.sku,
        dimm=machine.dimm.sku,
        dimms=machine.dimms,
        ram_gb=machine.ram_gb,
        ram_gb_s=figure(min(machine.dimms, machine.board.memory_channels) * c.box_channel_gb_s),
        hot_drive=hot.drive.sku,
        hot_drives=hot.quantity,
        hot_tb=hot.tb,
        cold_drive=cold.drive.sku if cold else None,
        cold_drives=cold.quantity if cold else 0,
        cold_tb=cold.tb if cold else 0,
        stored=tuple(StorageNeed(label=n.label, tb=figure(n.tb), hot=n.hot or not cold) for n in needs),
        power_supply=power.supply.sku,
        load_w=power.load_w,
        psu_spare=figure(1 - power.load_w / power.supply.output_w),
        wall_w=power.wall_w,
        circuit=power.circuit.sku,
        heat_btu_h=round(power.wall_w * BTU_H_PER_W),
        cooling=_cooling(power.wall_w, machine.cards, c),
        advice=tuple(_advice(option, tasks, c)),
        oversized=tuple(oversized(option.fit, tasks, catalog)),
    )
