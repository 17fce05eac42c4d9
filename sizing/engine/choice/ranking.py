"""Which candidate to recommend: each platform alone, or an HGX pool beside a PCIe pool."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import inf
from typing import NamedTuple

from sizing.engine.catalog.platform import Platform
from sizing.engine.choice.brief import Brief, Choice
from sizing.engine.choice.budget import budget_usd, most_nodes
from sizing.engine.choice.candidates import Candidate
from sizing.engine.common.search import ranked
from sizing.engine.compute.pools import Placement


class Recommendation(NamedTuple):
    """A `Choice`, with what it was made for."""

    brief: Brief
    chosen: Candidate
    singles: list[Candidate]
    suits_pcie: bool
    pcie_too_dear: bool


def recommend(brief: Brief) -> Recommendation:
    brief.known.choice = brief.known.choice or _for_its_build(brief)
    return Recommendation(brief, *brief.known.choice)


def _for_its_build(brief: Brief) -> Choice:
    if not brief.build.any_server:
        return _recommend(brief)
    usual = recommend(brief.as_build("standard")).chosen
    found = _recommend(brief, like=usual)
    if brief.build.survives_a_server:
        return found
    return found._replace(chosen=_no_dearer(brief, found.chosen, usual))


def _no_dearer(brief: Brief, lean: Candidate, usual: Candidate) -> Candidate:
    """The ranking puts some things before day one's price, but lean never costs more than standard."""
    if usual.unfit or usual.day_one.trace.blockers:
        return lean
    same = brief.on(usual.placement)
    if usual.spends_budget:
        options = brief.requirement.options
        same = replace(usual, requirement=usual.requirement.model_copy(update={"options": options}))
    sound = (each for each in (lean, same) if not (each.unfit or each.day_one.trace.blockers))
    return next((each for each in sound if each.day_one.total <= usual.day_one.total), usual)


def _does_the_work_of(usual: Candidate, other: Candidate) -> bool:
    """Where a count is all that says how much work there is, as many weaker or fewer GPUs would do less."""
    asked, theirs, own = usual.requirement, usual.placement.main, other.placement.main
    if not usual.open_tflops or usual.unfit or (usual.spends_budget and not _is_affordable(usual)):
        return True
    return own.gpu is theirs.gpu and (not asked.nodes or own.server_gpus == theirs.server_gpus)


def _recommend(brief: Brief, like: Candidate | None = None) -> Choice:
    catalog, pinned = brief.catalog, brief.pinned
    singles = [brief.on(Placement(platform)) for platform in brief.platforms]
    offered = [each for each in singles if not like or _does_the_work_of(like, each)]
    if brief.fills_budget:
        singles = offered = _filling_budget(offered, pinned)
    if owned := _on_owned(brief, singles):
        return Choice(owned, singles)
    if pinned:
        named = _recommendable(brief, [each for each in offered if each.placement.main in pinned])
        return Choice(best_of(named), singles)
    offered = _recommendable(brief, offered)
    pcie = (each for each in offered if not each.placement.main.is_hgx)
    suits_pcie = not brief.build.any_server and any(not (each.jobs_need_links or each.unfit) for each in pcie)
    if not suits_pcie and not offered[0].requirement.stated_gpus(1):
        offered += _two_pools(brief, offered, to_beat=best_of(offered))
    best = best_of(offered, suits_pcie=suits_pcie)
    if best.unfit:
        return Choice(min(offered, key=_nearest), singles, suits_pcie)
    # PCIe comes first for work that suits it, but not at a multiple of the HGX price. With a stated count
    # the prices say nothing, since the same number of different GPUs does different amounts of work.
    if suits_pcie and not best.compute.stated_gpus:
        multiple = Decimal(str(catalog.sizing.pcie_premium_multiple))
        cheapest = best_of(offered)
        if best.final.total > multiple * cheapest.final.total:
            return Choice(cheapest, singles, suits_pcie, pcie_too_dear=True)
    return Choice(best, singles, suits_pcie)


def _on_owned(brief: Brief, singles: Sequence[Candidate]) -> Candidate | None:
    """Owned servers carry work first, so more of the same are bought where they can do all of it."""
    weighed = {each.placement.main: each for each in singles}
    allowed = (each for each in brief.owned if not brief.pinned or each in brief.pinned)
    candidates = (weighed.get(each) or brief.on(Placement(each)) for each in allowed)
    return next((each for each in candidates if not each.unfit), None)


