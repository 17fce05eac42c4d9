"""What NetBox's import checks, without a NetBox. `make netbox` asks a real one."""

import csv
import re
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest

from sizing.documents.files.netbox import netbox_export
from tests.engine.cluster.designs import catalog_with, design, h200s
from tools.netbox.__main__ import expected_counts


def tables_of(result):
    with ZipFile(BytesIO(b"".join(netbox_export(result, "Q-1")))) as archive:
        names = [name for name in archive.namelist() if name.endswith(".csv")]
        assert names == sorted(names)
        return {n[3:-4]: list(csv.DictReader(StringIO(archive.read(n).decode("utf-8-sig")))) for n in names}


def keys(rows, *columns):
    found = [tuple(row[column] for column in columns) for row in rows]
    assert len(set(found)) == len(found)
    return set(found)


@pytest.mark.parametrize(
    "asked",
    [
        {"gpus": 8},
        {"gpus": 72, "platform": "b300", "storage": {"archive_tb": 900}},
        {"gpus": 144, "platform": "gb300", "options": {"fabric": "infiniband"}},
        {"gpus": 40, "pins": {"server": "oam-mi355x-liquid"}, "equipment": [{"sku": "cpu-1u"}]},
    ],
)
def test_every_row_refers_to_an_earlier_one_and_the_counts_are_the_designs(asked):
    result = design(**asked)
    tables, counts = tables_of(result), expected_counts(result)
    types, racks = keys(tables["device-types"], "manufacturer", "model"), keys(tables["racks"], "name")
    assert {(maker,) for maker, _ in types} == keys(tables["manufacturers"], "name")
    for device in tables["devices"]:
        assert (device["manufacturer"], device["device_type"]) in types
        assert (device["rack"],) in racks
        assert (device["role"],) in keys(tables["device-roles"], "name")
    devices = keys(tables["devices"], "name")
    ports = {
        name: keys(tables[name], "device", "name") for name in ("interfaces", "power-ports", "power-outlets")
    }
    assert {(device,) for each in ports.values() for device, _ in each} == devices

    def ends(table, side):
        return keys(tables[table], f"side_{side}_device", f"side_{side}_name")

    assert ends("cables", "a") ^ ends("cables", "b") == ports["interfaces"]
    assert ends("power-cables", "a") <= ports["power-ports"]
    assert ends("power-cables", "b") <= ports["power-outlets"]
    assert (len(racks), len(devices)) == (counts["racks"], counts["devices in a U position"] + counts["PDUs"])
    assert (len(tables["cables"]), len(tables["power-cables"])) == (counts["links"], counts["cords"])


def test_a_sites_own_names_give_valid_slugs_and_stay_text():
    named = {"manufacturer": "华为", "model": "=1+1"}
    tables = tables_of(h200s(4, catalog=catalog_with(changed={"hgx-h200": named, "mgmt-1u": named})))
    for table in "manufacturers", "device-types":
        assert all(re.fullmatch(r"[a-z0-9-]+", slug) for (slug,) in keys(tables[table], "slug"))
    assert ("华为", "'=1+1 (mgmt-1u)") in keys(tables["device-types"], "manufacturer", "model")


def test_a_rack_scale_system_is_a_48u_rack_of_1u_trays_on_infiniband_ports():
    tables = tables_of(design(gpus=144, platform="gb200", options={"fabric": "infiniband"}))
    heights = {row["model"]: row["u_height"] for row in tables["device-types"]}
    assert {heights[f"SRS-GB200-NVL72 {each}"] for each in ("compute tray", "power shelf")} == {"1"}
    assert [row["u_height"] for row in tables["racks"][:3]] == ["48", "48", "42"]
    assert {row["type"] for row in tables["interfaces"] if "GPU fabric" in row["description"]} == {
        "infiniband-ndr"
    }
    shelves = [row for row in tables["power-ports"] if row["device"].startswith("gpu-shelf")]
    assert (len(shelves), {row["type"] for row in shelves}) == (16, {""})
