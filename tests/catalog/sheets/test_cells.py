import contextlib
from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from sizing.readers.locales import LOCALES
from upstation.catalog.columns import columns_of
from upstation.catalog.sheets.cells import AmbiguousError, CellError, CellReader

COLUMNS = columns_of("switch")


def read(name, cell, **styles):
    return CellReader(**styles).read(COLUMNS[name], cell)


@pytest.mark.parametrize(
    "cell",
    [
        *("1234.5", "$1,234.50", "1.234,50", "1234,5", "1 234,50", "1\u202f234,50 $", "1'234.50"),
        *("USD 1,234.50", "1234.50 usd", "US$ 1,234.50", "1.2345E+03", "1,2345E+03", 1234.5, 1234.4999999999),
    ],
)
def test_spellings_of_a_price(cell):
    assert read("price", cell) == "1234.50"


@pytest.mark.parametrize("cell", ["$1,234", "1 234", "1234", "1.234E+03", "1.234e3", 1234])
def test_spellings_of_whole_dollars(cell):
    assert read("price", cell) == "1234.00"


@pytest.mark.parametrize(
    "cell",
    ["NaN", "inf", "1e999999", "9" * 5000, "1,23,4", "1.2.3", "€5", "C$5", "(5)", "-5", "5%", "#N/A", True],
    ids=lambda cell: str(cell)[:10],
)
def test_what_is_not_a_price(cell):
    with pytest.raises(CellError):
        read("price", cell)


@pytest.mark.parametrize(("name", "cell"), [("price", "1.234"), ("ports", "1,024"), ("price_date", "1/2/26")])
def test_two_meanings_are_asked_about(name, cell):
    with pytest.raises(AmbiguousError):
        read(name, cell)


def test_three_decimals_are_not_rounded_into_a_thousandth_of_the_price():
    with pytest.raises(CellError, match="three decimals"):
        read("price", "1.234", decimal="point")


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-21", "2024/3/21", "20240321", "21/03/2024", "3/21/24", "21.3.2024", "21-Mar-24", "45372"),
        *(
            "March 21st, 2024",
            "Thu, 21 Mar 2024",
            "2024-03-21T09:30:00Z",
            "3/21/2024 9:30 AM",
            "21 MARCH 2024",
            "Thu. 3/21/24",
            "Mar 21, 2024",
        ),
        *(
            "21. März 24",
            "21. Mrz 24",
            "Do., 21.03.2024",
            "21 mars 2024",
            "21 de marzo de 2024",
            "21 mrt 2024",
        ),
    ],
)
def test_spellings_of_a_date(cell):
    assert read("price_date", cell) == "2024-03-21"


@pytest.mark.parametrize("cell", ["2024-02-30", "13/13/2024", "March 2024", "soon", "2024"])
def test_what_is_not_a_date(cell):
    with pytest.raises(CellError, match="not a date"):
        read("price_date", cell)


@given(st.decimals(0, 10**9, places=2))
def test_any_price_reads_back_in_both_styles(price):
    american = f"{price:,.2f}"
    european = american.translate(str.maketrans(",.", ".,"))
    assert read("price", american) == read("price", european) == f"{price:.2f}"


@given(st.sampled_from(list(COLUMNS)), st.text("0123456789.,-+eE$ /:markW%²٣") | st.floats())
def test_a_cell_is_read_or_refused_with_a_reason(name, cell):
    with contextlib.suppress(CellError):
        assert read(name, cell) is not None


@pytest.mark.parametrize("locale", LOCALES)
@settings(max_examples=30)
@given(day=st.dates(date(2000, 1, 1), date(2060, 1, 1)), price=st.decimals(0, 999_999, places=2))
def test_dates_and_prices_read_back_as_each_country_writes_them(locale, day, price):
    for style in "d MMM yy", "long":
        assert read("price_date", format_date(day, style, locale)) == day.isoformat()
    assert read("price", format_decimal(price, "#,##0.00", locale)) == f"{price:.2f}"


@pytest.mark.parametrize(
    ("cell", "value"), [("nein", False), ("FALSCH", False), ("Ja", True), ("VRAI", True)]
)
def test_yes_and_no_in_other_languages(cell, value):
    assert read("retired", cell) is value


@pytest.mark.parametrize(
    ("kind", "name", "cell", "value"),
    [
        ("planning", "rack_kw", "25 kW", 25),
        ("planning", "room_air_kw", "12,5kw", 12.5),
        ("planning", "kv_fill", "85 %", 0.85),
        ("gpu_server", "provisioned_kw", "14300 W", 14.3),
        ("gpu_server", "height_ru", "8U", 8),
        ("gpu", "memory_bandwidth_gb_s", "4.8 TB/s", 4800),
        ("switch", "port_gbps", "400G", 400),
        ("switch", "power_w", "2.1 kW", 2100),
        ("switch", "lead_time_weeks", "1 week", 1),
    ],
)
def test_a_figure_may_come_with_its_unit(kind, name, cell, value):
    assert CellReader().read(columns_of(kind)[name], cell) == value


@pytest.mark.parametrize(
    ("name", "cell"), [("power_w", "5 kg"), ("lead_time_weeks", "5 days"), ("ports", "5%")]
)
def test_another_unit_is_refused(name, cell):
    with pytest.raises(CellError, match="is not a number"):
        read(name, cell)
