"""The benchmark still runs against the product. How fast anything is, is for the benchmark to say."""

import os
import subprocess
import sys

import pytest

from tools.benchmark.figures import Figure, p95
from tools.benchmark.servers import ROOT


def benchmark(*arguments, **settings):
    command = [sys.executable, "-m", "tools.benchmark", "--smoke", *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True, check=False
    )


def measured(output, work):
    (row,) = [line.strip() for line in output.splitlines() if line.strip().startswith(work)]
    return float(row.removeprefix(work).split()[0].replace(",", ""))


@pytest.mark.server
def test_the_parts_run_and_leave_the_operators_data_alone(tmp_path):
    parts = "sizing", "pages", "crowd", "pdf", "visitors", "memory", "catalog", "traffic", "scale"
    result = benchmark(*parts, UPSTATION_DATA_DIR=str(tmp_path), DATABASE_URL="not to be read")
    assert result.returncode == 0, result.stderr
    for work in (
        "A whole sizing with alternatives, median",
        "A live edit, 95th percentile",
        "The estimate PDF for 256 GPUs, median",
        "A worker and its renderer after 2 PDFs",
        "Refusing a file of too many rows",
        "At scale: the project list",
    ):
        assert measured(result.stdout, work) > 0
    assert measured(result.stdout, "errors") == measured(result.stdout, "edits lost") == 0
    assert not list(tmp_path.iterdir())


def test_a_first_load_is_light_and_all_our_own(browser):
    output = benchmark("weight").stdout
    assert 0 < measured(output, "A first load of the home page") < 150
    assert 0 < measured(output, "A first load of the first question") < 150
    assert measured(output, "requests to other hosts") == 0


@pytest.mark.server
def test_an_unknown_part_is_named():
    result = benchmark("pdfs")
    assert result.returncode == 2
    assert "there is no part 'pdfs'" in result.stderr


@pytest.mark.parametrize(("values", "expected"), [(range(100, 0, -1), 95), (range(1, 11), 10), ([7], 7)])
def test_the_percentile_is_by_nearest_rank(values, expected):
    assert p95(values) == expected


def test_a_figure_past_its_target_is_printed_as_missed():
    assert "MISSED" in Figure("Work", 100.1, "ms", 100).row(judged=True)
    assert "MISSED" not in Figure("Work", 100, "ms", 100).row(judged=True)
