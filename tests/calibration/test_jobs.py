"""The fit of whole runs is tried on made-up ones, whose right factor is known."""

import pytest

from sizing.engine.compute.predict import PredictRequest, predict
from sizing.engine.prediction.whole_runs import JOB_FIT, JobFit
from sizing.engine.values import parse
from tests.calibration.test_calibration import CATALOG, write
from tools.calibration.__main__ import main


def predicted(**question):
    return predict(
        parse(PredictRequest, {"kind": "training", "gpu": "h100", "gpus": 16, **question}), CATALOG
    )


def whole_run(name, times_the_benchmark):
    hours = predicted(model={"params_b": 8}, tokens_b=1000).gpu_hours / JOB_FIT.default.factor
    return {
        "model": name,
        "params_b": 8,
        "tokens_t": 1,
        "gpu": "H100",
        "gpu_hours": hours * times_the_benchmark,
    }


def step(slug):
    answer = predicted(model=slug, objective="reinforcement")
    row = {"model": slug, "model_slug": slug, "mode": "sync", "gpu": "H100", "gpus": 16}
    row |= {"sequences_per_step": 2048, "response_tokens": 2000, "step_s": answer.step_s}
    return row | {"tokens_per_s_per_gpu": answer.tokens_per_s_per_gpu}


def test_a_publisher_has_no_part_in_the_fit_that_scores_it(tmp_path, capsys):
    write(
        tmp_path / "training_runs.csv",
        [whole_run("Llama 9", 4), whole_run("OPT-9", 4), whole_run("Other", 1.5)],
    )
    write(tmp_path / "rl_runs.csv", [step("llama-3.1-8b"), step("qwen3-8b")])
    assert main(["jobs", str(tmp_path), "--out", str(tmp_path)]) == 0
    fit = JobFit.model_validate_json((tmp_path / "jobs.json").read_bytes())
    assert fit.default.factor == pytest.approx((4 * 4 * 1.5) ** (1 / 3), abs=0.02)
    assert [run.is_late for run in fit.whole_runs] == [True, True, False]
    assert all(run.factor < 1.1 for run in fit.reinforcement_runs)
    assert "33.3% inside" in capsys.readouterr().out
