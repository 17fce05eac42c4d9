import json
import os
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from sizing.starter import starter_catalog

CLUSTER = {"workloads": [{"kind": "training", "model": {"params_b": 70}}], "gpus": 256, "platform": "h200"}
BAD = {"workloads": [{"kind": "inference", "model": "llama-3.1-8b", "precision": "fp7"}]}
REPLICA = {"model": "llama-3.1-8b", "gpu": "h200", "input_tokens": 768, "output_tokens": 256}


def lines(*requests):
    return "".join(f"{json.dumps(request)}\n" for request in requests)


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_line_is_answered_in_order_and_a_bad_one_sets_the_status(upstation, tmp_path):
    named = {"workloads": [{"kind": "hpc", "gpus": 8, "name": "東京\u2028"}]}
    result = upstation("size", "-", "--json", stdin=lines(CLUSTER, BAD, named), LC_ALL="C")
    first, refused, last = answers(result)
    assert first["pools"][0]["nodes"] == 32
    assert [error["field"] for error in refused["errors"]] == ["workloads.0.precision"]
    assert last["pools"][0]["nodes"] == 1
    assert result.returncode == 2
    assert os.listdir(tmp_path) == []  # noqa: PTH208


def test_a_design_that_cannot_be_built_is_an_answer(upstation, tmp_path):
    (tmp_path / "hall.json").write_text(json.dumps({**CLUSTER, "site": {"rack_kw": 8}}, indent=2))
    result = upstation("size", "hall.json")
    assert result.returncode == 0
    assert "can't be built" in result.stdout
    assert "Blocker:" in result.stdout


def test_the_summary_and_the_pdf_give_the_same_total_with_no_database(upstation, tmp_path):
    (design,) = answers(upstation("size", "-", "--json", "--pdf", "out.pdf", stdin=lines(CLUSTER)))
    total = f"${float(design['bom']['total']):,.2f}"
    assert total in "".join(page.extract_text() for page in PdfReader(tmp_path / "out.pdf").pages)
    assert total in upstation("size", "-", stdin=lines(CLUSTER)).stdout
    assert not (tmp_path / "data").exists()


def test_predict_answers_in_json_or_in_words(upstation):
    (answer,) = answers(upstation("predict", "-", "--json", stdin=lines(REPLICA)))
    # 2 x 32 layers x 8 heads x 128 values x 2 bytes, for 1,024 tokens.
    assert answer["kv_gb_per_request"] == pytest.approx(0.134217728)
    assert "Between tokens: about" in upstation("predict", "-", stdin=lines(REPLICA)).stdout


def test_a_saved_catalog_comes_before_the_live_one_and_that_before_the_starter(upstation, tmp_path):
    def server_price(*options):
        (design,) = answers(upstation("size", "-", "--json", *options, stdin=lines(CLUSTER)))
        return next(line["unit_price"] for line in design["bom"]["lines"] if line["sku"] == server.sku)

    server = starter_catalog().platforms["h200"][0].server
    (tmp_path / "catalog.json").write_text(starter_catalog().model_dump_json())
    (tmp_path / "prices.csv").write_text(f"sku,price\n{server.sku},{server.price + 1000}\n")
    assert upstation("catalog", "import", "prices.csv").returncode == 0
    assert server_price() == str(server.price + 1000)
    assert server_price("--catalog", "catalog.json") == str(server.price)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "missing.json can't be read"),
        (["two.jsonl", "--pdf", "out.pdf"], "--pdf takes one request"),
        (["two.jsonl", "--catalog", "two.jsonl"], "isn't a catalog.json"),
        (["two.jsonl"], "error: workloads.0.precision"),
    ],
)
def test_a_mistake_is_named(upstation, tmp_path, arguments, message):
    (tmp_path / "two.jsonl").write_text(lines(BAD, BAD))
    result = upstation("size", *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_the_installers_files_are_written_beside_the_answer(upstation, tmp_path):
    flags = "--cables", "c.csv", "--power", "p.csv", "--netbox", "n.zip"
    (design,) = answers(upstation("size", "-", "--json", *flags, stdin=lines(CLUSTER)))
    cords = sum(line["quantity"] for line in design["bom"]["lines"] if line["sku"].startswith("cord-"))
    assert (tmp_path / "p.csv").read_bytes().count(b"\n") == 1 + cords
    links = sum(group["count"] for group in design["inventory"]["links"])
    assert (tmp_path / "c.csv").read_bytes().count(b"\n") == 1 + links
    with ZipFile(tmp_path / "n.zip") as archive:
        assert archive.read("10-cables.csv").count(b"\n") == 1 + links
    refused = upstation("size", "-", "--power", "two.csv", stdin=lines(CLUSTER, CLUSTER))
    assert (refused.returncode, (tmp_path / "two.csv").exists()) == (2, False)
    assert "--power takes one request" in refused.stderr
