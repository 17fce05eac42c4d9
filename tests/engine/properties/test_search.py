"""The shortcuts that make sizing quick never change its answer."""

import gc
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sizing.engine.catalog.memo import Recent
from sizing.engine.catalog.parts import Drive
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.search import RUNG, highest_within, ranked
from sizing.engine.design.inventory import End
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from tests.engine.properties.proving import searching, sized
from tests.engine.properties.strategies import CATALOG, requests
from tools.benchmark.requirements import varied
from tools.benchmark.tenfold import variant, with_own_gpu

on_any_platform = requests().map(lambda answers: answers | {"platform": None})


def with_twelve_platforms():
    catalog = CATALOG.model_dump(mode="json")
    others = [
        with_own_gpu(variant(part, n), n) if part["kind"] == "gpu_server" else variant(part, n)
        for part in catalog["parts"]
        for n in (2, 8)
    ]
    return Catalog.model_validate(catalog | {"parts": catalog["parts"] + others})


LARGER = with_twelve_platforms()


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(0, 3))))
def test_ranking_by_guesses_is_sorting(parts):
    guesses = [lambda place, known=known: (sum(parts[place][:known]),) for known in (1, 2, 3)]
    places = range(len(parts))
    assert list(ranked(places, *guesses)) == sorted(places, key=guesses[-1])


@given(st.floats(0.01, 2000), st.floats(0.2, 8))
def test_aiming_finds_the_highest_rung_within_the_limit(crossing, power):
    def strain(load):
        return (load / crossing) ** power

    found = highest_within(strain, 0.1, 1000)
    assert strain(found) <= 1 if found else strain(0.1) > 1
    assert found in (0, 1000) or strain(1.000001 * found / RUNG) > 1


def build_every_one(options, *guesses):
    assert all(guess(option) <= guesses[-1](option) for option in options for guess in guesses)
    return iter(sorted(options, key=guesses[-1]))


def check_against_no_shortcut(answers, catalog):
    requirement = parse(Requirement, answers)
    quickly = size(requirement, catalog)
    with (
        patch("sizing.engine.choice.ranking.ranked", build_every_one),
        patch("sizing.engine.choice.candidates.ranked", build_every_one),
        patch.object(Recent, "get", lambda self, catalog, question, work: work()),
        patch.object(Catalog, "best_buys", Catalog.on_sale),
    ):
        assert size(requirement, catalog) == quickly


@searching
@given(on_any_platform, st.sampled_from([CATALOG, LARGER]))
@example({"budget_usd": 3_000_000}, CATALOG)
@example({"gpus": 64, "growth": {"load_factor": 2}, "site": {"rack_kw": 12}}, CATALOG)
@example({"gpus": 16, "growth": {"outlook": "proof_of_concept"}}, LARGER)
@example({"gpus": 4096, "options": {"fat_tree": True}, "storage": {"protection": "raid"}}, LARGER)
def test_any_design_is_the_one_that_building_every_candidate_gives(answers, catalog):
    check_against_no_shortcut(answers, catalog)


@pytest.mark.parametrize("name", varied(0))
def test_usual_designs_are_too(name):
    check_against_no_shortcut(varied(0)[name], LARGER)


def serving(**more):
    return {"workloads": [{"kind": "inference", "model": "llama-3.1-70b", "concurrent_requests": 50, **more}]}


@pytest.mark.parametrize("limits", [{}, {"max_itl_ms": 1}])
def test_what_was_sized_before_leaves_no_mark(limits):
    later = serving(name="Later", concurrent_requests=900, **limits)
    Recent.forget_all()
    afresh = sized(later)
    Recent.forget_all()
    sized(serving(name="Earlier", **limits))
    size(parse(Requirement, later), LARGER)
    assert sized(later) == afresh


@searching
@given(requests())
def test_a_shortlist_is_the_head_of_the_alternatives_and_changes_no_advice(answers):
    whole, short = (size(parse(Requirement, answers), LARGER, shortlist=cut) for cut in (False, True))
    assert short.alternatives == whole.alternatives[:5]
    assert (short.bom, short.findings, short.savings) == (whole.bom, whole.findings, whole.savings)


def test_of_parts_with_the_same_figures_only_the_cheapest_is_a_best_buy():
    # The second variant costs 95% of its original, and the eighth 107%.
    assert {drive.sku for drive in LARGER.best_buys(Drive)} == {
        f"{drive.sku}-v2" for drive in CATALOG.on_sale(Drive)
    }


@pytest.mark.parametrize("name", varied(0))
def test_a_sizing_leaves_nothing_for_the_collector(name):
    sized(varied(0)[name])
    gc.collect()
    gc.disable()
    try:
        sized(varied(1)[name])
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize("usd", [400_000, 1_000_000, 2_010_000, 9_000_000])
def test_a_budget_buys_the_most_servers_that_it_covers(usd):
    def total(nodes):
        return sized({"nodes": nodes, "platform": "h200"}, explain=False).bom.total

    nodes = sized({"budget_usd": usd, "platform": "h200"}, explain=False).pools[0].nodes
    assert total(nodes) <= usd < total(nodes + 1)


small = st.integers(1, 5)
shared = {"first": st.integers(0, 3), "shift": st.integers(0, 7), "step": st.integers(1, 2)}
in_runs = st.builds(End, st.just("leaf"), st.just("port"), every=small, **shared)
in_turn = st.builds(End, st.just("leaf"), st.just("port"), cycle=small, block=st.none() | small, **shared)
ranges = st.builds(range, st.integers(0, 12), st.integers(0, 40))


@settings(derandomize=True, max_examples=300)
@given(in_runs | in_turn, ranges.filter(len), ranges)
def test_links_are_counted_as_following_each_one_would(end, devices, links):
    landing = [link for link in links if end.device(link) in devices]
    assert end.count_at(devices, links) == len(landing)
    if not end.cycle:
        assert [link for link in end.run_at(devices, links.stop) if link in links] == landing
