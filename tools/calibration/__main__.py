"""python -m tools.calibration {fit,report,jobs,configs} FOLDER"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from sizing import starter
from sizing.engine import prediction
from sizing.engine.prediction.accuracy import Accuracy
from sizing.engine.prediction.whole_runs import JobFit
from tools.calibration.calibrate import calibrate
from tools.calibration.configs import TOLERANCE_PERCENT, config_errors_percent
from tools.calibration.jobs import fit_jobs, job_report_lines
from tools.calibration.measurements import load
from tools.calibration.report import report_lines
from tools.calibration.tables import MeasurementError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "configs":
            return _check_configs(options.folder)
        if options.command != "report" and not options.out.is_dir():
            raise MeasurementError(f"{options.out} is not a folder.")
        catalog = starter.starter_catalog()
        if options.command == "jobs":
            return _write_jobs(fit_jobs(options.folder, catalog), options.out)
        result = calibrate(load(options.folder, catalog), catalog, options.folds)
    except MeasurementError as error:
        print(error, file=sys.stderr)
        return 2
    if options.command == "fit":
        constants = result.constants.model_dump_json(indent=2)
        (options.out / "fitted.json").write_text(constants + "\n", encoding="utf-8")
        (options.out / "accuracy.json").write_text(_a_row_a_line(result.accuracy), encoding="utf-8")
        print(f"Wrote fitted.json and accuracy.json in {options.out}.")
    print("\n".join(report_lines(result.accuracy, result.held_out)))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.calibration")
    commands = parser.add_subparsers(dest="command", required=True)
    fit = commands.add_parser("fit", help="refit the constants, and write them with their scores")
    report = commands.add_parser("report", help="print cross-validated errors, and write nothing")
    jobs = commands.add_parser("jobs", help="after a fit: refit whole runs and reinforcement, and write them")
    configs = commands.add_parser("configs", help="check the config reader against models.csv")
    for command in (fit, report, jobs, configs):
        command.add_argument("folder", type=Path, help="the measurements; see docs/prediction.md")
    for command in (fit, report):
        command.add_argument("--folds", type=int, default=10, choices=range(2, 101), metavar="2..100")
    for command in (fit, jobs):
        command.add_argument(
            "--out", type=Path, default=Path(prediction.__file__).parent, help="default: the engine's own"
        )
    return parser


def _check_configs(folder: Path) -> int:
    errors = config_errors_percent(folder)
    for slug, (params, cache) in errors.items():
        print(f"{slug:32}parameters {params:5.2f}%   KV cache {cache:5.2f}%")
    within = sum(max(pair) <= TOLERANCE_PERCENT for pair in errors.values())
    print(f"{within} of {len(errors)} configs are within {TOLERANCE_PERCENT}%.")
    return 0 if within == len(errors) else 1


def _write_jobs(fit: JobFit, out: Path) -> int:
    (out / "jobs.json").write_text(_a_row_a_line(fit), encoding="utf-8")
    print(f"Wrote jobs.json in {out}.", *job_report_lines(fit), sep="\n")
    return 0


def _a_row_a_line(scores: Accuracy | JobFit) -> str:
    text = json.dumps(scores.model_dump(mode="json"))
    return text.replace("[{", "[\n  {").replace("}, {", "},\n  {").replace("}], ", "}\n], ") + "\n"


if __name__ == "__main__":
    sys.exit(main())
