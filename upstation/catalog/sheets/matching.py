"""Which of our columns each heading stands for, where only an administrator can say."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from openpyxl.utils import get_column_letter

from sizing.engine.common.words import listing
from upstation.catalog.columns import columns_of
from upstation.catalog.kinds import in_sentence
from upstation.catalog.models import ColumnMatch
from upstation.catalog.sheets.grid import FileError, quoted, text_of
from upstation.catalog.sheets.header import KEYS, column_names, is_number, likely_meant
from upstation.catalog.sheets.plan import Heading, Place, Plan
from upstation.catalog.sheets.reading import Sheet, left_out

# What a supplier's list can hold. Any other column needs its own name as its heading.
OFFERED = (
    "sku",
    "part_number",
    "price",
    "cost",
    "price_date",
    "lead_time_weeks",
    "manufacturer",
    "name",
    "retired",
)
MONEY = {"price", "cost"}
SAMPLES = 3
_SOME_PRICE = re.compile(
    r"price|cost|preis|kosten|prix|precio|prezzo|prijs|preço|\b(?:net|netto|ek|vk|uvp|rrp)\b"
)


def title_of(name: str) -> str:
    return "SKU or part number" if name == "sku" else columns_of("switch")[name].title


def heading_key(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).lower().split())


def _keys(sheet: Sheet) -> list[str]:
    """Each heading as a match names it. The second "Price" is "price (2)"."""
    seen: Counter[str] = Counter()
    keys = []
    for key in (heading_key(text_of(cell)[:64]) for cell in sheet.header.row.cells):
        seen[key] += 1
        keys.append(f"{key} ({seen[key]})" if key and seen[key] > 1 else key)
    return keys


def _matched(sheet: Sheet, matches: Mapping[str, str]) -> Sheet:
    if sheet.header.table != "part":
        return sheet
    names = [matches.get(key, name) for key, name in zip(_keys(sheet), sheet.header.names, strict=True)]
    # With no SKU beside it, the part number says which part a row is about, as an SKU would.
    if "sku" not in names:
        names = ["sku" if name == "part_number" else name for name in names]
    return sheet._replace(header=sheet.header._replace(names=names))


def _doubts(sheet: Sheet, matches: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """The index of each heading that can't be taken or left out without asking, and why."""
    table, row, names = sheet.header
    keys = _keys(sheet)
    knows_the_price = "price" in names or any(matches.get(key) in MONEY for key in keys)
    for index, (cell, key, name) in enumerate(zip(row.cells, keys, names, strict=True)):
        heading = quoted(text_of(cell))
        if name and name in names[:index]:
            yield index, f"{heading} is a second column for {name}. Leave one out, or say what it is"
        elif name or not key or key in matches:
            continue
        elif table == "part" and _SOME_PRICE.search(key) and any(map(is_number, sheet.column(index))):
            if not knows_the_price:
                yield index, f"{heading} may be your cost or your list price. Say which"
        elif (meant := likely_meant(table, key)) and meant not in names:
            yield index, f"{heading} is not a column. Rename it to {meant}, or leave it out"


def _lack(sheet: Sheet) -> str:
    table = sheet.header.table
    if not sheet.header.has_key:
        return "No column is known to hold the SKU or the maker's part number. Say which does"
    wanted = "value" if table == "planning" else "price" if table == "part" else "name"
    return (
        "" if sheet.header.known > 1 else f"Only the {KEYS[table]} column is known. Add one such as {wanted}"
    )


def _is_sound(sheet: Sheet, plan: Plan) -> bool:
    table, row, names = sheet.header
    doubts = dict(_doubts(sheet, plan.matches))
    faults = [(Place(sheet.name, row.number, get_column_letter(i + 1)), why) for i, why in doubts.items()]
    if (lack := _lack(sheet)) and not (doubts and sheet.header.has_key):
        faults.insert(0, (Place(sheet.name, row.number), lack))
    for place, cause in faults:
        plan.fault(place, cause)
    if faults and table == "part":
        plan.needs_matching = True
        plan.asked |= {_keys(sheet)[index] for index in doubts}
    unused = [quoted(text_of(c)) for c, name in zip(row.cells, names, strict=True) if c != "" and not name]
    if unused and not faults:
        where = f" of sheet {quoted(sheet.name)}" if sheet.name else ""
        plan.notes.append(f"Columns{where} that are not imported: {listing(unused)}.")
    return not faults


def _headings(sheets: list[Sheet], is_a_part: Callable[[str], bool]) -> dict[str, Heading]:
    """Those that the administrator can match. One that is full of our parts is suggested as the key."""
    found: dict[str, Heading] = {}
    for sheet in sheets:
        _, row, names = sheet.header
        for index, (cell, key, name) in enumerate(zip(row.cells, _keys(sheet), names, strict=True)):
            if key and key not in found and name in ("", *OFFERED):
                cells = [text_of(each) for each in sheet.column(index)]
                parts = 0 if sheet.header.has_key else sum(map(is_a_part, cells))
                found[key] = Heading(key, text_of(cell)[:64], name, [c[:40] for c in cells[:SAMPLES]], parts)
    return found


def _check(answers: Mapping[str, str], keys: set[str]) -> None:
    for key, name in answers.items():
        if key not in keys:
            raise FileError(f"The file has no column of parts that is headed {quoted(key)}.")
        if name and name not in column_names("part"):
            raise FileError(f"{quoted(name)} is not a column. Use one such as {listing(OFFERED, 'or')}.")


def match_columns(
    sheets: list[Sheet], answers: Mapping[str, str], is_a_part: Callable[[str], bool], plan: Plan
) -> list[Sheet]:
    """The sheets that can be read, with the answers and the remembered match laid over their headers."""
    of_parts = [sheet for sheet in sheets if sheet.header.table == "part"]
    keys = {key for sheet in of_parts for key in _keys(sheet) if key}
    _check(answers, keys)
    # A match kept for "sku, price" would turn the next plain price list into something else.
    if not keys <= column_names("part"):
        plan.headings_digest = hashlib.sha256(json.dumps(sorted(keys)).encode()).hexdigest()
    kept = ColumnMatch.objects.filter(headings_digest=plan.headings_digest).first()
    plan.matches = (kept.columns if kept else {}) | dict(answers)
    sheets = [_matched(sheet, plan.matches) for sheet in sheets]
    plan.headings = _headings([sheet for sheet in sheets if sheet.header.table == "part"], is_a_part)
    said = [h for h in plan.headings.values() if plan.matches.get(h.key)]
    if kept and said and kept.columns == plan.matches:
        meanings = listing([f"{quoted(h.text)} is the {in_sentence(title_of(h.name))}" for h in said])
        plan.notes.append(f"As matched on {kept.updated_at.day} {kept.updated_at:%B %Y}: {meanings}.")
    if keyed := [sheet for sheet in sheets if sheet.header.has_key]:
        plan.notes += [left_out(sheet.name) for sheet in sheets if not sheet.header.has_key]
    return [sheet for sheet in keyed or sheets if _is_sound(sheet, plan)]


def remember_match(plan: Plan) -> None:
    if plan.headings_digest and plan.matches:
        ColumnMatch.objects.update_or_create({"columns": plan.matches}, headings_digest=plan.headings_digest)


def read_answers(pairs: list[str]) -> dict[str, str]:
    """From texts such as "Net price=cost". Nothing after the sign leaves the column out."""
    split = (pair.rpartition("=") for pair in pairs if pair)
    return {heading_key(heading) if sign else name: name.strip() for heading, sign, name in split}
