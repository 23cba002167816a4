import polars as pl
import pytest

from labeling.contents.edits import bearing

TABLE = pl.DataFrame(
    {
        "name": [f"Marchetti {word} A12 64GB" for word in "abcdefghijklmnopqrst"],
        "phone": [f"0113 496 00{n:02}" for n in range(20)],
        "country": ["UK", "France"] * 10,
        "price": [str(10 + n) for n in range(20)],
        "visits": [str(n) for n in range(20)],
        "checked": [f"2026-01-{n + 1:02} 10:00" for n in range(20)],
    }
)


@pytest.mark.parametrize(
    ("column", "value", "bears"),
    [
        ("name", "64gb, MARCHETTI a a12", False),
        ("name", "Marcheti a A12 64GB", False),
        ("name", "", False),
        ("phone", "(0113) 4960000", False),
        ("country", "Spain", False),
        ("price", "99", False),
        ("checked", "2027-03-04 11:12", False),
        ("name", "Marchetti a A12 128GB", True),
        ("name", "Marchetti a A12s 64GB", True),
        ("name", "Lindqvist a A12 64GB", True),
        ("phone", "020 7946 0001", True),
    ],
)
def test_only_a_change_in_which_thing_a_row_is_bears_on_its_matches(column, value, bears):
    new = TABLE.clone()
    new[0, column] = value

    assert bearing(TABLE, new, TABLE).to_list() == [bears] + [False] * 19


def test_numbers_that_move_in_all_rows_do_not_but_names_that_do_so_do():
    assert not bearing(TABLE, TABLE.with_columns(pl.col("visits") + "7"), TABLE).any()
    assert bearing(TABLE, TABLE.with_columns(pl.col("name").reverse()), TABLE).all()
