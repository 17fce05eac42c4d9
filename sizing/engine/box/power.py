"""The power supply, and the wall circuit that takes it."""

from typing import NamedTuple

from sizing.engine.catalog.box_parts import Board, PowerSupply, WallCircuit
from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact, round_up

BTU_H_PER_W = 3.412


class Power(NamedTuple):
    load_w: int
    supply: PowerSupply
    wall_w: int
    circuit: WallCircuit


def ordinary_outlet(catalog: Catalog) -> WallCircuit | None:
    return min(catalog.on_sale(WallCircuit), key=lambda circuit: circuit.continuous_w, default=None)


def peak_load_w(gpu: Gpu, cards: int, board: Board, modules: int, c: Conventions) -> int:
    """`modules` counts DIMMs and drives."""
    return round_up(cards * gpu.tdp_w + board.cpu_tdp_w + c.box_base_w + modules * c.box_module_w)


def choose_power(load_w: int, outlet: WallCircuit | None, catalog: Catalog) -> Power | None:
    """The cheapest supply on the room's outlet, or else on the smallest circuit that takes one."""
    usable = 1 - catalog.sizing.box_psu_spare
    supplies = [s for s in catalog.best_buys(PowerSupply) if load_w <= exact(s.output_w * usable)]
    circuits = sorted(catalog.on_sale(WallCircuit), key=lambda circuit: circuit.continuous_w)
    for circuit in [outlet, *circuits] if outlet else circuits:
        for supply in supplies:
            wall_w = round_up(load_w / supply.efficiency)
            if supply.min_input_v <= circuit.volts and wall_w <= circuit.continuous_w:
                return Power(load_w, supply, wall_w, circuit)
    return None
