"""Whole files, damaged at random: each is read or refused with a reason."""

import contextlib
import io
import os
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from upstation.catalog.changes import read_records
from upstation.catalog.sheets.export import export_csv, export_workbook
from upstation.catalog.sheets.grid import FileError
from upstation.catalog.sheets.importing import plan_import
from upstation.catalog.sheets.plan import Options, Plan

PIECES = [b"", b'"', b";", b",", b"\n", b"\0", b"\xff", b"9" * 30, b"-1", b"1e999", b"<", b"nan", b"XFD"]
damage = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 8), st.sampled_from(PIECES) | st.binary(max_size=3)),
    min_size=1,
    max_size=3,
)
quickly = settings(
    max_examples=int(os.environ.get("PROPERTY_EXAMPLES", "40")),
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def records(starter):
    return read_records()


def damaged(data, cuts):
    for place, length, piece in cuts:
        at = place * len(data) // 10_000
        data = data[:at] + piece + data[at + length :]
    return data


def check(data, records):
    with contextlib.suppress(FileError):
        assert isinstance(plan_import(data, records, Options()), Plan)


@quickly
@given(cuts=damage, export=st.sampled_from([export_csv, export_workbook]))
def test_damaged_bytes(records, cuts, export):
    check(damaged(export(records, "switch"), cuts), records)


@quickly
@given(cuts=damage, member=st.integers(0, 20))
def test_a_workbook_with_a_damaged_member(records, cuts, member):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(export_workbook(records, "switch"))) as book,
        zipfile.ZipFile(out, "w") as copy,
    ):
        names = book.namelist()
        for name in names:
            content = book.read(name)
            copy.writestr(name, damaged(content, cuts) if name == names[member % len(names)] else content)
    check(out.getvalue(), records)
