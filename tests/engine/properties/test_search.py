"""The shortcuts that make sizing quick never change its answer."""

from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from sizing.engine.search import least
from tests.engine.properties.proving import searching, sized
from tests.engine.properties.strategies import requests


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1))
def test_least_is_the_first_of_the_lowest(bounds_and_gaps):
    def rank(place):
        return (sum(bounds_and_gaps[place]),)

    places = range(len(bounds_and_gaps))
    assert least(places, rank, lambda place: bounds_and_gaps[place][:1]) == min(places, key=rank)


def build_every_one(options, rank, at_best):
    assert all(at_best(option) <= rank(option) for option in options)
    return min(options, key=rank)


@searching
@given(requests().map(lambda answers: answers | {"platform": None}))
@example({"budget_usd": 3_000_000})
@example({"gpus": 64, "growth": {"load_factor": 2}, "site": {"rack_kw": 12}})
def test_the_platform_is_the_one_that_building_every_candidate_gives(answers):
    quickly = sized(answers)
    with patch("sizing.engine.platforms.least", build_every_one):
        assert sized(answers) == quickly
