"""The running estimate beside the questions."""

from dataclasses import dataclass, field

from sizing.engine.common.words import count, dollars, kilowatts, listing
from sizing.quote.pricing import Quote
from upstation.projects.answers.work import KINDS
from upstation.projects.outcome import Outcome


@dataclass(frozen=True)
class Estimate:
    """`news` is the sentence that a screen reader hears when it changes."""

    news: str
    figures: list[tuple[str, str]] = field(default_factory=list)
    hardware: str = ""
    blocker: str = ""
    caution: str = ""
    split: list[tuple[str, str]] = field(default_factory=list)
    note: str = ""


def _fixed_quantities(quote: Quote) -> str:
    """Quantities that an engineer typed don't follow the answers, so the price may not be this design's."""
    fixed = [line for line in (*quote.lines, *quote.optional_lines) if line.computed_quantity is not None]
    fixed = [line for line in fixed if line.quantity_overridden or line.optional]
    if not fixed:
        return ""
    line = max(fixed, key=lambda each: (each.computed_quantity or 0) * each.unit_price)
    priced = "none" if line.optional else f"{line.quantity:,}"
    others = f" So it is with {count(len(fixed) - 1, 'other line')}." if len(fixed) > 1 else ""
    return (
        f"{line.description}: these answers need {line.computed_quantity:,}, but the price is for {priced}, "
        f"as a sales engineer set it.{others}"
    )


def estimate_of(outcome: Outcome) -> Estimate:
    design, quote = outcome.design, outcome.quote
    if design is None or quote is None:
        faults = [error["message"] for error in outcome.errors if error["field"]]
        return Estimate(f"No estimate yet. {faults[0]}" if faults else "It appears with your first answer.")
    blocker = "" if design.buildable else design.findings[0].message
    if not design.pools:
        return Estimate(f"This can’t be built as it stands. {blocker}")
    headline, price = design.headline, dollars(quote.total)
    is_box = design.deployment == "workstation"
    machines = "1 box" if is_box else count(headline.nodes, "node")
    needed = f" The work needs {headline.needed_gpus:,}." if 0 < headline.needed_gpus < headline.gpus else ""
    one_model = len({work.label for work in design.workloads}) == 1
    basis = "Planning prices, not an offer. " if design.bom.planning_prices else ""
    if quote.total != quote.computed_total:
        basis += "The price includes a sales engineer’s changes. "
    caution = _fixed_quantities(quote)
    return Estimate(
        news=(
            f"Estimate: {count(headline.gpus, 'GPU')}, {machines}, {kilowatts(headline.kw)}, {price}. "
            f"{blocker or caution}"
        ),
        figures=[
            ("GPUs", f"{headline.gpus:,}"),
            ("Boxes" if is_box else "Nodes", f"{headline.nodes:,}"),
            ("Power", kilowatts(headline.kw)),
            ("Price", price),
        ],
        hardware=listing([f"{pool.gpus:,} × {pool.name}" for pool in design.pools]) + f".{needed}",
        blocker=blocker,
        caution=caution,
        split=[
            (KINDS[work.kind] if one_model else f"{KINDS[work.kind]}: {work.label}", count(work.gpus, "GPU"))
            for work in (design.workloads if len(design.workloads) > 1 else ())
        ],
        note=f"{basis}Defaults stand in for what you haven’t answered.",
    )
