from pathlib import Path

import pytest
from django.urls import reverse

from sizing.engine.prediction.shipped import shipped_accuracy
from sizing.engine.prediction.whole_runs import JOB_FIT, median_factor, met_share


@pytest.mark.django_db
def test_shows_the_shipped_scores_with_stock_and_tuned_apart(client):
    response = client.get(reverse("explore:accuracy"))
    shown = [(row.name, row.software) for row in response.context["rows"]]
    assert {("Time between tokens", "Tuned"), ("Time between tokens", "Stock")} <= set(shown)
    for score in shipped_accuracy().scores:
        assert not score.software or f"{score.p90_percent}%" in response.text
    assert response.text.count("predicted against measured</title>") == 5


@pytest.mark.django_db
def test_shows_how_whole_runs_and_reinforcement_scored_as_the_manual_does(client):
    text, manual = (
        client.get(reverse("explore:accuracy")).text,
        (Path(__file__).parents[2] / "docs/jobs.md").read_text(),
    )
    met, factor = met_share(JOB_FIT.whole_runs), median_factor(JOB_FIT.reinforcement_runs)
    assert f"<strong>{met:.0%}</strong> of {len(JOB_FIT.whole_runs)} published runs" in text
    assert f"<strong>{factor:.2f}</strong>" in text
    assert f"| {met:.1%} |" in manual
    assert f"a factor of {factor:.2f} |" in manual


@pytest.mark.parametrize("width", [360, 1280])
def test_is_accessible(new_page, axe, width):
    page = new_page(width=width)
    page.goto(reverse("explore:accuracy"))
    assert page.get_by_role("img", name="Time between tokens").is_visible()
    axe(page)
