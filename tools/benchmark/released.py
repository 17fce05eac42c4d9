"""This tree's engine beside the last release's. Run as a script in either tree, it times that tree's."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

RELEASE = "3e46d6e"
ROOT = Path(__file__).parents[2]


def unpack_release(folder: Path) -> Path | None:
    """None without Git, or where the history doesn't reach back to the release."""
    archive, git = folder / "release.tar", shutil.which("git")
    command = [git or "", "-C", str(ROOT), "archive", f"--output={archive}", RELEASE, "sizing", "tools"]
    if not git or subprocess.run(command, capture_output=True, check=False).returncode:
        return None
    shutil.unpack_archive(archive, folder / "release")
    return folder / "release"


def cpu_ms_in(tree: Path, requests: list[dict[str, Any]]) -> list[float]:
    timed = subprocess.run(
        [sys.executable, "-P", __file__],
        input=json.dumps(requests),
        env=os.environ | {"PYTHONPATH": str(tree)},
        capture_output=True,
        check=True,
        text=True,
    )
    return list(json.loads(timed.stdout))


def _cpu_ms(request: dict[str, Any]) -> float:
    """Imported late, so that these come from the tree under test."""
    from sizing.engine.request.requirement import Requirement
    from sizing.engine.size import size
    from sizing.engine.values import parse
    from sizing.starter import starter_catalog
    from tools.benchmark.parts import sizing as part

    vars(part)["forget_layouts"]()
    started = time.process_time()
    size(parse(Requirement, request), starter_catalog())
    return 1000 * (time.process_time() - started)


if __name__ == "__main__":
    print(json.dumps([_cpu_ms(request) for request in json.load(sys.stdin)]))
