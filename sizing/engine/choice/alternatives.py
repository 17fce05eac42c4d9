"""What each of the other platforms would cost, or why it can't serve."""

from functools import partial
from itertools import chain, groupby, islice

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.candidates import Candidate, by_price, cheapest_first
from sizing.engine.choice.ranking import Recommendation, best_of
from sizing.engine.cluster.headline import headline
from sizing.engine.common.exact import figure
from sizing.engine.common.words import dollars
from sizing.engine.compute.findings import USE_HGX
from sizing.engine.design.advice import Alternative
from sizing.engine.design.changes import Change
from sizing.engine.design.trace import Trace

SHORTLIST = 5


def alternatives(
    recommendation: Recommendation, most: int | None, *, all_platforms: bool = False
) -> tuple[Alternative, ...]:
    """By `_standing` and then price, and last those that can't serve. With `most`, the rest aren't built."""
    others = recommendation.singles if all_platforms else _others(recommendation)
    standing = partial(_standing, catalog=recommendation.brief.catalog)
    enough = (
        each
        for _, alike in groupby(sorted(others, key=standing), standing)
        for each in (cheapest_first if most else by_price)(list(alike))
        if each.shortfall_gpus <= recommendation.chosen.shortfall_gpus
    )
    serving = list(islice(enough, most))
    rest = (each for each in others if not any(each is other for other in serving))
    return tuple(_alternative(each, recommendation) for each in islice(chain(serving, rest), most))


def _standing(candidate: Candidate, catalog: Catalog) -> int:
    """Those that could be recommended, those sold on request, and then their liquid-cooled twins."""
    platform = candidate.placement.main
    if not platform.server.only_when_pinned:
        return 0
    has_air_twin = any(not each.server.liquid_share for each in catalog.platforms[platform.gpu.sku])
    return 2 if platform.server.liquid_share and has_air_twin else 1


def _others(recommendation: Recommendation) -> list[Candidate]:
    """Where a build takes servers of any size, each GPU is listed once, in the size that suits best."""
    chosen, brief = recommendation.chosen, recommendation.brief
    others = [each for each in recommendation.singles if each.placement != chosen.placement]
    if not brief.build.any_server:
        return others
    sizes: dict[str, list[Candidate]] = {}
    for each in others:
        server = each.placement.main.server
        if (
            server.only_when_pinned
            or brief.requirement.pins.server
            or server.gpu != chosen.placement.main.gpu.sku
        ):
            sizes.setdefault(server.sku if server.only_when_pinned else server.gpu, []).append(each)
    return [best_of(each) for each in sizes.values()]


def _alternative(candidate: Candidate, recommendation: Recommendation) -> Alternative:
    platform, server_name = candidate.placement.main, _server_name(candidate, recommendation)
    named = partial(
        Alternative,
        platform=platform.gpu.sku,
        name=platform.gpu.name,
        server=platform.server.sku,
        server_name=server_name and server_name.removeprefix("the "),
    )
    if blockers := candidate.unfit or candidate.day_one.trace.blockers:
        return named(reason=blockers[0].message)
    if candidate.shortfall_gpus > recommendation.chosen.shortfall_gpus:
        needed = candidate.compute.needed_gpus
        return named(reason=f"The work needs {needed:,} of these GPUs, more than the stated count.")
    figures = headline(candidate.day_one)
    return named(
        gpus=figures.gpus,
        total=figures.total,
        why_not=_why_not(candidate, recommendation),
        headline=figures,
        work=figure(candidate.work_against(recommendation.chosen)),
        offer=_offer(candidate, recommendation),
    )


def _server_name(candidate: Candidate, recommendation: Recommendation) -> str | None:
    """None where its GPU's name says which server it is. Cooling is often all that tells two apart."""
    platform, brief = candidate.placement.main, recommendation.brief
    if not brief.shares_gpu(platform):
        return None
    is_liquid = bool(platform.server.liquid_share)
    siblings = brief.catalog.platforms[platform.gpu.sku]
    if platform.is_hgx and sum(bool(each.server.liquid_share) == is_liquid for each in siblings) == 1:
        return f"{platform.gpu.name} servers" + " (liquid-cooled)" * is_liquid
    return f"the {platform.server.name}"


