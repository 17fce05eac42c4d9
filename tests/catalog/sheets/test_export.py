import io

import pytest
from openpyxl import load_workbook

from tests.catalog.edits import edit_part
from upstation.catalog.changes import read_records
from upstation.catalog.sheets.export import WRITERS, export_csv, export_workbook


@pytest.mark.parametrize("selection", ["", "prices", "ai_models", "conventions", "gpu_server"])
@pytest.mark.parametrize("extension", WRITERS)
def test_an_export_imports_as_no_change(plan_of, extension, selection):
    edit_part("hgx-b300", None, name='=1+1, "é" 服务器', notes="'-a\nb", cost="0")
    plan = plan_of(WRITERS[extension](read_records(), selection))
    assert (plan.changes, plan.problems, plan.questions, plan.notes) == ([], [], {}, [])
    assert plan.unchanged >= 4


def test_text_never_becomes_a_formula(starter):
    edit_part("hgx-b300", None, name="=1+1")
    assert b",'=1+1," in export_csv(read_records())
    sheet = load_workbook(io.BytesIO(export_workbook(read_records(), "gpu_server"))).active
    assert [cell.data_type for row in sheet for cell in row if cell.value == "=1+1"] == ["s"]


def test_an_edited_workbook_changes_only_what_was_edited(plan_of):
    book, file = load_workbook(io.BytesIO(export_workbook(read_records()))), io.BytesIO()
    book["Switches"]["C2"] = "Renamed"
    book.save(file)
    assert [(c.fields, c.after["name"]) for c in plan_of(file.getvalue()).changes] == [(["name"], "Renamed")]
