"""`python -m tools.benchmark [PART ...]` prints each figure beside its target. A miss exits with 1."""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.db import connection

from tools.benchmark import bare
from tools.benchmark.figures import HEADING
from tools.benchmark.run import Run
from tools.benchmark.servers import free_port

# In running order. `scale` is last because it fills the database.
PARTS = ("sizing", "pages", "crowd", "pdf", "visitors", "weight", "memory", "catalog", "traffic", "scale")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all")
    parser.add_argument("--port", type=int, help="where its servers listen, on loopback; default: a free one")
    parser.add_argument("--postgres", metavar="URL", help="an empty database to fill; default: SQLite")
    parser.add_argument("--smoke", action="store_true", help="too few rounds to judge: only see that it runs")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part '{unknown[0]}'. Choose from: {', '.join(PARTS)}")
    return options


def _start_django(folder: Path, postgres: str | None) -> None:
    """Drops the operator's settings, so that no real database or mail server can be reached."""
    for name in [name for name in os.environ if name.startswith("UPSTATION_") or name == "DATABASE_URL"]:
        del os.environ[name]
    os.environ |= {"UPSTATION_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "upstation.settings"}
    os.environ |= {"DATABASE_URL": postgres} if postgres else {}
    django.setup()
    if connection.introspection.table_names():
        sys.exit("That database has tables. The benchmark fills its own, so give it an empty one.")
    import_module("upstation.cli.prepare").prepare_database()


def main() -> int:
    options, missed = _options(), False
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, load {os.getloadavg()[0]:.2f} at the start")
    with tempfile.TemporaryDirectory(prefix="upstation-benchmark-") as name:
        folder, port = Path(name), options.port or free_port()
        _start_django(folder, options.postgres)
        run = Run(folder, port, options.smoke, bare.view_ms(folder, port))
        print(HEADING, flush=True)
        for part in (part for part in PARTS if part in (options.parts or PARTS)):
            for figure in import_module(f"tools.benchmark.parts.{part}").measure(run):
                print(figure.row(judged=not run.smoke), flush=True)
                missed |= figure.missed
    return int(missed and not options.smoke)


if __name__ == "__main__":
    sys.exit(main())