def _offer(candidate: Candidate, recommendation: Recommendation) -> Change:
    name = _server_name(candidate, recommendation) or candidate.placement.main.gpu.name
    patch = recommendation.brief.moving_to(candidate)
    return Change(label=f"Move to {name}", total=candidate.day_one.total, set=patch)


def _why_not(candidate: Candidate, recommendation: Recommendation) -> str:
    chosen = recommendation.chosen
    if candidate.placement.main.server.only_when_pinned:
        consumer = candidate.compute.pools[0].gpu.consumer
        return (
            "A consumer card, whose driver licence limits data-center use."
            if consumer
            else "Offered only on request."
        )
    if chosen.spends_budget and candidate.training_tflops < chosen.training_tflops:
        slower = max(0.01, 1 - candidate.training_tflops / chosen.training_tflops)
        return f"The {candidate.compute.gpus:,} that the budget buys are about {slower:.0%} slower in all."
    if candidate.work_against(chosen) < 1 and candidate.day_one.total < chosen.day_one.total:
        return "As many of these GPUs do less work."
    if candidate.day_one.total >= chosen.day_one.total:
        return "It costs more."
    if chosen.requirement.platform:
        return "Another platform was asked for."
    if later := candidate.final.trace.blockers:
        return f"At the horizon: {later[0].message}"
    if candidate.final.total >= chosen.final.total:
        return "It costs more by the horizon."
    return (
        "Work that fits one card goes on PCIe servers by default: they grow in smaller steps and draw "
        "less a rack."
    )


def block_slow_pcie(recommendation: Recommendation, trace: Trace) -> None:
    chosen = recommendation.chosen
    slow = not chosen.placement.main.is_hgx and any(plan.missed_limits for plan in chosen.compute.plans)
    if slow and any(each.placement.main.is_hgx and not each.unfit for each in recommendation.singles):
        message = "One PCIe card is too slow for these latency limits, which HGX servers meet."
        trace.block("platform_unsuitable", message, USE_HGX)


def note_cheaper(recommendation: Recommendation, trace: Trace, *, advise: bool) -> None:
    """The cheapest that could be recommended, and the cheapest that is sold only on request."""
    chosen = recommendation.chosen
    others = [each for each in recommendation.singles if each is not chosen and _does_as_much(each, chosen)]
    for on_request in (False, True):
        alike = [each for each in others if each.placement.main.server.only_when_pinned == on_request]
        if not (other := next(cheapest_first(alike, under=chosen.day_one.total), None)):
            continue
        platform, total = other.placement.main, other.day_one.total
        if platform.server.only_when_pinned:
            caution = _why_not(other, recommendation)
        elif chosen.compute.stated_gpus and platform.gpu is not chosen.placement.main.gpu:
            caution = "It does at least as much work, though its GPUs differ in memory and speed."
        elif recommendation.suits_pcie and platform.is_hgx and not chosen.placement.main.is_hgx:
            caution = (
                "It meets the same requirement. PCIe servers come first for work that fits one card, since "
                "they grow in smaller steps and draw less a rack, so a tighter limit can cost less than this."
            )
        else:
            caution = "It meets the same requirement."
        where = f", in {name}," if (name := _server_name(other, recommendation)) else ""
        trace.find(
            "note" if platform.server.only_when_pinned or chosen.requirement.platform else "warning",
            "cheaper_alternative",
            f"A design with {other.compute.gpus:,} {platform.gpu.name} GPUs{where} costs {dollars(total)}, "
            f"which is {dollars(chosen.day_one.total - total)} less at list prices.",
            caution,
            *([_offer(other, recommendation)] if advise else ()),
        )


def _does_as_much(other: Candidate, chosen: Candidate) -> bool:
    if not chosen.compute.stated_gpus:
        return True
    return other.shortfall_gpus <= chosen.shortfall_gpus and other.work_against(chosen) >= 1
