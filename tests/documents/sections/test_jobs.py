from sizing.documents.files.bill_csv import bill_csv
from sizing.quote.pricing import quote
from tests.documents.sections.samples import page_html, words
from tests.engine.cluster.designs import design, train

VIDEO = {"kind": "training", "name": "<b>Video</b>", "gpu_hours": 50_000, "measured_on": "h200", "days": 60}


def test_jobs_are_drawn_against_their_deadlines_with_what_more_time_saves():
    result = design(train(tokens_b=500, days=118), VIDEO)
    html = page_html(result)
    assert "The jobs against their deadlines" in html
    assert "<b>Video</b>" not in html
    assert "Deadline 118 days" in words(html)
    assert "to 120 days" not in words(html)
    assert f"${result.further_weeks[-1].total:,.0f}" in words(html).partition("each further week")[2]


def test_the_bill_names_the_work():
    result = design({"kind": "hpc", "gpus": 16, "name": "Weather"})
    assert "HPC: Weather (16 GPUs)" in bill_csv(quote(result), result).decode()
