import pytest
from django.urls import reverse

from sizing.engine.prediction.shipped import shipped_accuracy


@pytest.mark.django_db
def test_shows_the_shipped_scores_with_stock_and_tuned_apart(client):
    response = client.get(reverse("explore:accuracy"))
    shown = [(row.name, row.software) for row in response.context["rows"]]
    assert {("Time between tokens", "Tuned"), ("Time between tokens", "Stock")} <= set(shown)
    for score in shipped_accuracy().scores:
        assert not score.software or f"{score.p90_percent}%" in response.text
    assert response.text.count("predicted against measured</title>") == 4


@pytest.mark.parametrize("width", [360, 1280])
def test_is_accessible(new_page, axe, width):
    page = new_page(width=width)
    page.goto(reverse("explore:accuracy"))
    assert page.get_by_role("img", name="Time between tokens").is_visible()
    axe(page)
