from tests.documents.sections.samples import page_html, words
from tests.engine.properties.proving import sized

R1 = {"model": "deepseek-r1", "name": "<i>R1</i>", "requests_per_s": 300, "software": "tuned"}


def test_a_page_says_how_a_model_runs_and_gives_its_settings():
    design = sized({"workloads": [R1], "platform": "h200"})
    work, html = design.workloads[0], page_html(design)
    assert work.how_it_runs in words(html)
    assert work.cache_saves in words(html)
    assert html.count("<pre><code>vllm serve") == len(work.launch) == 2
    assert "<i>" not in html


def test_an_undersized_page_says_which_gpus_its_speeds_are_for():
    design = sized({"workloads": [R1], "platform": "h200", "gpus": 16})
    said = f"It needs {design.workloads[0].gpus} GPUs and gets 16, which the speeds here are for."
    assert said in words(page_html(design))
