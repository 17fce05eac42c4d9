"""The shared storage tiers: what is asked of each, and what is built."""

from sizing.documents.formats import share
from sizing.documents.sections.blocks import Fact, Panel, Section
from sizing.documents.sections.source import Source, sentence
from sizing.engine.common.words import number, rough
from sizing.engine.design.storage import Tier

_BOUND_BY = {
    "protection": "The fewest that protect the data",
    "read": "Set by the read rate",
    "write": "Set by the write rate",
    "capacity": "Set by capacity",
}


def storage_section(source: Source) -> Section:
    design = source.design
    tiers = (("storage", "Fast file tier", design.storage), ("archive", "Object tier", design.archive))
    panels = [_panel(source, path, title, tier) for path, title, tier in tiers if tier]
    lede = (
        "" if design.storage else "No shared fast tier is quoted: each server works from its own NVMe drives."
    )
    return Section("storage", "Storage", panels, lede)


def _panel(source: Source, path: str, title: str, tier: Tier) -> Panel:
    supplier = "" if tier.quoted else " You supply this tier, so it is specified and not priced."
    return Panel(
        title,
        lede=sentence(tier.description) + supplier,
        facts=[*_built(source, path, tier), *_demand(source, path, tier), *_checkpoints(source, path, tier)],
        notes=source.notes(("Layout", tier.layout), ("Good practice", tier.advice)),
        steps=source.other_steps(path),
    )


def _size(amount: float, unit: str) -> str:
    return f"{number(round(amount, 1) if amount >= 10 else amount)} {unit}"


def _built(source: Source, path: str, tier: Tier) -> list[Fact]:
    if not tier.nodes:
        return []
    drives = f"Of {number(tier.raw_tb)} TB raw, on {number(tier.drive_tb or 0)} TB drives"
    return [
        Fact(
            "Nodes", f"{tier.nodes:,}", _BOUND_BY.get(tier.bound_by or "", ""), source.steps(f"{path}.nodes")
        ),
        Fact(
            "Usable capacity",
            _size(tier.plannable_tb, "TB"),
            drives,
            source.steps(f"{path}.raw_tb", f"{path}.plannable_tb"),
        ),
    ]


def _demand(source: Source, path: str, tier: Tier) -> list[Fact]:
    needed = _size(tier.needed_tb, "TB") if tier.needed_tb else "Not stated"
    facts = [Fact("Capacity needed", needed, steps=source.steps(f"{path}.needed_tb"))]
    code = "replica3" if tier.protection == "replica3" else "ec"
    for way, demand, built in (
        ("read", tier.read_gb_s, tier.built_read_gb_s),
        ("write", tier.write_gb_s, tier.built_write_gb_s),
    ):
        steps = source.steps(f"{path}.{way}_gb_s", f"{path}.built_{way}_gb_s")
        if built:
            note = f"{number(demand)} GB/s needed" if demand else ""
            estimated = source.estimated(tier.node, f"{way}_{code}_gb_s")
            facts.append(Fact(f"{way.title()} rate", f"{number(built)} GB/s", note, steps, estimated))
        elif demand:
            facts.append(Fact(f"{way.title()} rate needed", f"{number(demand)} GB/s", steps=steps))
    return facts


def _checkpoints(source: Source, path: str, tier: Tier) -> list[Fact]:
    if not tier.checkpoint_gb:
        return []
    saves = tier.checkpoints
    written = f"Written in about {rough(saves.write_s)} s" if saves else ""
    steps = source.steps(f"{path}.checkpoint_gb", f"{path}.checkpoints.write_s")
    facts = [Fact("One checkpoint", _size(tier.checkpoint_gb, "GB"), written, steps)]
    if saves:
        every = f"Saving every {number(saves.interval_min)} min; best is {rough(saves.best_interval_min)} min"
        lost = share(saves.lost_fraction) if saves.lost_fraction >= 0.001 else "under 0.1%"
        facts.append(Fact("GPU time lost to saving", lost, every, source.other_steps(f"{path}.checkpoints")))
    return facts
