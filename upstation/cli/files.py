"""The files that `upstation size` writes beside its answer."""

import sys
from argparse import Namespace
from pathlib import Path

from django.core.management import CommandError

from sizing.engine.design.result import Design

_SCHEDULES = {"cables": "cables.csv", "power": "power.csv", "netbox": "netbox.zip"}


def files_asked_for(options: Namespace) -> dict[str, Path]:
    """By the name of the flag."""
    return {flag: path for flag in ("pdf", *_SCHEDULES) if (path := getattr(options, flag, None))}


def write_files(design: Design, paths: dict[str, Path]) -> None:
    for flag, path in paths.items():
        if flag == "pdf":
            from upstation.cli.pdf import write_pdf

            write_pdf(design, path)
        else:
            _write_schedule(design, _SCHEDULES[flag], path)


def _write_schedule(design: Design, name: str, path: Path) -> None:
    from sizing.documents.files.installer import INSTALLER_FILES

    try:
        with path.open("wb") as file:
            file.writelines(INSTALLER_FILES[name].chunks(design, "UpStation"))
    except OSError as error:
        raise CommandError(f"{path} can't be written: {error.strerror}.") from None
    caveat = ""
    if not design.racks:
        caveat = " It lists nothing: this design has no racks."
    elif not design.buildable:
        caveat = " This design can't be built as it stands."
    print(f"Wrote {path}.{caveat}", file=sys.stderr)
