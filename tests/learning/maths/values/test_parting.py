"""One detail parts two records only in a table whose duplicates are otherwise tidy."""

import numpy as np
import polars as pl

from learning.maths.values import Values
from learning.maths.values.parting import parted, tidiness

TYPES = {"name": "person", "street": "address", "phone": "phone"}
ADA = ("Ada Marsh", "4 Mill Road", "212 555 0142")


def beside_ada(*rows):
    values = Values.of(pl.DataFrame([ADA, *rows], list(TYPES), orient="row"), TYPES)
    return values, np.zeros(len(rows), int), np.arange(1, len(rows) + 1)


SLIP, PARTNER, NEIGHBOUR = ("Ada Marhs", "4 Mill Rd", ADA[2]), ("Ned Marsh", *ADA[1:]), (ADA[0], "6 Mill Road", ADA[2])


def test_a_name_or_a_number_parts_but_a_slip_or_a_new_phone_does_not():
    assert parted(*beside_ada(PARTNER, NEIGHBOUR, SLIP, (*ADA[:2], "646 731 9968"))).tolist() == [1, 1, 0, 0]


def test_look_alikes_leave_a_table_tidy_and_loose_duplicates_do_not():
    assert tidiness(*beside_ada(*[SLIP] * 10, *[PARTNER] * 10)) == 1
    assert tidiness(*beside_ada(*[SLIP] * 10, *[("Ned Marsh", "6 Mill Road", ADA[2])] * 5)) == 0
