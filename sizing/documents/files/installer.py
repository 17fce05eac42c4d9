"""The files for whoever installs a design. Each is streamed, since a large cluster's are large."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sizing.documents.files import CSV_TYPE
from sizing.documents.files.cables import cable_schedule
from sizing.documents.files.netbox import netbox_export
from sizing.documents.files.power import power_schedule
from sizing.engine.design.result import Design


class InstallerFile(NamedTuple):
    content_type: str
    chunks: Callable[[Design, str], Iterator[bytes]]  # from a design and its project's number


INSTALLER_FILES = {
    "cables.csv": InstallerFile(CSV_TYPE, lambda design, _: cable_schedule(design)),
    "power.csv": InstallerFile(CSV_TYPE, lambda design, _: power_schedule(design)),
    "netbox.zip": InstallerFile("application/zip", netbox_export),
}
