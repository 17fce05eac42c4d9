"""Price lists in a supplier's own words."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.catalog.edits import edit_part
from upstation.catalog.sheets.grid import FileError
from upstation.catalog.sheets.matching import read_answers, remember_match

GERMAN = """Preisliste Dezember, gültig bis auf Weiteres
Kunde:;Beispiel GmbH

Artikelnummer;Bezeichnung;Preis;Stand
mcx75310aas neat;Netzwerkkarte, 400G;1.690,50;01. Dez 26
rack-42u;Schrank;2.100,-;01. Dez 26
;Summe;3.790,50
"""
MATCH = {"artikelnummer": "sku", "preis": "cost"}


def amounts(plan, name):
    assert (plan.problems, plan.questions) == ([], {})
    return {change.key: change.after[name] for change in plan.changes}


def test_unknown_headings_are_asked_about_with_the_likely_key(plan_of):
    plan = plan_of(GERMAN)
    assert (plan.needs_matching, plan.changes, plan.asked) == (True, [], {"preis"})
    assert [(h.text, h.parts) for h in plan.headings.values()][:2] == [
        ("Artikelnummer", 2),
        ("Bezeichnung", 0),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_matched_columns_are_read_by_sku_or_part_number_without_the_total(plan_of, encoding):
    plan = plan_of(GERMAN.encode(encoding), columns=MATCH | {"stand": "price_date"})
    assert amounts(plan, "cost") == {"cx7-400": "1690.50", "rack-42u": "2100.00"}
    assert {change.after["price_date"] for change in plan.changes} == {"2026-12-01"}
    assert "Row 7 is a total, and is skipped." in plan.notes


def test_a_match_is_remembered_for_the_same_headings_in_any_order(plan_of):
    remember_match(plan_of(GERMAN, columns=MATCH))
    again = "Stand;PREIS;Bezeichnung;Artikelnummer\n;5,50;Schrank;rack-42u"
    assert amounts(plan_of(again), "cost") == {"rack-42u": "5.50"}
    assert "“PREIS” is the cost" in plan_of(again).notes[0]
    assert amounts(plan_of(again, columns={"preis": "price"}), "price") == {"rack-42u": "5.50"}
    assert plan_of("Artikelnummer;Preis\nrack-42u;5,50").needs_matching


def test_our_own_headings_never_get_another_meaning_for_good(plan_of):
    plan = plan_of("sku,price\nrack-42u,5", columns={"price": "cost"})
    assert amounts(plan, "cost") == {"rack-42u": "5.00"}
    remember_match(plan)
    assert amounts(plan_of("sku,price\nrack-42u,5"), "cost") == {"rack-42u": None}


@pytest.mark.parametrize("heading", ["Net price", "Dealer Price", "Your price (USD)", "Nettopreis", "EK"])
@pytest.mark.parametrize("beside", ["Description", "Lead time"])
def test_a_column_that_may_be_cost_or_list_is_asked_about(plan_of, heading, beside):
    [problem] = plan_of(f"sku,{beside},{heading}\nrack-42u,4,5").problems
    assert problem.cause == f"“{heading}” may be your cost or your list price. Say which"


def test_a_plain_price_beside_a_list_price_is_asked_about(plan_of):
    text = "sku,Price,MSRP\nrack-42u,4,5"
    assert plan_of(text).needs_matching
    [change] = plan_of(text, columns={"price": "cost"}).changes
    assert (change.after["cost"], change.after["price"]) == ("4.00", "5.00")


def test_two_columns_with_one_heading_are_told_apart(plan_of):
    plan = plan_of("sku;Preis;Preis\nrack-42u;4;5", columns=read_answers(["Preis=", "Preis (2)=price"]))
    assert amounts(plan, "price") == {"rack-42u": "5.00"}


@pytest.mark.parametrize("answer", ["Nothing=price", "Preis=colour", "Preis"])
def test_an_answer_that_fits_nothing_is_refused(plan_of, answer):
    with pytest.raises(FileError, match="column"):
        plan_of(GERMAN, columns=read_answers([answer]))


@pytest.mark.parametrize(
    "text",
    [
        "Part number,price\ncx7-400,5",
        "MPN,price\nMCX75310AAS-NEAT,5",
        "sku,Mfr part no,price\nDIST-77123,mcx75310aasneat,5",
        "sku,part_number,price\n,MCX75310AAS-NEAT,5",
    ],
)
def test_a_row_is_matched_by_the_makers_part_number(plan_of, text):
    [change] = plan_of(text).changes
    assert (change.key, change.after["price"]) == ("cx7-400", "5.00")
    assert change.after["part_number"] == "MCX75310AAS-NEAT"


def test_a_part_number_that_two_parts_on_sale_share_is_a_problem(plan_of):
    edit_part("cx8-800", None, part_number="MCX75310AAS-NEAT")
    text = "MPN,price\nMCX75310AAS-NEAT,5"
    assert "cx8-800 and cx7-400 have the same part number" in plan_of(text).problems[0].cause
    edit_part("cx8-800", None, retired=True)
    assert amounts(plan_of(text), "price") == {"cx7-400": "5.00"}


def test_one_part_under_both_its_names_is_a_problem(plan_of):
    assert "is also on row 2" in plan_of("sku,price\ncx7-400,5\nMCX75310AAS-NEAT,6").problems[0].cause


@pytest.mark.parametrize("row", ["Total,,11", ",Grand total (USD),11", "Zwischensumme:,,11", ",,11"])
def test_a_totals_row_is_skipped_and_shown(plan_of, row):
    plan = plan_of(f"sku,Description,price\nrack-42u,Total solution,5\nmgmt-1u,,6\n{row}")
    assert amounts(plan, "price") == {"rack-42u": "5.00", "mgmt-1u": "6.00"}
    assert "Row 4 is a total, and is skipped." in plan.notes


@pytest.mark.parametrize("row", [",,12", "x-1,Total care,11", ",Summit rack,11"])
def test_a_row_that_only_lacks_its_sku_is_no_total(plan_of, row):
    assert plan_of(f"sku,Description,price\nrack-42u,,5\nmgmt-1u,,6\n{row}").problems[0].place.row == 4


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("sku,Price €\nrack-42u,5", "Row 1, column B"),
        ("All prices in EUR\nsku,price\nrack-42u,5", "Row 1"),
        ("sku,price,Currency\nrack-42u,5,USD\nmgmt-1u,5,CZK", "Row 3, column C"),
        ("sku,price\nrack-42u,CA$5", "Row 2, column price"),
    ],
)
def test_another_currency_is_refused_wherever_the_list_says_so(plan_of, text, place):
    [problem] = plan_of(text).problems
    assert (str(problem.place), "Give US dollars" in problem.cause) == (place, True)


@pytest.mark.parametrize(
    "text",
    [
        "ALL PRICES IN US$, Europe\nsku,price,Currency\nrack-42u,5,usd",
        "Prices in EUR and dollars\nsku,Price (EUR),Price (USD)\nrack-42u,4,5",
    ],
)
def test_a_list_that_says_it_is_in_dollars_is_read(plan_of, text):
    assert amounts(plan_of(text), "price") == {"rack-42u": "5.00"}


HEADINGS = ["sku", "MPN", "Preis", "price", "Net price", "Stand", "kind", "", "€", "date", "retired"]
CELLS = [
    "",
    "rack-42u",
    "MCX75310AAS-NEAT",
    "Summe",
    "5",
    "1.234",
    "5,50",
    "EUR",
    "1. Mai 26",
    "nein",
    "\x01",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    headings=st.lists(st.sampled_from(HEADINGS), min_size=2, max_size=4),
    rows=st.lists(st.lists(st.sampled_from(CELLS), max_size=5), min_size=1, max_size=3),
    meanings=st.lists(st.sampled_from([None, "", "sku", "part_number", "price", "cost"]), min_size=4),
)
def test_any_table_with_any_match_is_read_or_refused_with_a_reason(plan_of, headings, rows, meanings):
    match = {h.lower(): name for h, name in zip(headings, meanings, strict=False) if h and name is not None}
    with contextlib.suppress(FileError):
        plan = plan_of("\n".join(map(";".join, [headings, *rows])), columns=match)
        assert {change.key for change in plan.changes} <= {"rack-42u", "cx7-400"}
        assert plan.problems or not plan.needs_matching
