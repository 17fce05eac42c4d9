"""Other people's programs, run in a throwaway folder."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def find(name: str) -> str | None:
    """On the path, or where Debian keeps servers."""
    debian = ["/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    return shutil.which(name) or shutil.which(name, path=os.pathsep.join(debian))


@contextmanager
def temporary_postgresql(initdb: str, pg_ctl: str) -> Iterator[str]:
    """Gives the URL of an empty database, which listens only on a socket in its own folder."""
    # PostgreSQL refuses to run as root, and pytest's folders are closed to other users.
    owner = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="upstation-postgres.", dir="/tmp") as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(*command: str) -> None:
            done = subprocess.run(
                [*command, "-D", folder], user=owner, cwd=folder, capture_output=True, text=True, check=False
            )
            if done.returncode:
                raise RuntimeError(done.stderr)

        run(initdb, "-U", "upstation", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-c listen_addresses= -c unix_socket_directories={folder} -c fsync=off"
        run(pg_ctl, "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgres://upstation@/postgres?host={folder}"
        finally:
            run(pg_ctl, "stop", "-m", "immediate")
