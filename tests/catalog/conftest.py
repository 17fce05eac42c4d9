import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import Workbook

from upstation.catalog.changes import read_records, save
from upstation.catalog.sheets.importing import plan_import
from upstation.catalog.sheets.plan import Options
from upstation.catalog.versions import load_starter


@pytest.fixture
def starter(db):
    return load_starter()


@pytest.fixture
def plan_of(starter):
    def plan(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return plan_import(data, read_records(), Options(**options))

    return plan


@pytest.fixture
def import_file(plan_of):
    def apply(content, **options):
        plan = plan_of(content, **options)
        assert (plan.problems, plan.questions) == ([], {})
        return save(plan.changes, None, plan.summary("file"))

    return apply


@pytest.fixture
def workbook():
    def write(rows):
        book, file = Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        book.save(file)
        return file.getvalue()

    return write


@pytest.fixture
def upload(administrator_client, starter):
    """Sends a file, and returns the address of its preview."""

    def send(text):
        file = SimpleUploadedFile("prices.csv", text.encode())
        return administrator_client.post(reverse("catalog:import"), {"file": file}).url

    return send
