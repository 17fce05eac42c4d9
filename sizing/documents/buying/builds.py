"""The builds side by side: as cards on a page, and as a table in a document."""

from sizing.documents.sections.blocks import Column, Panel, Row, Section, Table
from sizing.engine.common.words import dollars, kilowatts
from sizing.engine.design.advice import BuildOption
from sizing.engine.design.result import Design


def shown_builds(design: Design) -> list[tuple[str, BuildOption]]:
    """Each with its title. Those that come out alike share one."""
    return [
        (
            " and ".join(o.build for o in design.builds if each.build in (o.build, o.same_as)).capitalize(),
            each,
        )
        for each in design.builds
        if not each.same_as
    ]


def builds_section(design: Design) -> Section:
    shown = shown_builds(design)
    figures = (Column(name, numeric=True) for name in ("GPUs", "Power", "List total"))
    table = Table("The builds", [Column("Build"), *figures], [_row(*each) for each in shown])
    panels = [Panel("", tables=[table])] if len(shown) > 1 else []
    lede = "The same work, inside the same limits." if panels else ""
    return Section("builds", "Other ways to build it", panels, lede)


def _row(title: str, option: BuildOption) -> Row:
    heading = f"{title}{'' if option.offer else ' (this design)'}: {option.hardware}"
    if not option.buildable:
        return Row(heading, ["", "", "Can’t be built"], option.reason or "")
    cells = [f"{option.gpus:,}", kilowatts(option.headline.kw), dollars(option.total)]
    return Row(heading, cells, " ".join([f"{option.purpose}.", *option.gives_up]), total=not option.offer)
