"""A refit that falls short of what the product promises fails here."""

from pathlib import Path

import pytest

from sizing.engine.prediction.shipped import FITTED, shipped_accuracy

ACCURACY = shipped_accuracy()
SCORES = {(score.measure, score.software): score for score in ACCURACY.scores}


@pytest.mark.parametrize(
    ("measure", "software", "median", "p90"),
    [
        ("itl", "tuned", 10, 30),
        ("ttft", "tuned", 32, 85),
        ("throughput", "tuned", 13, 46),
        ("training", None, 13, 45),
        ("capacity", None, 3, 10),
    ],
)
def test_the_shipped_fit_meets_its_targets(measure, software, median, p90):
    assert SCORES[measure, software].median_percent <= median
    assert SCORES[measure, software].p90_percent <= p90


@pytest.mark.parametrize(
    ("kind", "median"), [("plain", 8.8), ("split", 20), ("speculative", 20), ("amd", 20), ("stock", 20)]
)
def test_each_way_of_serving_meets_its_target(kind, median):
    assert next(each for each in ACCURACY.kind_scores if each.kind == kind).score.median_percent <= median


@pytest.mark.parametrize("coverage", ACCURACY.coverage, ids=lambda coverage: coverage.software)
def test_the_shipped_margin_held_nine_runs_in_ten(coverage):
    assert coverage.met_percent >= 90
    assert FITTED.spread(coverage.software).itl_margin == coverage.margin


def test_the_manual_gives_the_shipped_scores():
    manual = (Path(__file__).parents[3] / "docs" / "prediction.md").read_text(encoding="utf-8")
    for score in (*ACCURACY.scores, *ACCURACY.unseen_model_scores, *(k.score for k in ACCURACY.kind_scores)):
        assert f"| {score.median_percent} / {score.p90_percent} |" in manual
