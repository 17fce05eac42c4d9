"""A design as the CSV files that NetBox imports, numbered in the order that it needs them."""

from collections.abc import Iterator
from importlib.resources import files

from sizing.documents.files.csv_text import csv_chunks
from sizing.documents.files.netbox.connections import (
    cables,
    interfaces,
    power_cables,
    power_outlets,
    power_ports,
)
from sizing.documents.files.netbox.equipment import Equipment
from sizing.documents.files.zip_stream import zip_chunks
from sizing.engine.design.result import Design


def netbox_export(design: Design, site: str) -> Iterator[bytes]:
    """A zip file, in pieces. `site` is the name of the new site that everything goes in."""
    equipment = Equipment(design, site)
    tables = {
        "sites": equipment.sites(),
        "manufacturers": equipment.manufacturers(),
        "device-roles": equipment.roles(),
        "device-types": equipment.types(),
        "racks": equipment.racks(),
        "devices": equipment.devices(),
        "interfaces": interfaces(design),
        "power-ports": power_ports(design),
        "power-outlets": power_outlets(design),
        "cables": cables(design, site),
        "power-cables": power_cables(design, site),
    }
    members = {
        f"{n:02}-{name}.csv": csv_chunks(rows) for n, (name, rows) in enumerate(tables.items(), start=1)
    }
    return zip_chunks({"README.txt": [files(__name__).joinpath("README.txt").read_bytes()], **members})
