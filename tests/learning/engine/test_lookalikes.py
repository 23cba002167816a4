"""Look-alikes stay apart and plain duplicates are found, with no answers."""

from random import Random

import polars as pl
import pytest

import crowdlink
from benchmarks.lookalikes import WITH_FAMILIES
from benchmarks.lookalikes.making import slip, vocabulary
from benchmarks.probes import probes_of, scores


@pytest.mark.parametrize("kind", ["households", "products", "other_scripts", "venues"])
def test_generated_look_alikes_stay_apart(kind):
    frame = WITH_FAMILIES[kind](102)
    right, f1 = scores(frame.drop("family"), probes_of(frame), (0,))
    assert right >= 0.9
    assert f1 >= 0.9


def test_duplicates_are_found_where_every_text_has_one_long_opening():
    rng = Random(0)
    opening = " ".join(vocabulary(rng, 120))
    own = [" ".join(vocabulary(rng, 20)) for _ in range(150)]
    texts = [f"{opening} {text}" for text in (*own, *(slip(rng, text) for text in own[:30]))]
    frame = pl.DataFrame({"notice": texts, "entity": [*range(150), *range(30)]}).with_row_index("id").cast(pl.String)
    assert list(scores(frame, pl.DataFrame({"left": ["0"], "right": ["1"]}), (0,))) == [1, 1]


def test_even_four_rows_part_a_man_from_his_wife_and_his_son():
    people = {
        "name": ["Robert Marsh", "Bob Marsh", "Vera Marsh", "Robert Marsh"],
        "address": ["12 Elm Street", "12 Elm St", "12 Elm Street", "12 Elm Street"],
        "born": ["1950-03-14", "14 March 1950", "1952-07-02", "1975-11-30"],
    }
    assert crowdlink.dedupe(pl.DataFrame(people)).entities["entity"].to_list() == [1, 1, 2, 3]
