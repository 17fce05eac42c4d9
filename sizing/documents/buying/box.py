"""A box's parts, what it asks of the room, and the two ways to run a model larger than a card."""

from sizing.documents.formats import share
from sizing.documents.sections.blocks import Column, Fact, Notes, Panel, Row, Section, Table
from sizing.documents.sections.source import Source, joined
from sizing.engine.catalog.box_parts import Board, PowerSupply, WallCircuit
from sizing.engine.common.words import count, number, rough
from sizing.engine.design.box import Box, Oversized, Way

_NONE = "–"


def box_section(source: Source) -> Section:
    box = source.design.box
    if not box:
        return Section("box", "The box", [])
    panels = [
        _parts(source, box),
        _room(source, box),
        *map(_ways, box.oversized[: source.room.workload_panels]),
    ]
    return Section("box", "The box", panels, source.design.platform_reason)


def _parts(source: Source, box: Box) -> Panel:
    board, spare = source.design.parts[box.board], source.design.pools[0].spare_gpus
    assert isinstance(board, Board)  # noqa: S101
    facts = [
        Fact(
            "Cards",
            f"{box.cards} × {source.name(box.gpu)}",
            joined([f"{number(box.vram_gb)} GB in all", f"{spare} spare" if spare else ""]),
            source.steps("pools.0.gpus"),
        ),
        Fact(
            "CPU and board",
            count(board.cpu_cores, "core"),
            joined([board.name, f"{box.lanes_used} of {board.pcie_lanes} PCIe lanes used"]),
            source.steps("box.lanes_used"),
        ),
        Fact(
            "RAM",
            f"{box.ram_gb:,} GB",
            joined([f"{box.dimms} × {source.name(box.dimm)}", f"about {rough(box.ram_gb_s)} GB/s"]),
            source.steps("box.ram_gb"),
        ),
        _drives(source, box, box.hot_drive, hot=True),
        *([_drives(source, box, box.cold_drive, hot=False)] if box.cold_drive else []),
        Fact("Case", "Desk-side tower", source.name(box.chassis)),
    ]
    lede = "Priced as parts: assembly and testing are not included."
    return Panel(box.name, lede, facts, notes=[Notes("Using the drives", box.advice)])


def _drives(source: Source, box: Box, sku: str, *, hot: bool) -> Fact:
    label, tb, drives = ("Hot", box.hot_tb, box.hot_drives) if hot else ("Cold", box.cold_tb, box.cold_drives)
    used_tb = sum(need.tb for need in box.stored if need.hot == hot)
    note = joined([f"{drives} × {source.name(sku)}", f"about {rough(used_tb)} TB used"])
    return Fact(f"{label} storage", f"{number(tb)} TB", note, source.steps(f"box.{label.lower()}_tb"))


def _room(source: Source, box: Box) -> Panel:
    supply, circuit = source.design.parts[box.power_supply], source.design.parts[box.circuit]
    assert isinstance(supply, PowerSupply)  # noqa: S101
    assert isinstance(circuit, WallCircuit)  # noqa: S101
    facts = [
        Fact(
            "Power supply",
            f"{number(supply.output_w)} W",
            joined([supply.name, f"{share(box.psu_spare)} spare at the {box.load_w:,} W peak"]),
            source.steps("box.power_supply"),
        ),
        Fact("Peak draw at the wall", f"{box.wall_w:,} W", "", source.steps("box.wall_w"), estimated=True),
        Fact("Wall circuit", circuit.name, f"For this box alone; carries {number(circuit.continuous_w)} W"),
        Fact("Peak heat", f"{box.heat_btu_h:,} BTU/h", estimated=True),
    ]
    return Panel("Power and cooling", box.cooling, facts)


def _about(value: float | None, unit: str = "") -> str:
    return _NONE if value is None else f"{rough(value)} {unit}".rstrip()


def _way(way: Way, *, serves: bool) -> Row:
    title = (
        "Split across cards" if way.way == "split" else "Offloaded to RAM"
    ) + " (this design)" * way.chosen
    latency = [_about(way.ttft_ms, "ms"), _about(way.itl_ms, "ms")] if serves else []
    verdict = "Yes" if way.meets_limits else "No" if way.cards else "Can’t run"
    return Row(title, [str(way.cards or _NONE), *latency, _about(way.tokens_per_s), verdict], way.description)


def _ways(work: Oversized) -> Panel:
    serves = any(way.itl_ms for way in work.ways)
    speeds = ["First token", "Between tokens"] * serves
    headings = ["Cards", *speeds, "Tokens a second", "Inside your limits" if serves else "In time"]
    columns = [Column("Way"), *(Column(heading, numeric=True) for heading in headings)]
    table = Table(f"Two ways to run {work.label}", columns, [_way(way, serves=serves) for way in work.ways])
    lede = (
        f"With its margin it needs about {rough(work.needed_gb)} GB, more than one {work.card} holds. "
        "Speeds are predictions; offloading has not been measured."
    )
    return Panel(f"{work.label}: split or offload", lede, tables=[table])
