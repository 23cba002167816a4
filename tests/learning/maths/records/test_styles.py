import numpy as np
import polars as pl

from labeling.maths.arrays import Pairs
from learning.maths.records.styles import style_rule, styles


def test_rows_are_parted_by_their_list_and_not_by_what_they_are_about():
    def row(number, is_second):
        film = {"title": f"Film {number}, Part II (1999)", "about": "A long story. " * 9, "runs": "1:42", "born": ""}
        person = {"title": "ann lee", "about": "", "runs": "", "born": "1970-01-02"}
        return (film if number % 2 else person) | {"code": "x" * is_second}

    content = pl.DataFrame([row(number, is_second) for is_second in (0, 1) for number in range(100)])
    matches = Pairs.of(np.arange(100), np.arange(100, 200))
    found = styles(content, style_rule(content, matches, np.full(100, 3.0)))
    assert found.tolist() in ([0] * 100 + [1] * 100, [1] * 100 + [0] * 100)
