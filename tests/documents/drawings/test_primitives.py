from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.documents.drawings import svg
from sizing.documents.drawings.axes import Axis, linear_axis, log_axis
from sizing.documents.drawings.bars import Bar, Limit, bar_chart
from sizing.documents.drawings.chart import Chart
from sizing.documents.drawings.lettering import shorten, width_of
from sizing.documents.drawings.palette import GREEN

figures = st.lists(st.floats(1e-6, 1e12), min_size=1, max_size=5)


@given(st.text())
def test_any_text_gives_well_formed_svg(words):
    root = fromstring(bar_chart(words, [Bar(words, 1, words)], limit=Limit(words, 2)))
    assert {node.tag.partition("}")[2] for node in root} <= {"title", "desc", "text", "rect", "path"}


def test_markup_in_a_label_is_shown_as_it_was_typed():
    words = '<b x="1">R&D</b>'
    assert fromstring(svg.drawing(words, "", 10, 10, [svg.text(0, 0, words)]))[2].text == words


@pytest.mark.parametrize("make_axis", [linear_axis, log_axis])
@given(values=figures)
def test_an_axis_covers_its_values_with_a_few_distinct_labels(make_axis, values):
    axis = make_axis("", values)
    assert axis.ticks[0] <= min(values)
    assert axis.ticks[-1] >= max(values) * (1 - 1e-12)
    assert 2 <= len({axis.label(tick) for tick in axis.ticks}) == len(axis.ticks) <= 20


@pytest.mark.parametrize("make_axis", [linear_axis, log_axis])
@pytest.mark.parametrize("values", [[], [0]])
def test_an_axis_with_nothing_to_show_still_has_a_length(make_axis, values):
    axis = make_axis("", values)
    assert (axis.fraction(axis.ticks[0]), axis.fraction(axis.ticks[-1])) == (0, 1)


def test_a_log_axis_gives_each_power_of_ten_the_same_room():
    assert log_axis("", [1, 10_000]).fraction(100) == pytest.approx(0.5)


@given(st.text(max_size=200), st.integers(20, 300))
def test_shortened_text_fits(words, room):
    assert width_of(shorten(words, room)) <= room + 1e-9


def test_bars_are_in_proportion():
    root = fromstring(bar_chart("", [Bar("a", 10, ""), Bar("b", 40, "")]))
    short, long = (float(node.get("width")) for node in root if node.get("fill") == GREEN)
    assert long == pytest.approx(4 * short, abs=0.05)


def test_a_scatter_is_one_element_however_many_points_it_has():
    def elements(points):
        chart = Chart(Axis("", (0, 1000)), Axis("", (0, 1000)))
        chart.scatter([(n, n) for n in range(points)])
        return len(fromstring(chart.render("", "")))

    assert elements(1000) == elements(1)
