"""The tool is tried on made-up measurements, for which the right constants are known."""

import csv
import json
from itertools import product

import pytest

from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.deployment import Deployment
from sizing.engine.prediction.layout import Layout
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from sizing.engine.prediction.shipped import FITTED
from sizing.starter import starter_catalog
from tools.calibration import scoring
from tools.calibration.__main__ import main
from tools.calibration.fitting import HeldOut, cross_validate, fit
from tools.calibration.measurements import load
from tools.calibration.runs import Group

CATALOG = starter_catalog()
MODELS = ("llama-3.1-8b", "qwen3-32b", "qwen2.5-7b")
TRUE_BANDWIDTH_SHARE = 0.6


def write(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def serving_rows(slow_model=""):
    serving = FITTED.serving.model_copy(update={"bandwidth_share": TRUE_BANDWIDTH_SHARE})
    constants = FITTED.model_copy(update={"serving": serving})
    rows = []
    for slug, gpu, width, batch in product(MODELS, ("h100", "h200"), (1, 2), (1, 4, 16)):
        setup = {"precision": "bf16", "kv_precision": "bf16", "software": "tuned"}
        setup |= {"input_tokens": 1000, "output_tokens": 500}
        replica = Replica(Setup(CATALOG.models[slug], CATALOG.gpus[gpu], Layout(width), **setup), constants)
        point = Deployment(replica).benchmark(batch)
        setup |= {"source": gpu, "tensor_parallel": width}
        times = {"ttft_ms": point.ttft_ms, "itl_ms": point.itl_ms * (3 if slug == slow_model else 1)}
        rows.append({"model": slug, "gpu": gpu, "concurrent_requests": batch, **setup, **times})
    return rows


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "serving.csv", serving_rows())
    hardware = {"gpu": "h100", "precision": "bf16"}
    capacity = {"kv_precision": "bf16", "tensor_parallel": 1, "memory_utilization": 0.95, "kv_pool_gib": 58}
    write(
        tmp_path / "kv_capacity.csv",
        [{"model": slug, **hardware, **capacity, "requests_of_8192_tokens": 58} for slug in MODELS[::2]],
    )
    job = {"method": "lora", "gpus": 1, "sequence_tokens": 4096}
    jobs = [{"name": f"{size}B", "params_b": size, **job} for size in (3, 8)]
    speed = {"software": "tuned", "tokens_per_s_per_gpu": 15_000}
    write(tmp_path / "training.csv", [{**each, **hardware, **speed} for each in jobs])
    memory = {"shards": 1, "batch_per_gpu": 1, "checkpointing": "full", "memory_gb_per_gpu": 25}
    write(tmp_path / "training_memory.csv", [{**each, **memory} for each in jobs])
    return tmp_path


def test_a_fit_finds_the_constant_that_made_the_measurements(folder):
    fitted = fit("serving", load(folder, CATALOG).runs["serving"], FITTED)
    assert fitted.serving.bandwidth_share == pytest.approx(TRUE_BANDWIDTH_SHARE, rel=0.05)


def test_no_group_has_a_say_in_its_own_prediction(folder):
    def held_out_predictions():
        runs = load(folder, CATALOG).runs["serving"]
        held_out = cross_validate("serving", runs, FITTED, 3, key=lambda run: run.group.model)
        return [run.predicted for run in held_out if run.group.model == "qwen3-32b"]

    before = held_out_predictions()
    write(folder / "serving.csv", serving_rows(slow_model="qwen3-32b"))
    assert held_out_predictions() == before


def test_a_source_is_held_to_the_margin_of_the_others():
    def runs(fold, ratio, count):
        return [HeldOut("itl", "tuned", Group("m", "g", fold), fold, ratio, 1.0, f"source {fold}")] * count

    (coverage,) = scoring.coverage(runs(0, 1.25, 75) + runs(1, 2.0, 25))
    assert (coverage.margin, coverage.met_percent) == (2.0, 75)


def test_fit_writes_constants_that_the_engine_reads(folder, capsys):
    assert main(["fit", str(folder), "--folds", "2", "--out", str(folder)]) == 0
    constants = PredictionConstants.model_validate_json((folder / "fitted.json").read_text())
    assert [gpu.sku for gpu in constants.measured.gpus] == ["h100", "h200"]
    assert json.loads((folder / "accuracy.json").read_text())["folds"] == 2
    assert "Time between tokens" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"itl_ms": "nan"}, "line 2, itl_ms"),
        ({"gpu": "h9000"}, "no GPU 'h9000'"),
        ({"input_tokens": ""}, "line 2, input_tokens"),
    ],
)
def test_a_bad_row_is_named(folder, capsys, fault, said):
    write(folder / "serving.csv", [serving_rows()[0] | fault])
    assert main(["report", str(folder)]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_a_spreadsheets_export_reads_the_same(folder, delimiter):
    rows, path = load(folder, CATALOG).serving_rows, folder / "serving.csv"
    path.write_text(path.read_text().replace(",", delimiter).replace("model", "Model"), encoding="utf-16")
    assert load(folder, CATALOG).serving_rows == rows


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["report", str(tmp_path)]) == 2
    assert "serving.csv" in capsys.readouterr().err


@pytest.mark.parametrize(("params_b", "status"), [(6.7384, 0), (7.0, 1)])
def test_configs_are_checked_against_their_known_sizes(tmp_path, params_b, status):
    config = {"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32, "vocab_size": 32000}
    (tmp_path / "a.json").write_text(json.dumps(config | {"intermediate_size": 11008}))
    cache = {"kv_bytes_at_8192_tokens_fp16": 2**32, "kv_bytes_at_max_or_131072_fp16": 2**31}
    row = {"slug": "llama-2-7b", "config": "a.json", "params_b": params_b, "kv_long_tokens": 4096}
    write(tmp_path / "models.csv", [row | cache])
    assert main(["configs", str(tmp_path)]) == status
