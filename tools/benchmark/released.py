"""This tree's engine beside the last release's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from tools.benchmark.servers import ROOT

RELEASE = "3e46d6e"


def unpack_release(folder: Path) -> Path | None:
    """None without Git, or where the history doesn't reach back to the release."""
    archive, git = folder / "release.tar", shutil.which("git")
    command = [git or "", "-C", str(ROOT), "archive", f"--output={archive}", RELEASE, "sizing", "tools"]
    if not git or subprocess.run(command, capture_output=True, check=False).returncode:  # noqa: S603
        return None
    shutil.unpack_archive(archive, folder / "release")
    return folder / "release"


def cpu_ms_in(tree: Path, requests: list[dict[str, Any]]) -> list[float]:
    timed = subprocess.run(  # noqa: S603
        [sys.executable, "-P", Path(__file__).with_name("timed_sizings.py")],
        input=json.dumps(requests),
        env=os.environ | {"PYTHONPATH": str(tree)},
        capture_output=True,
        check=True,
        text=True,
    )
    return list(json.loads(timed.stdout))
