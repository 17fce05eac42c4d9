import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from sizing.readers.traffic.reading import MAX_BYTES
from tests.forms import button, buttons
from tests.readers.test_benchmark import RESULT
from tests.readers.test_traffic import AZURE, LOAD, blocks, table
from upstation.projects.access import by_link
from upstation.projects.answers.requirement import answers_from
from upstation.projects.outcome import outcome_of
from upstation.projects.services.creating import create_project

WORK = {"model": "llama-3.1-8b", "concurrent_requests": 200, "input_tokens": 1200}


@pytest.fixture
def edit_link(db):
    return create_project(answers_from({"workloads": [WORK], "platform": "h200"}))


@pytest.fixture
def address(edit_link):
    return reverse("projects:evidence", args=[edit_link.token, "0001"])


@pytest.fixture
def send(client, address):
    def upload(text, kind="log", to=address, by=client, **fields):
        fields["file"] = SimpleUploadedFile("file", text.encode())
        return by.post(to, {"action": kind, **{f"{kind}-{name}": value for name, value in fields.items()}})

    return upload


@pytest.fixture
def said(stored):
    return lambda: {key.rpartition(".")[2]: value for key, value in stored().items()}


def test_a_log_is_shown_first_and_then_becomes_the_answers(client, edit_link, address, send, said):
    load_page = client.get(reverse("projects:step", args=[edit_link.token, "load"]))
    (upload,) = [each for each in buttons(load_page) if each.label.startswith("Upload a request log")]
    assert upload.press(client, {}).url == address

    before, shown = said(), send(AZURE)
    assert "The busiest minute had 5 a second" in shown.text
    assert "Load over time" in shown.text
    assert said() == before

    assert button(shown, "Use these figures").press(client, {}).url.endswith("/questions/load/")
    assert said().items() >= LOAD.items()
    assert "concurrent_requests" not in said()
    assert len(said()["traffic"]) < 2000
    assert "Load over time" in client.get(address).text
    assert "5 requests a second" in outcome_of(by_link(edit_link.token).scenario).design.summary


def test_an_engineer_does_the_same_and_history_tells_it(engineer_client, at, send, said):
    shown = send(
        blocks(*((n * 1000, 1024, [1, n + 2]) for n in range(100))),
        to=at("staff_evidence", "0001"),
        by=engineer_client,
    )
    button(shown, "Use these figures").press(engineer_client, {})
    assert (said()["cached_share"], said()["cache_pause_s"]) == (0.495, 1)
    assert "100 requests in 99 seconds" in engineer_client.get(at("history")).text
    assert at("staff_evidence", "0001") in engineer_client.get(at("edit_design")).text


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("", "This file is empty"),
        ("<b>when</b>,what\n", "&lt;b&gt;when"),
        (table("timestamp,in,out", lambda t, i, o: f"{t * 1000},{i},{o}"), "Times that are bare numbers"),
    ],
    ids=range(3),
)
def test_a_bad_log_names_its_cause_and_changes_nothing(send, said, log, cause):
    before, refused = said(), send(log)
    assert (refused.status_code, said()) == (422, before)
    assert cause in refused.text


def test_only_this_page_takes_a_hundred_megabytes(client, address, send):
    assert "Use these figures" in send(AZURE + "\n" * 100 + (" " * 10**5 + "\n") * 120).text
    refused = client.post(address, "", "text/plain", CONTENT_LENGTH=str(MAX_BYTES + 2**21))
    assert (refused.status_code, "The limit is 100 MB" in refused.text) == (413, True)


def test_figures_that_cross_a_colleagues_edit_are_shown_again(client, send, said, edit):
    shown = send(AZURE)
    edit({"workloads.0001.input_tokens": 7777})
    again = button(shown, "Use these figures").press(client, {})
    assert (again.status_code, said()["input_tokens"], "7,777" in again.text) == (409, 7777, True)
    button(again, "Use these figures").press(client, {})
    assert said()["input_tokens"] == 1500


def test_a_benchmarks_throughput_decides_the_count(client, edit_link, send, said, edit):
    edit({"workloads.0001.concurrent_requests": None, "workloads.0001.requests_per_s": 100})
    assert "enter the number" in send(json.dumps(RESULT), "benchmark", gpu="h200").text
    shown = send(json.dumps(RESULT), "benchmark", gpu="h200", gpus=2)
    assert "notice-warning" not in shown.text
    button(shown, "Use these figures").press(client, {})
    assert (said()["measured_tokens_per_s_per_gpu"], said()["measured_on"]) == (4000, "h200")
    # 100 requests a second of 400 tokens, at 4,000 tokens a second a GPU.
    assert outcome_of(by_link(edit_link.token).scenario).design.workloads[0].gpus == 10


def test_a_benchmark_that_is_slower_or_unlike_the_work_says_so(send):
    result = RESULT | {"mean_ttft_ms": 30_000, "total_input_tokens": 128_000, "failed": 3}
    shown = send(json.dumps(result), "benchmark", gpu="h200", gpus=1).text
    for warning in "outside your limits", "lengths like yours", "3 requests failed":
        assert warning in shown
