"""Models given by their files, uploaded or fetched from a stand-in for Hugging Face."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from sizing.starter import starter_catalog
from tests.engine.models.configs import DEEPSEEK, LLAMA
from upstation.projects.answers.requirement import answers_from, request_from
from upstation.projects.hub import fetching
from upstation.projects.hub.names import Repository, repository_meant
from upstation.projects.models import Project

NVFP4 = {"producer": {"name": "modelopt"}, "quantization": {"quant_algo": "NVFP4", "group_size": 16}}
# 27 GB of this is a draft layer at 16 bits, which does not load.
INDEX = {"metadata": {"total_size": 413 * 10**9}, "weight_map": {f"w{n}": "a" * 40 for n in range(5000)}}
FILES = "/acme/V3-NVFP4/resolve/main/"


def upload(content):
    return SimpleUploadedFile(
        "a.json", content if isinstance(content, bytes) else json.dumps(content).encode()
    )


def test_the_files_beside_a_config_are_uploaded_with_it(start):
    page = start.send("config", {"config": json.dumps(DEEPSEEK), "quant_file": upload(NVFP4)})
    assert "of weights at FP4" in page.text
    files = {"config_file": upload(DEEPSEEK), "quant_file": upload(NVFP4), "index_file": upload(INDEX)}
    page = start.send("config", files)
    assert "386 GB of weights at FP4" in page.text
    request = request_from(page.answers, starter_catalog())
    assert request["workloads"][0]["model"].keys() == {"config", "quant_config", "total_size"}
    assert set(answers_from(request).values()) == set(page.answers.values())


def test_another_model_does_not_inherit_them(start):
    page = start.send("config", {"config_file": upload(DEEPSEEK), "quant_file": upload(NVFP4)})
    stem = next(iter(page.answers)).split(".")[1].removesuffix("-i")
    page = page.send(f"change:{stem}").send("config", {"config_file": upload(LLAMA)})
    assert [work.keys() for work in page.workloads] == [{"kind", "model", "config"}]


def test_a_config_that_lists_every_expert_is_stored_short(start):
    names = [
        f"model.layers.{layer}.mlp.experts.{expert}.{matrix}_proj"
        for layer in range(3, 61)
        for expert in range(256)
        for matrix in ("gate", "up", "down")
    ]
    listed = {
        "quant_algo": "MIXED_PRECISION",
        "quantized_layers": {n: {"quant_algo": "NVFP4"} for n in names},
    }
    file = upload(DEEPSEEK | {"quantization_config": listed})
    assert file.size > 3e6
    page = start.send("config", {"config_file": file})
    # 653.9B weights in experts at 4.5 bits, and 17.1B others at 16.
    assert "402 GB of weights at FP4" in page.text
    assert len(page.workloads[0]["config"]) < 20_000


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"quant_file": NVFP4}, "Give its config.json too"),
        ({"config_file": NVFP4}, "This is a quantisation config"),
        ({"config_file": b""}, "The config is empty"),
        ({"config_file": DEEPSEEK, "quant_file": INDEX}, "names no format"),
        ({"config_file": DEEPSEEK, "index_file": NVFP4}, "gives no “total_size”"),
        (
            {"config_file": LLAMA, "index_file": INDEX},
            "from the same folder. Then choose all its files again",
        ),
    ],
)
def test_a_wrong_file_is_named_and_no_model_is_added(start, files, message):
    page = start.send("continue", {name: upload(content) for name, content in files.items()})
    assert message in page.text
    assert not Project.objects.exists()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (" Qwen/Qwen3-8B ", ("Qwen/Qwen3-8B",)),
        ("“Qwen/Qwen2.5-7B”", ("Qwen/Qwen2.5-7B",)),
        ("huggingface.co/Qwen/Qwen3-8B/", ("Qwen/Qwen3-8B",)),
        ("https://hf.co/Qwen/Qwen3-8B?library=vllm#usage", ("Qwen/Qwen3-8B",)),
        ("https://huggingface.co/Qwen/Qwen3-8B/discussions/4", ("Qwen/Qwen3-8B",)),
        ("https://huggingface.co/Qwen/Qwen3-8B/blob/main/config.json", ("Qwen/Qwen3-8B",)),
        ("https://huggingface.co/a/b/tree/gptq-4bit/text", ("a/b", "gptq-4bit", "text")),
        ("https://huggingface.co/a/b/resolve/refs%2Fpr%2F3/config.json", ("a/b", "refs/pr/3")),
        ("https://huggingface.co/gpt2/tree/main", ("gpt2",)),
        ("llama", None),
        ("https://huggingface.co/datasets/squad", None),
        ("https://example.com/a/b", None),
        ("example.com/model", None),
        ("https://huggingface.co.example.com/a/b", None),
        ("a/b/tree/main/../../../c", None),
    ],
)
def test_a_name_is_taken_from_whatever_was_copied(text, meant):
    assert repository_meant(text) == (meant and Repository(*meant))


@given(
    st.lists(st.sampled_from(["hf.co", "a", "tree", "..", "%2F", "?", "@", ":", "/", "/", "\n", "é", "-"]))
)
def test_any_text_gives_a_plain_name_or_none(pieces):
    for start in ("", "hf.co/", "hf.co/a/b/tree/"):
        path = "/".join(repository_meant(start + "".join(pieces)) or ())
        assert path.isascii()
        assert not any(piece in path for piece in ("..", "%", "?", "@", ":", "\n"))


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        reply = self.server.replies.get(self.path, (404, {"X-Error-Code": "EntryNotFound"}))
        if reply == "silence":
            self.server.done.wait()
            return
        status, headers = reply if isinstance(reply, tuple) else (200, {})
        body = b"" if isinstance(reply, tuple) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.replies, server.asked, server.done = {}, [], threading.Event()
        server.handle_error = lambda *_: None  # the client hangs up once it has read enough
        settings.FETCH_MODELS, settings.HUB_ENDPOINT = True, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_TOKEN", "hf_of_the_operator")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.mark.parametrize("action", ["add:~hub", "continue"])
def test_a_name_is_enough_and_what_was_read_is_stored(start, hub, action):
    hub.replies = {
        FILES + "config.json": (307, {"Location": "/api/resolve-cache/config.json"}),
        "/api/resolve-cache/config.json": DEEPSEEK,
        FILES + "hf_quant_config.json": NVFP4,
        FILES + "model.safetensors.index.json": INDEX,
    }
    typed = {"q": "https://huggingface.co/acme/V3-NVFP4/tree/main"}
    assert "Read its files from Hugging Face" in start.type(typed).text
    assert not hub.asked
    page = start.send(action, typed)
    assert ">V3-NVFP4</h2>" in page.text
    assert "386 GB of weights at FP4" in page.text
    page.send()
    assert hub.asked == [(path, None) for path in hub.replies]


def test_a_config_alone_is_enough_and_no_other_host_is_visited(start, hub):
    elsewhere = {"Location": f"http://localhost:{hub.server_port}/index"}
    hub.replies = {FILES + "config.json": LLAMA, FILES + "model.safetensors.index.json": (302, elsewhere)}
    assert "16 GB of weights at BF16" in start.send("add:~hub", {"q": "acme/V3-NVFP4"}).text
    assert "/index" not in dict(hub.asked)


@pytest.mark.parametrize(
    ("file", "reply", "message"),
    [
        ("config.json", (401, {"X-Error-Code": "GatedRepo"}), "is gated"),
        ("config.json", (401, {}), "no public model named “acme/V3-NVFP4”"),
        ("config.json", (404, {"X-Error-Code": "EntryNotFound"}), "has no config.json"),
        ("config.json", (404, {"X-Error-Code": "RevisionNotFound"}), "no branch or version “main”"),
        ("config.json", (307, {"Location": FILES + "config.json"}), "couldn’t be reached"),
        ("config.json", "silence", "couldn’t be reached"),
        ("config.json", {"padding": " " * 8 * 2**20}, "over 8 MB"),
        ("config.json", {"model_type": "whisper", "d_model": 384, "num_mel_bins": 80}, "a speech model"),
        # Going on without it would size a quantised model at 16 bits.
        ("hf_quant_config.json", (503, {}), "couldn’t be reached"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_model_that_cannot_be_fetched_gets_the_cause_and_the_upload(
    start, hub, monkeypatch, file, reply, message
):
    hub.replies = {FILES + "config.json": DEEPSEEK, FILES + file: reply}
    if reply == "silence":
        monkeypatch.setattr(fetching, "TIMEOUT_S", 0.1)
    page = start.send("add:~hub", {"q": "acme/V3-NVFP4"})
    assert message in page.text
    assert '<details class="unlisted" open>\n    <summary>Or use its config.json' in page.text
    assert not Project.objects.exists()


def test_a_listed_model_is_taken_only_by_its_whole_name(start, hub):
    assert start.send("continue", {"q": "Qwen/Qwen3-32B"}).workloads[0]["model"] == "qwen3-32b"
    assert not hub.asked
    assert start.send("continue", {"q": "google/gemma-4-31B-it"}).response.status_code == 422


def test_an_operator_can_limit_fetching_or_turn_it_off(start, hub, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"fetches": (1, 3600)}
    statuses = [start.send("add:~hub", {"q": "acme/V3-NVFP4"}).response.status_code for _ in range(2)]
    assert statuses == [422, 429]
    settings.FETCH_MODELS = False
    page = start.send("add:~hub", {"q": "acme/V3-NVFP4"})
    assert "Read its files" not in page.text
    assert len(hub.asked) == 1
