import csv
from codecs import BOM_UTF8
from collections import Counter
from io import StringIO

import pytest

from sizing.documents.files.cables import cable_schedule
from tests.engine.properties.proving import LARGEST, sized


def rows_of(design):
    return list(csv.DictReader(StringIO(b"".join(cable_schedule(design)).decode("utf-8-sig"))))


def test_32_nodes_have_256_host_links_and_256_uplinks_on_the_fabric():
    fabric = [
        row for row in rows_of(sized({"nodes": 32, "platform": "h200"})) if row["Network"] == "GPU fabric"
    ]
    assert Counter((row["Purpose"], row["Speed (Gb/s)"], row["Length (m)"]) for row in fabric) == {
        ("Device to switch", "400", "20"): 256,
        ("Uplink", "400", "3"): 256,  # leaves and spines share a rack
    }
    # On rails, the second GPU of the first server goes to the second leaf.
    assert list(fabric[1].values())[1:4] == ["R1", "gpu-1", "fabric 2"]
    assert (fabric[1]["To device"], fabric[1]["To port"]) == ("fabric-leaf-2", "port 1")
    names = "From U", "From cage", "From module", "Cable SKU", "To module", "To cage"
    plugs = ["1", "OSFP flat-top", "400g-sr4", "mmf-apc-20m", "400g-sr4-qdd", "QSFP-DD"]
    assert [fabric[1][name] for name in names] == plugs
    far = f"{fabric[1]['To rack']} U{fabric[1]['To U']} fabric-leaf-2 port 1"
    assert fabric[1]["From label"] == f"C2 R1 U1 gpu-1 fabric 2 > {far}"
    assert fabric[1]["To label"] == f"C2 {far} > R1 U1 gpu-1 fabric 2"
    assert (fabric[-1]["From module"], fabric[-1]["Cable SKU"]) == ("", "aoc-400-3m")


@pytest.mark.parametrize("platform", ["h200", "b300"])
def test_the_parts_in_the_schedule_are_the_cables_and_optics_on_the_bill(platform):
    design = sized({"nodes": 12, "platform": platform, "storage": {"archive_tb": 3000}})
    scheduled, billed = Counter(), Counter()
    for row in rows_of(design):
        for part in filter(None, row["Parts"].split("; ")):
            quantity, sku = part.split(" × ")
            scheduled[sku] += int(quantity)
    for line in design.bom.lines:
        if design.parts[line.sku].kind in ("cable", "optic"):
            billed[line.sku] += line.quantity
    assert scheduled == billed


def test_a_fabric_that_the_customer_supplies_is_scheduled_and_marked():
    rows = rows_of(sized({"nodes": 2, "platform": "h200", "options": {"fabric_supplied_by": "customer"}}))
    assert {(row["Network"], row["On the bill"]) for row in rows} == {
        ("GPU fabric", "No"),
        ("Front-end network", "Yes"),
    }


def test_a_lone_server_has_only_the_headings():
    (chunk,) = cable_schedule(sized({"nodes": 1}))
    assert chunk.startswith(BOM_UTF8 + b"Cable,From rack")
    assert chunk.count(b"\n") == 1


def test_the_largest_schedule_comes_in_small_pieces_of_whole_rows():
    chunks = cable_schedule(sized(LARGEST))
    first, second = next(chunks), next(chunks)
    assert len(first) < 200_000
    assert first.endswith(b"\r\n")
    assert second.startswith(b"C")