def _recommendable(brief: Brief, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Where there is no other: another build's largest server, and then one that is sold on request."""
    if own := [each for each in candidates if brief.build.recommends(each.placement.main)]:
        return own
    others = [each for each in candidates if not each.placement.main.server.only_when_pinned] or candidates
    most_gpus = max(each.placement.main.server_gpus for each in others)
    return [each for each in others if each.placement.main.server_gpus == most_gpus]


def best_of(offered: Sequence[Candidate], *, suits_pcie: bool = False) -> Candidate:
    if len(offered) == 1:
        return offered[0]
    ranks = _rank_unplanned, _rank_unchecked, _rank_unbuilt, _rank
    return next(ranked(offered, *(partial(rank, suits_pcie=suits_pcie) for rank in ranks)))


def _filling_budget(singles: list[Candidate], pinned: Sequence[Platform]) -> list[Candidate]:
    filled = [_filled(each) for each in singles]
    if any(_is_affordable(each) for each in filled):
        return filled
    if singles[0].tasks:
        return singles
    if pinned or not singles[0].requirement.coupled:
        return filled
    # No HGX server is within reach, so the budget is spent on cards that work alone, if it buys any.
    alone = [
        replace(each, requirement=each.requirement.model_copy(update={"coupled": False})) for each in singles
    ]
    return _filling_budget(alone, pinned)


def _filled(candidate: Candidate) -> Candidate:
    """Never with fewer servers than its work needs."""
    least = candidate.compute.pools[0].working_nodes
    nodes = least if candidate.unfit else max(least, most_nodes(candidate))
    return candidate.with_nodes(nodes, spends_budget=True)


def _is_affordable(candidate: Candidate) -> bool:
    return not candidate.unfit and candidate.day_one.total <= budget_usd(candidate)


def _two_pools(brief: Brief, singles: Sequence[Candidate], to_beat: Candidate) -> list[Candidate]:
    hgx = [each.placement.main for each in singles if each.placement.main.is_hgx]
    if len(brief.tasks) < 2 or not hgx:
        return []
    is_sound = not (to_beat.unfit or to_beat.day_one.trace.blockers or to_beat.final.trace.blockers)
    # Where the fewest servers of each kind already cost more, the work need not be planned on them.
    least_usd = min(each.fewest_servers_usd for each in singles if each.placement.main.is_hgx)
    left_usd = to_beat.final.total - least_usd if is_sound else None
    mixes = []
    for pcie in singles:
        side = pcie.placement.main
        if side.is_hgx or (left_usd is not None and pcie.fewest_servers_usd > left_usd):
            continue
        on_side = frozenset(index for index in range(len(pcie.tasks)) if _works_alone(pcie, index))
        if 0 < len(on_side) < len(pcie.tasks):
            mixes += [brief.on(Placement(main, side, on_side)) for main in hgx]
    return mixes


def _works_alone(pcie: Candidate, index: int) -> bool:
    alone = replace(pcie, tasks=[pcie.tasks[index]], placement=Placement(pcie.placement.main))
    plan = alone.compute.plans[0]
    # A share may spread a training run, or coupled HPC, over several GPUs.
    may_spread = plan.task.is_flexible and plan.task.share and pcie.compute.plans[index].together > 1
    return not (alone.unfit or may_spread)


def _nearest(candidate: Candidate) -> tuple[bool, bool, float]:
    """Where none can serve, show the one that comes closest."""
    unsuitable = any(finding.code != "latency_unreachable" for finding in candidate.unfit)
    return (
        unsuitable,
        not candidate.placement.main.is_hgx,
        -candidate.compute.pools[0].gpu.memory_bandwidth_gb_s,
    )


class _Rank(NamedTuple):
    """Candidates are compared field by field, and the lower wins.

    Building a candidate is slow, so each is first given quicker, provisional ranks. A field that is not yet
    known keeps its default, the best value, so that a provisional rank never rules out the real winner.
    """

    unfit: bool = False  # its GPUs can't do the work
    catalog_gap: bool = False
    blocked: bool = False
    shortfall_gpus: int = 0
    blocked_later: bool = False
    needless_hgx: bool = False  # it is HGX, and PCIe would do
    minus_tflops: float = 0  # a budget that is filled should buy the fastest design
    usd: Decimal = Decimal(0)


def _rank_unplanned(candidate: Candidate, *, suits_pcie: bool) -> _Rank:
    """From the server's price alone."""
    return _Rank(
        needless_hgx=suits_pcie and candidate.placement.main.is_hgx,
        minus_tflops=-inf if candidate.spends_budget else 0,
        usd=candidate.fewest_servers_usd,
    )


def _rank_unchecked(candidate: Candidate, *, suits_pcie: bool) -> _Rank:
    """With its GPUs counted."""
    if candidate.jobs_need_links:
        return _Rank(unfit=True)
    return _Rank(
        needless_hgx=suits_pcie and candidate.placement.main.is_hgx,
        minus_tflops=-candidate.training_tflops if candidate.spends_budget else 0,
        usd=candidate.least_final_usd,
    )


def _rank_unbuilt(candidate: Candidate, *, suits_pcie: bool) -> _Rank:
    """With its GPUs checked against the work."""
    if candidate.unfit:
        return _Rank(unfit=True)
    return _rank_unchecked(candidate, suits_pcie=suits_pcie)._replace(shortfall_gpus=candidate.shortfall_gpus)


def _rank(candidate: Candidate, *, suits_pcie: bool) -> _Rank:
    if candidate.unfit:
        return _Rank(unfit=True)
    blockers = candidate.day_one.trace.blockers
    return _Rank(
        catalog_gap=any(finding.code == "catalog_gap" for finding in blockers),
        blocked=bool(blockers),
        shortfall_gpus=candidate.shortfall_gpus,
        blocked_later=bool(candidate.final.trace.blockers),
        needless_hgx=suits_pcie and candidate.placement.main.is_hgx,
        minus_tflops=-candidate.training_tflops
        if candidate.spends_budget and _is_affordable(candidate)
        else 0,
        usd=candidate.final.total,
    )
