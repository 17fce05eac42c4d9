"""The steps behind a box's figures."""

from collections.abc import Sequence

from sizing.engine.box.jobs import pcie_gb_s
from sizing.engine.box.search import Option
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.kinds import explain_plan
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.design.box import Box, StorageNeed
from sizing.engine.design.trace import Trace


def _explain_work(option: Option, catalog: Catalog, trace: Trace) -> None:
    c = catalog.sizing
    for index, plan in enumerate(option.fit.plans):
        key, label = f"workloads.{index}.", plan.task.label
        link = say(pcie_gb_s(plan.gpu, catalog), "GB/s")
        if offload := option.fit.offloads.get(index):
            rule = "What the card can't hold stays in RAM, and crosses PCIe each time it is used"
            inputs = {name: say(gb, "GB") for name, gb in offload.card_gb.items()} | {"PCIe delivers": link}
            trace.step(key + "gpus", f"{label}: weights in RAM", rule, inputs, rough(offload.gb), "GB")
            continue
        explain_plan(plan, index, c, trace)
        if isinstance(plan, ServingPlan) and plan.fleet:
            use = plan.fleet.capacity.replica.memory(plan.peak.running)
            factor = 1 + c.box_vram_margin
            engine_gb = use.overhead_gb - use.capacity_gb * (1 - 1 / factor)
            parts = {"Weights": use.weights_gb, "Activations": engine_gb, "KV cache": use.kv_gb}
            trace.step(
                key + "memory",
                f"{label}: memory on each card",
                f"(Weights + activations + KV cache) x {number(factor)}",
                {name: say(gb, "GB") for name, gb in (parts | {"The card has": use.capacity_gb}).items()},
                sum(parts.values()) * factor,
                "GB",
            )
        elif isinstance(plan, JobPlan) and plan.together > 1:
            trace.step(
                key + "tokens_per_s_per_gpu",
                f"{label}: speed over PCIe",
                "Each step also waits for the weights and gradients that cross between the cards",
                {
                    "One card alone, tokens a second": rough(plan.job.tokens_per_s_per_gpu()),
                    "PCIe delivers": link,
                },
                rough(plan.tokens_per_s_per_gpu),
                "tokens a second a GPU",
            )


def _explain_drives(
    key: str, title: str, needs: Sequence[StorageNeed], tb: float, fill: float, trace: Trace
) -> None:
    rule = f"The cheapest drives that hold it all when {fill:.0%} full"
    trace.step(key, title, rule, {need.label: say(need.tb, "TB") for need in needs}, tb, "TB")


def explain_box(option: Option, box: Box, catalog: Catalog, trace: Trace) -> None:
    if not trace.explains:
        return
    c, machine = catalog.sizing, option.machine
    power = machine.power
    _explain_work(option, catalog, trace)
    rule = "The cards that the work needs, or the count that was stated, raised to 1, 2 or 4"
    trace.step("pools.0.gpus", "Cards", rule, {"Cards needed": option.needed_cards}, box.cards)
    trace.step(
        "box.lanes_used",
        "PCIe lanes",
        f"Cards x {c.box_lanes_per_gpu} + NVMe drives x {c.box_lanes_per_drive}",
        {"Cards": box.cards, "NVMe drives": box.hot_drives, "The board has": machine.board.pcie_lanes},
        box.lanes_used,
    )
    trace.step(
        "box.ram_gb",
        "RAM",
        "At least the GPUs' memory and any offloaded weights, in pairs of DIMMs, a channel or more a card",
        {"GPU memory": say(box.vram_gb, "GB"), "DIMMs": f"{box.dimms} × {machine.dimm.capacity_gb} GB"},
        box.ram_gb,
        "GB",
    )
    _explain_drives(
        "box.hot_tb", "NVMe", [n for n in box.stored if n.hot], box.hot_tb, c.box_drive_fill, trace
    )
    if cold := [need for need in box.stored if not need.hot]:
        _explain_drives("box.cold_tb", "Hard drives", cold, box.cold_tb, c.box_drive_fill, trace)
    cards_w = box.cards * machine.gpu.tdp_w
    draws = {"Cards": cards_w, "CPU": machine.board.cpu_tdp_w}
    draws["Board, fans, RAM and drives (estimate)"] = box.load_w - sum(draws.values())
    trace.step(
        "box.power_supply",
        "Power supply",
        f"The cheapest that the circuit can feed and that keeps {c.box_psu_spare:.0%} of its rating spare",
        {name: say(watts, "W") for name, watts in (draws | {"Peak load": box.load_w}).items()},
        power.supply.output_w,
        "W",
    )
    trace.step(
        "box.wall_w",
        "Draw at the wall",
        "Peak load / the supply's efficiency, within what the circuit carries continuously",
        {
            "Peak load": say(box.load_w, "W"),
            "Efficiency": f"{power.supply.efficiency:.0%}",
            f"A {power.circuit.name} circuit carries": say(power.circuit.continuous_w, "W"),
        },
        box.wall_w,
        "W",
    )
