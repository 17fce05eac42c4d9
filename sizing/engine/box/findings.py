"""What the buyer of a box should know."""

from contextlib import suppress

from sizing.engine.box.bill import box_total
from sizing.engine.box.caveats import grows, outlet_caveat
from sizing.engine.box.fit import stated_cards
from sizing.engine.box.offload import Offload
from sizing.engine.box.parts import NoBoxError
from sizing.engine.box.search import Option, Search
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, dollars, number, rough
from sizing.engine.compute.findings import warn_consumer_gpu
from sizing.engine.compute.hpc import HpcPlan
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def _block_offload(offload: Offload, trace: Trace) -> None:
    plan = offload.plan
    remedy = "Split the model across cards instead, use a lower precision"
    if isinstance(plan, JobPlan):
        message = f"With part of it offloaded to RAM, {plan.task.label} would miss its deadline."
        trace.block("platform_unsuitable", message, f"{remedy}, or allow more days.")
    else:
        trace.block(
            "latency_unreachable",
            f"With {rough(offload.gb)} GB offloaded to RAM, {plan.task.label} can't carry its load inside "
            f"the limits: it takes about {rough(plan.peak.ttft_ms)} ms to the first token and "
            f"{rough(plan.peak.itl_ms)} ms between tokens.",
            f"{remedy}, or relax the limits.",
        )


def _note_work(option: Option, trace: Trace) -> None:
    for plan in option.fit.plans:
        plan.note(trace)
        if isinstance(plan, HpcPlan) and plan.together > 1:
            message = (
                f"{plan.task.label} has cards that work as one, over PCIe: far slower than a server's NVLink."
            )
            trace.warn("box_pcie_link", message, "Try your own code on two PCIe cards before ordering.")
        if plan.task.serves:
            message = "One box does the serving: while it is down, so is the service."
            trace.note("single_point_of_failure", message, "Buy a second if the service must stay up.")
    for offload in option.fit.offloads.values():
        if not offload.meets_limits:
            _block_offload(offload, trace)


def _note_card_size(option: Option, search: Search, catalog: Catalog, trace: Trace) -> None:
    c, machine = catalog.sizing, option.machine
    params_b = search.params_b
    if search.has_small_cards(machine):
        remedy = "Leave the card open and put latency first."
        if larger := next((gpu for gpu in search.gpus if gpu.memory_gb >= c.box_preferred_card_gb), None):
            with suppress(NoBoxError):
                roomier = search.on(larger).machine
                remedy = f"A box with {roomier.cards} × {larger.name} costs {dollars(roomier.price)}."
        trace.note(
            "box_small_cards",
            f"The work fits, but for models over {number(c.box_large_model_b)} billion parameters, cards of "
            f"{number(c.box_preferred_card_gb)} GB or more leave room for longer prompts and larger batches.",
            remedy,
        )
    if params_b > c.box_several_cards_b and machine.cards == 1:
        message = f"A model of {rough(params_b)} billion parameters leaves little room on one card."
        trace.note("box_one_card", message, "Ask for 2 GPUs if prompts, batches or the model will grow.")


def _note_answers(option: Option, requirement: Requirement, catalog: Catalog, trace: Trace) -> None:
    machine, needed, budget = option.machine, option.fit.needed_cards, requirement.budget_usd
    if not option.fit.plans:
        message = "No workload was given, so nothing shows that this is the right number of cards."
        trace.warn("count_without_workload", message, "Name the models and the load, and it is derived.")
    elif needed > (stated := stated_cards(requirement) or needed):
        message = f"The work needs {count(needed, 'card')}, and you asked for {stated}."
        if needed > machine.cards:
            message += " The speeds shown are for the cards needed, and won't be reached with fewer."
        trace.warn("undersized", message, f"Raise the count to {needed}, or leave it open.")
    if budget and (total := box_total(machine, requirement, catalog)) > budget:
        trace.warn(
            "over_budget",
            f"The cheapest box for this costs {dollars(total)}, over the budget of {dollars(budget)}.",
            "Use a smaller model or a lower precision, lower the load, or rent.",
        )
    if grows(requirement):
        message = "This box is sized for today's work, and takes no planned growth."
        trace.warn("box_cannot_grow", message, "Size a cluster if the growth is likely, or add boxes later.")
    if requirement.platform not in (None, machine.gpu.sku):
        message = f"The {catalog.gpus[requirement.platform or ''].name} is not offered in a desk-side box."
        trace.note("platform_not_in_box", f"{message} The {machine.gpu.name} is used.", "Or size a cluster.")


def note_box(
    option: Option, search: Search, requirement: Requirement, catalog: Catalog, trace: Trace
) -> None:
    machine = option.machine
    if caveat := outlet_caveat(machine, search.outlet, catalog):
        code: FindingCode = "outlet_too_small" if search.outlet else "outlet_unconfirmed"
        remedy = "Have an electrician fit one first"
        trace.warn(
            code, caveat, f"{remedy}." if search.outlet else f"{remedy}, or say which outlet you have."
        )
    _note_answers(option, requirement, catalog, trace)
    _note_work(option, trace)
    _note_card_size(option, search, catalog, trace)
    if machine.gpu.consumer:
        warn_consumer_gpu(machine.gpu.name, trace)
