"""The cheapest parts that carry a given set of cards."""

from collections.abc import Sequence
from decimal import Decimal

from sizing.engine.box.power import Power, choose_power, peak_load_w
from sizing.engine.box.storage import Drives, choose_drives
from sizing.engine.catalog.box_parts import Board, Chassis, Cooler, WallCircuit
from sizing.engine.catalog.parts import Dimm, Gpu, Part
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.words import count, rough
from sizing.engine.design.box import StorageNeed

CARD_COUNTS = (1, 2, 4)
_USUAL_SLOT_WIDTH = 2


class NoBoxError(Exception):
    """The message says why, in a sentence fit for the buyer."""


@record
class Machine:
    gpu: Gpu
    cards: int
    board: Board
    cooler: Cooler
    dimm: Dimm
    dimms: int
    hot: Drives
    cold: Drives | None
    chassis: Chassis
    power: Power

    @property
    def ram_gb(self) -> int:
        return self.dimm.capacity_gb * self.dimms

    @property
    def parts(self) -> list[tuple[Part, int]]:
        drives = [self.hot, self.cold] if self.cold else [self.hot]
        return [
            (self.gpu, self.cards),
            (self.board, 1),
            (self.cooler, 1),
            (self.dimm, self.dimms),
            (self.chassis, 1),
            (self.power.supply, 1),
            *drives,
        ]

    @lazy
    def price(self) -> Decimal:
        return sum(((part.price or Decimal(0)) * quantity for part, quantity in self.parts), Decimal(0))

    def suits(self, outlet: WallCircuit | None) -> bool:
        return outlet is None or self.power.circuit.sku == outlet.sku


def box_gpus(catalog: Catalog) -> list[Gpu]:
    """Cheapest first."""
    return [gpu for gpu in catalog.on_sale(Gpu) if gpu.workstation and gpu.for_sale and gpu.price is not None]


def _takes(board: Board, cards: int, catalog: Catalog) -> bool:
    c = catalog.sizing
    lanes = cards * c.box_lanes_per_gpu + c.box_lanes_per_drive
    return cards <= min(board.max_gpus, board.x16_slots, board.memory_channels) and lanes <= board.pcie_lanes


def _memory(board: Board, cards: int, least_gb: float, catalog: Catalog) -> tuple[Dimm, int] | None:
    """In pairs of one size, with a channel filled for each card."""
    options = []
    for dimm in catalog.best_buys(Dimm):
        if dimm.dimm_type == board.dimm_type:
            dimms = 2 * round_up(max(cards, least_gb / dimm.capacity_gb) / 2)
            if dimms <= board.dimm_slots and dimms * dimm.capacity_gb <= board.max_ram_gb:
                options.append((dimm, dimms))
    return min(options, key=lambda option: option[0].price * option[1], default=None)


def _on_board(
    gpu: Gpu,
    cards: int,
    board: Board,
    least_ram_gb: float,
    needs: Sequence[StorageNeed],
    outlet: WallCircuit | None,
    catalog: Catalog,
) -> Machine:
    slots = cards * (gpu.slot_width or _USUAL_SLOT_WIDTH)
    cases = [c for c in catalog.best_buys(Chassis) if cards <= c.max_gpus and slots <= c.expansion_slots]
    cooler = next((c for c in catalog.best_buys(Cooler) if board.cpu_tdp_w <= c.max_cpu_w), None)
    if not cases or not cooler:
        raise NoBoxError(
            f"The catalog has no {'CPU cooler' if cases else 'case'} for {count(cards, 'card')}."
        )
    memory = _memory(board, cards, least_ram_gb, catalog)
    if not memory:
        raise NoBoxError(f"The catalog has no board and DIMMs for {round_up(least_ram_gb):,} GB of RAM.")
    drives = choose_drives(needs, board, cards, max(case.drive_bays for case in cases), catalog)
    if not drives:
        raise NoBoxError(
            f"The catalog's drives can't fit {rough(sum(n.tb for n in needs))} TB of data in a box."
        )
    hot, cold = drives
    bays = cold.quantity if cold else 0
    # The smallest case that will do, though a larger one can cost a few dollars less.
    chassis = min((case for case in cases if bays <= case.drive_bays), key=lambda case: case.max_gpus)
    load_w = peak_load_w(gpu, cards, board, memory[1] + hot.quantity + bays, catalog.sizing)
    power = choose_power(load_w, outlet, catalog)
    if not power:
        raise NoBoxError(
            f"No power supply and outlet in the catalog carry {cards} × {gpu.name} ({load_w:,} W) "
            "with enough to spare."
        )
    return Machine(gpu, cards, board, cooler, *memory, hot, cold, chassis, power)


def assemble(
    gpu: Gpu,
    cards: int,
    needs: Sequence[StorageNeed],
    outlet: WallCircuit | None,
    catalog: Catalog,
    offloaded_gb: float = 0,
) -> Machine:
    """A build that suits the outlet wins over a cheaper one that does not."""
    c = catalog.sizing
    least_ram_gb = max(cards * gpu.memory_gb * c.box_ram_ratio, offloaded_gb + c.box_system_ram_gb)
    machines: list[Machine] = []
    refusal = f"No board in the catalog takes {count(cards, 'card')}."
    for board in catalog.best_buys(Board):
        # Boards come cheapest first, so once one and the cards cost more than a whole build, none can win.
        bare_price = board.price + cards * (gpu.price or 0)
        if any(machine.price <= bare_price and machine.suits(outlet) for machine in machines):
            break
        if _takes(board, cards, catalog):
            try:
                machines.append(_on_board(gpu, cards, board, least_ram_gb, needs, outlet, catalog))
            except NoBoxError as error:
                refusal = str(error)
    if not machines:
        raise NoBoxError(refusal)
    return min(machines, key=lambda machine: (not machine.suits(outlet), machine.price))
