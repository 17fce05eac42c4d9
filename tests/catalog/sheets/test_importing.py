import pytest
from django.utils.timezone import localdate

from tests.catalog.edits import edit_part
from upstation.catalog.history import undo
from upstation.catalog.models import Part

DRIVE = "sku,kind,name,price,media,capacity_tb"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("sku,price\n\nnothing,5", "Row 3, column sku: “nothing” is not in the catalog"),
        ("sku,price\nrack-42u,", "Row 2, column price: It is empty"),
        ("sku,price\n,5", "Row 2, column sku: It is empty"),
        ("sku,price\nrack-42u,1,234.50", "Row 2, column C: “234.50” has no heading"),
        ("sku,price\nrack-42u,1\nRACK-42U,2", "Row 3, column sku: “RACK-42U” is also on row 2"),
        ("sku,price,Unit price\nrack-42u,1,2", "Row 1, column C: “Unit price” is a second column"),
        ("sku,prise\nrack-42u,1", "Row 1, column B: “prise” is not a column. Rename it to price"),
        ("sku,amount\nrack-42u,1", "Row 1: Only the sku column is known"),
        ("sku,ports\nsw-32x800,1.9", "Row 2, column ports: “1.9” is not a whole number"),
        ("sku,ports\nrack-42u,4", "Row 2, column ports: Racks have no such figure"),
        ("sku,kind\nrack-42u,switch", "Row 2, column kind: rack-42u is among the racks"),
        ("sku,gpu\nhgx-b300,rack-42u", "Row 2, column gpu: No GPU has the SKU “rack-42u”"),
        ("sku,estimated\nrack-42u,colour", "Row 2, column estimated: “colour” is not one"),
        (f"{DRIVE}\nbig,drive,Big,9,hdd,", "Row 2, column capacity_tb: This is needed"),
        (f"{DRIVE}\nb g,drive,Big,9,hdd,4", "Row 2, column sku: Use only letters"),
        (f"{DRIVE}\nbig,drive,Big,9,tape,4", "Row 2, column media: “tape” is not nvme"),
        ("convention,value\nrack_kw,900", "Row 2, column value: It can be at most 300"),
        ("convention,value\nrak_kw,9", "Row 2, column convention: “rak_kw” is not a convention"),
    ],
)
def test_a_problem_names_its_row_column_and_cause(plan_of, text, problem):
    assert [str(each)[: len(problem)] for each in plan_of(text).problems] == [problem]


def test_clear_cells_settle_the_ambiguous_ones(plan_of):
    plan = plan_of("sku;price;date\nrack-42u;1.234;1/2/2024\nmgmt-1u;5,50;13/2/2024")
    assert (plan.changes[0].after["price"], plan.changes[0].after["price_date"]) == ("1234.00", "2024-02-01")


def test_cells_that_disagree_settle_nothing(plan_of):
    plan = plan_of("sku;price\nrack-42u;1.234\nmgmt-1u;5,50\nhgx-b300;5.50")
    assert plan.questions["decimal"].meanings == {"point": "1.234", "comma": "1234"}


def test_a_question_about_dates_can_be_answered(plan_of):
    text = "sku,price_date\nrack-42u,01/02/2024"
    assert not plan_of(text).is_sound
    assert plan_of(text, dates="month-first").changes[0].after["price_date"] == "2024-01-02"


def test_whatever_is_left_out_is_mentioned(plan_of):
    text = "sku,Description,price,cost\nrack-42u,x,5.5555,\nnothing,x,5,\nmgmt-1u,x,,3"
    plan = plan_of(text, skip_unknown=True)
    assert plan.is_sound
    for mention in "“Description”", "Rounded to the cent", "“nothing”", "price is empty":
        assert mention in " ".join(plan.notes)


def test_an_empty_cell_clears_a_value_only_in_a_whole_row(import_file):
    edit_part("nvme-3.84", None, cost="5")
    import_file("sku,price,cost\nnvme-3.84,9,")
    assert Part.objects.get(sku="nvme-3.84").cost == 5
    import_file(f"{DRIVE},cost\nnvme-3.84,drive,A drive,9,nvme,3.84,")
    assert Part.objects.get(sku="nvme-3.84").cost is None


def test_a_kept_spreadsheet_imports_again_as_no_change(import_file, plan_of):
    edit_part("rack-42u", None, price_date="2020-01-01", estimated=["price"])
    text = "sku,price,price_date,estimated\nrack-42u,9,2020-01-01,price"
    import_file(text)
    assert plan_of(text).changes == []


def test_a_price_list_does_not_revive_a_retired_part(import_file):
    edit_part("rack-42u", None, retired=True)
    import_file("sku,price,retired\nrack-42u,9,")
    assert Part.objects.get(sku="rack-42u").retired


def test_queries_do_not_follow_the_rows(import_file, django_assert_max_num_queries):
    rows = "".join(f"\nd{n},drive,Drive,9,hdd,4" for n in range(1000))
    with django_assert_max_num_queries(30):
        assert len(import_file(DRIVE + rows).changes) == 1000


def test_a_price_changed_again_in_the_same_export_is_todays_and_no_estimate(import_file):
    edit_part("rack-42u", None, price_date="2020-01-01", estimated=["price", "weight_kg"])
    exported = Part.objects.get(sku="rack-42u").record()
    text = "sku,price,price_date,estimated\nrack-42u,{},2020-01-01,price weight_kg"
    for price in 9, 10, 11:
        import_file(text.format(price))
        part = Part.objects.get(sku="rack-42u")
        assert (part.price, part.price_date, part.spec["estimated"]) == (price, localdate(), ["weight_kg"])
    # The export as it was taken puts the old price back with its own date.
    import_file(text.format(exported["price"]))
    assert Part.objects.get(sku="rack-42u").record() == exported


def test_a_suppliers_own_earlier_date_is_kept(import_file):
    import_file("sku,price\nrack-42u,9")
    import_file("sku,price,date\nrack-42u,10,2024-03-21")
    assert str(Part.objects.get(sku="rack-42u").price_date) == "2024-03-21"


def test_parts_that_an_undo_retired_come_back_with_their_file(import_file):
    text = f"{DRIVE}\nbig,drive,Big,9,hdd,40"
    undo(import_file(text), None)
    import_file(text)
    assert not Part.objects.get(sku="big").retired


def test_a_part_that_somebody_retired_stays_so_and_the_file_says_it(import_file, plan_of):
    text = f"{DRIVE}\nbig,drive,Big,9,hdd,40"
    import_file(text)
    edit_part("big", None, retired=True)
    plan = plan_of(text)
    assert (plan.changes, plan.notes[0][:44]) == ([], "Retired, and staying so: 1 row, such as big.")
