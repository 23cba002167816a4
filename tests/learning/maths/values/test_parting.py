"""One detail parts two records only in a table whose duplicates are otherwise tidy."""

import numpy as np
import polars as pl

from learning.maths.values import Values
from learning.maths.values.parting import parted, tidiness

FIELDS = {"name": "person", "street": "address", "phone": "phone", "channel": "text", "made": "date"}
RNG = np.random.default_rng(0)
WORDS = iter(["".join(RNG.choice(list("bdfgklmnprstaeiou"), 7)) for _ in range(2000)])


def row(**changes):
    made = {
        "name": f"{next(WORDS)} {next(WORDS)}",
        "street": f"{RNG.integers(10, 900)} {next(WORDS)} Road",
        "phone": f"212 {RNG.integers(10**6, 10**7)}",
        "channel": f"batch {RNG.integers(3)}",
        "made": f"{RNG.integers(1990, 2020)}-{RNG.integers(1, 13)}-15",
    }
    return made | changes


CHANGES = {
    "slip": lambda old: row(name=old["name"] + "e", street=old["street"].replace("Road", "Rd"), phone=old["phone"]),
    "new phone": lambda old: row(name=old["name"], street=old["street"]),
    "moved": lambda old: row(name=old["name"], phone=old["phone"]),
    "partner": lambda old: row(name=f"Ned {old['name'].split()[1]}", street=old["street"], phone=old["phone"]),
    "next door": lambda old: row(name=old["name"], street="1" + old["street"]),
    "other name": lambda old: row(street=old["street"], phone=old["phone"]),
    "garbled": lambda old: row(name=f"Ned {old['name'].split()[1]}", street="1" + old["street"]),
}


def parted_kinds(*kinds):
    """The batch and the day on which a row was made never say anything."""
    firsts = [row() for _ in kinds]
    values = Values.of(
        pl.DataFrame(firsts + [CHANGES[kind](old) for kind, old in zip(kinds, firsts, strict=True)]), FIELDS
    )
    left, right = np.arange(2 * len(kinds)).reshape(2, -1)
    return set(np.array(kinds)[parted(values, left, right, tidiness(values, left, right)) > 0.5])


def test_in_a_tidy_table_a_name_or_a_house_number_parts_and_nothing_else_does():
    assert parted_kinds(*["slip"] * 30, *["new phone", "moved", "partner", "next door"] * 4) == {"partner", "next door"}


def test_nothing_parts_where_duplicates_often_differ_by_much():
    assert parted_kinds(*["slip"] * 20, *["garbled"] * 10, "partner") == set()


def test_nothing_parts_where_any_column_may_hold_a_stray_value():
    assert parted_kinds(*["slip"] * 30, *["new phone", "moved", "other name", "partner"] * 4) == set()
