"""Importing at the limits: how long it takes, and how long it holds up the site's other saves."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import xlsxwriter
from django.db import connection, transaction

from tools.benchmark.figures import Figure, time_ms
from tools.benchmark.run import Run
from upstation.catalog.changes import read_records, save
from upstation.catalog.sheets.grid import MAX_ROWS, FileError
from upstation.catalog.sheets.importing import plan_import
from upstation.catalog.sheets.plan import Options, Plan

EMPTY_ROWS, EMPTY_COLUMNS = 50_000, 20


def _plan(content: bytes) -> Plan:
    return plan_import(content, read_records(), Options())


def _new_drives(rows: int) -> bytes:
    lines = (f"d{n},drive,Drive {n},{100 + n},hdd,4\n" for n in range(rows))
    return f"sku,kind,name,price,media,capacity_tb\n{''.join(lines)}".encode()


def _formatted_workbook(empty_rows: int) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet, bordered = book.add_worksheet(), book.add_format({"border": 1})
        sheet.write_row(0, 0, ["sku", "price"])
        sheet.write_row(1, 0, ["rack-42u", 3000])
        for row in range(2, 2 + empty_rows):
            sheet.write_row(row, 0, [None] * EMPTY_COLUMNS, bordered)
    return file.getvalue()


def _refuse(content: bytes) -> None:
    with suppress(FileError):
        _plan(content)
        raise AssertionError("A file past the limit was read")


def _locked_s(plan: Plan) -> float:
    """From the first statement that writes until the version is saved."""
    writes: list[float] = []

    def note_writes(execute: Callable[..., object], sql: str, *rest: object) -> object:
        if not sql.startswith("SELECT"):
            writes.append(time.perf_counter())
        return execute(sql, *rest)

    with connection.execute_wrapper(note_writes):
        save(plan.changes, None, "Imported drives")
    return time.perf_counter() - writes[0]


def measure(run: Run) -> Iterator[Figure]:
    workbook = _formatted_workbook(run.rounds(EMPTY_ROWS, 100))
    yield Figure("One row among a million formatted cells", time_ms(partial(_plan, workbook)) / 1000, "s", 3)
    too_long = _new_drives(MAX_ROWS + 100)
    yield Figure("Refusing a file of too many rows", time_ms(partial(_refuse, too_long)) / 1000, "s", 2)
    # Rolled back, so that later parts have the starter catalog.
    with transaction.atomic():
        started = time.perf_counter()
        locked_s = _locked_s(_plan(_new_drives(run.rounds(MAX_ROWS, 100))))
        beside = f"the whole import takes {time.perf_counter() - started:.1f} s"
        transaction.set_rollback(True)
    yield Figure("Write lock held by an import of 50,000 rows", locked_s, "s", 1.5, beside)
