"""An entry as ordinary form fields, made from its schema."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.core import signing

from sizing.engine.catalog.conventions import SECTIONS
from sizing.engine.catalog.snapshot import PART_KINDS
from sizing.engine.values import RequestError
from upstation.catalog.changes import Change, Records
from upstation.catalog.columns import Column, choice_label, columns_of, figure
from upstation.catalog.editing import revise, table_of
from upstation.catalog.kinds import specification
from upstation.catalog.models import Record
from upstation.catalog.plausibility import Fault, new_faults
from upstation.catalog.sheets.cells import CellError, CellReader
from upstation.catalog.sheets.export import SELECTIONS, WRITERS
from upstation.catalog.sheets.header import KEYS

SEEN_SALT = "catalog-entry"
_HELP = {
    "price_date": "A new price is dated today unless you change this",
    "estimated": "Ticked figures are marked wherever they are shown. A new price clears its tick",
    "retired": "New designs stop using it. Nothing is deleted",
    "notes": "Shown in the public catalog",
}
_LONG_TEXTS = ("notes", "unverified")


def _help(column: Column) -> str:
    sentences = [_HELP.get(column.name, column.meaning)]
    if column.unit and column.low is not None and column.high is not None:
        sentences.append(f"From {figure(column.low)} to {figure(column.high)}")
        sentences.append(f"Starts at {column.show(column.default)}")
    return " ".join(f"{sentence}." for sentence in sentences if sentence and sentence != column.title)


def _form_field(kind: str, column: Column, parts: dict[str, Record]) -> forms.Field:
    common: dict[str, Any] = {"label": column.title, "help_text": _help(column)}
    common["required"] = column.holds != "flag" and not column.may_be_empty
    if column.holds == "flag":
        return forms.BooleanField(**common)
    if column.holds == "names":
        figures = [*(columns_of(kind)[name] for name in ("price", "lead_time_weeks")), *specification(kind)]
        ticks = [(each.name, each.title) for each in figures]
        return forms.MultipleChoiceField(choices=ticks, widget=forms.CheckboxSelectMultiple, **common)
    if column.holds == "choice":
        return forms.ChoiceField(
            choices=[("", ""), *((c, choice_label(c)) for c in column.choices)], **common
        )
    if column.name in PART_KINDS:
        named = [(sku, f"{p['name']} ({sku})") for sku, p in parts.items() if p["kind"] == column.name]
        return forms.ChoiceField(choices=[("", ""), *named], **common)
    if column.holds == "date":
        return forms.CharField(widget=forms.DateInput({"type": "date"}), **common)
    if column.name in _LONG_TEXTS:
        return forms.CharField(widget=forms.Textarea({"rows": 3}), **common)
    return forms.CharField(
        widget=forms.TextInput({"inputmode": "decimal"} if column.is_number else {}), **common
    )


def _typed(value: object) -> object:
    if isinstance(value, float):
        return f"{Decimal(repr(value)).normalize():f}"
    return value


def _in_use(entry: Record) -> str:
    if entry["retired"]:
        return f"That belongs to {entry['name']}, which is retired. Open it to bring it back."
    if not entry.get("for_sale", True):
        return (
            f"That belongs to {entry['name']}, which is not for sale. Open it and tick “For sale” to sell it."
        )
    return f"That belongs to {entry['name']}."


class EntryForm(forms.Form):
    """Saves only the fields that were edited, so that two people on one entry don't undo each other."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    # Each unlikely figure that has been ticked as right, as its message. Another figure has another message.
    confirmed = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def __init__(self, data: Any, kind: str, key: str | None, records: Records) -> None:
        self.kind, self.key, self.records = kind, key, records
        self.columns = columns_of(kind)
        self.before = None if key is None else records[table_of(kind)][key]
        self.change: Change | None = None
        self.doubts: list[Fault] = []
        shown = {name: (self.before or {}).get(name, c.default) for name, c in self.columns.items()}
        initial = {name: _typed(value) for name, value in shown.items()}
        super().__init__(
            None if data is None else data.copy(), initial=initial | {"seen": self._signed(self.before)}
        )
        self.key_name = KEYS[table_of(kind)]
        for name, column in self.columns.items():
            if not (key and name == self.key_name):
                self.fields[name] = _form_field(kind, column, records["part"])

    @staticmethod
    def _signed(record: Record | None) -> str:
        return signing.dumps(record, salt=SEEN_SALT, compress=True)

    def sections(self) -> Iterator[tuple[str, list[tuple[forms.BoundField, str]]]]:
        """Each heading, with its fields and their units."""
        if self.kind == "planning":
            groups = {"Prices": ["planning_prices"]} | {t: list(s.model_fields) for t, s in SECTIONS.items()}
        else:
            groups = {
                "What it is": ["sku", "slug", "name", "manufacturer", "model", "part_number"],
                "Price and supply": ["price", "cost", "price_date", "lead_time_weeks"],
                "Specification": [column.name for column in specification(self.kind)],
                "Remarks": ["estimated", "notes", "retired"],
            }
        for title, names in groups.items():
            if shown := [(self[name], self.columns[name].unit) for name in names if name in self.fields]:
                yield title, shown

    def _values(self) -> Record:
        reader, values = CellReader(decimal="point"), {}
        for name, column in self.columns.items():
            typed = self.cleaned_data.get(name)
            if typed == "":
                values[name] = column.default
            elif isinstance(typed, str):
                try:
                    values[name] = reader.read(column, typed.replace("\r\n", "\n"))
                except CellError as error:
                    self.add_error(name, f"{error}.")
            elif typed is not None:
                values[name] = sorted(typed) if isinstance(typed, list) else typed
        return values

    def _edits(self, values: Record, now: Record) -> Record:
        try:
            seen = signing.loads(self.cleaned_data.get("seen", ""), salt=SEEN_SALT) or now
        except signing.BadSignature:
            seen = now
        if "estimated" in seen:
            seen = seen | {"estimated": sorted(seen["estimated"])}
        edits = {name: value for name, value in values.items() if value != seen.get(name)}
        for name, value in edits.items():
            current = sorted(now[name]) if isinstance(value, list) else now.get(name)
            if current not in (seen.get(name), value):
                theirs = self.columns[name].show(current) or "empty"
                self.add_error(name, f"Somebody has just made this {theirs}. Save again to replace that.")
                seen = seen | {name: current}
        self.data["seen"] = self._signed(seen)  # type: ignore[index]
        return edits

    def _addition(self, values: Record) -> Record:
        key = values.get(self.key_name, "").lower()
        for known, entry in self.records[table_of(self.kind)].items():
            if known.lower() == key:
                self.add_error(self.key_name, _in_use(entry))
        return values

    def clean(self) -> None:
        values = self._values()
        values = self._addition(values) if self.before is None else self._edits(values, self.before)
        if self.errors:
            return
        key = self.key or values[self.key_name]
        try:
            self.change = revise(self.kind, key, self.before, values)
        except RequestError as refusal:
            faults = [Fault(error["field"], error["message"], True) for error in refusal.errors]
        else:
            faults = new_faults(self.change, self.records["part"])
        self.doubts = [fault for fault in faults if not fault.is_impossible]
        for field, message, is_impossible in faults:
            if is_impossible or message not in (self.cleaned_data["confirmed"] or ()):
                advice = "" if is_impossible else " Correct it, or confirm it."
                self.add_error(field if field in self.fields else None, f"{message}.{advice}")


class UploadForm(forms.Form):
    file = forms.FileField(
        label="CSV file or Excel workbook",
        help_text="Up to 10 MB and 50,000 rows.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )


class ExportForm(forms.Form):
    only = forms.ChoiceField(
        label="What", required=False, choices=[("", "Everything (as CSV: all parts)"), *SELECTIONS.items()]
    )
    format = forms.ChoiceField(required=False, choices=list(zip(WRITERS, ("Excel", "CSV"), strict=True)))
