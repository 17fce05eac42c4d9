"""Imports a 256-GPU design into an empty NetBox, and compares NetBox's counts with the design's."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from sizing.documents.files.netbox import netbox_export
from sizing.engine.catalog.parts import RackSystem
from sizing.engine.design.result import Design
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.starter import starter_catalog
from tools.netbox.instance import netbox

REQUEST = '{"gpus": 256, "platform": "h200", "site": {"racks_per_row": 8}}'


def expected_counts(design: Design) -> dict[str, int]:
    """From the bill and the inventory, and not from the schedules that the export is written from.

    What the customer owns or supplies is on no bill, so the counts hold for a design that is bought whole.
    """

    def billed(*kinds: str) -> int:
        return sum(line.quantity for line in design.bom.lines if design.parts[line.sku].kind in kinds)

    links, cords = sum(group.count for group in design.inventory.links), billed("cord")
    # A rack-scale system is one line on the bill, and a device for each of its trays and power shelves.
    trays = sum(
        line.quantity * part.filled_ru
        for line in design.bom.lines
        if isinstance(part := design.parts[line.sku], RackSystem)
    )
    in_rows = design.racks.floor_cdus if design.racks else 0
    racked = "gpu_server", "management_node", "storage_node", "cpu_node", "appliance", "switch", "cdu"
    return {
        "racks": billed("rack", "rack_system"),
        "devices in a U position": billed(*racked, "fabric_manager") + trays - in_rows,
        "PDUs": billed("pdu"),
        "links": links,
        "cabled interfaces": 2 * links,
        "cords": cords,
        "cabled supplies": cords,
        "outlets in use": cords,
    }


def _matches(design: Design, run: Callable[..., str]) -> bool:
    """Each import is rolled back, so the next finds NetBox empty."""
    with tempfile.NamedTemporaryFile(suffix=".zip") as export:
        export.writelines(netbox_export(design, "UpStation"))
        export.flush()
        held = json.loads(run(Path(__file__).with_name("load.py"), export.name).splitlines()[-1])
    expected = expected_counts(design)
    print(f"{design.summary}\n{'':<26}{'Design':>8}{'NetBox':>8}")
    for name, count in expected.items():
        print(f"{name:<26}{count:>8,}{held[name]:>8,}", flush=True)
    return bool(held == expected)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.netbox", description=__doc__)
    parser.add_argument("python", type=Path, help="a Python that has NetBox installed")
    parser.add_argument(
        "--request", action="append", metavar="JSON", help=f"may be repeated; default: {REQUEST}"
    )
    options = parser.parse_args()
    requests = [parse(Requirement, json.loads(text)) for text in options.request or [REQUEST]]
    designs = [size(each, starter_catalog(), explain=False) for each in requests]
    print("Starting NetBox. Its migrations take some minutes.", file=sys.stderr)
    with netbox(options.python) as run:
        matched = [_matches(design, run) for design in designs]
    sys.exit(0 if all(matched) else "The counts differ.")


if __name__ == "__main__":
    main()
