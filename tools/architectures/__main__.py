"""python -m tools.architectures measure FOLDER | compare FOLDER [--write]"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from sizing.engine.models.config.text import parse_config
from tools.architectures import table
from tools.architectures.comparison import Outcome, compare
from tools.architectures.samples import Architecture


def measure(folder: Path, names: list[str], configs: list[Path], *, vary: bool) -> int:
    from tools.architectures import library  # noqa: PLC0415 - only this command needs torch

    library.quieten()
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or ([] if configs else library.model_types()):
        found = library.describe(name, vary=vary)
        (folder / f"{name}.json").write_text(found.model_dump_json())
        print(name, found.failure or f"{len(found.samples)} configs", flush=True)
    for path in configs:
        found = library.describe_file(path.stem, parse_config(path.read_bytes()))
        (folder / f"file-{path.stem}.json").write_text(found.model_dump_json())
        print(path.name, found.failure or "measured", flush=True)
    return 0


def report(folder: Path, *, write: bool) -> int:
    """The exit status is 1 if any config is silently wrong."""
    measured = {
        path.stem: Architecture.model_validate_json(path.read_bytes()) for path in sorted(folder.iterdir())
    }
    families = [found for name, found in measured.items() if not name.startswith("file-")]
    if write and not all(found.is_varied for found in families):
        sys.exit("families.json needs measurements that were made without --quick.")
    if write:
        table.rewrite(families)
    architectures: Counter[str] = Counter()
    configs: Counter[str] = Counter()
    for name, found in measured.items():
        outcomes = [compare(sample) for sample in found.samples]
        configs.update(outcome.verdict for outcome in outcomes)
        if not name.startswith("file-"):
            architectures[_verdict(outcomes)] += 1
        for outcome in outcomes:
            if outcome.is_silently_wrong:
                print(f"{name}, {outcome.sample.label}: {outcome.errors}")
    for title, counts in (("Architectures", architectures), ("Configs", configs)):
        print(f"{title}: {counts.total():,}")
        for verdict, number in counts.most_common():
            print(f"  {number:6,}  {verdict}")
    return int(Outcome.SILENTLY_WRONG in configs)


def _verdict(outcomes: list[Outcome]) -> str:
    """That of its default config, or of a resized one if that fares worse."""
    if not outcomes:
        return "not built by transformers, and marked unverified"
    if outcomes[0].refusal:
        return outcomes[0].verdict
    plain = [outcome for outcome in outcomes if not (outcome.sample.varied_key or outcome.refusal)]
    return max(plain, key=lambda outcome: (outcome.is_silently_wrong, not outcome.is_close)).verdict


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.architectures")
    commands = parser.add_subparsers(dest="command", required=True)
    measuring = commands.add_parser("measure", help="build models with transformers, and keep their sizes")
    measuring.add_argument("folder", type=Path)
    measuring.add_argument("--only", nargs="+", default=[], metavar="MODEL_TYPE")
    measuring.add_argument("--configs", nargs="+", default=[], type=Path, help="real config.json files")
    measuring.add_argument("--quick", action="store_true", help="don't vary each key in turn")
    comparing = commands.add_parser("compare", help="read the same configs, and count the differences")
    comparing.add_argument("folder", type=Path)
    comparing.add_argument("--write", action="store_true", help="first rewrite families.json")
    options = parser.parse_args()
    if options.command == "measure":
        return measure(options.folder, options.only, options.configs, vary=not options.quick)
    return report(options.folder, write=options.write)


sys.exit(main())
