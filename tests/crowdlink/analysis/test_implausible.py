"""On files, a worker who is not looking does not decide the result."""

import polars as pl
import pytest

from benchmarks.people import people
from crowdlink import aggregate, dedupe, train

ITEMS = people(120).drop("entity")
LUMPS = pl.DataFrame({"worker": "ed", "hit": [at // 8 for at in range(80)], "item": ITEMS["id"][:80], "group": 1})
DOORS = {
    "aggregate": lambda answers: aggregate(answers, ITEMS),
    "dedupe": lambda answers: dedupe(ITEMS, answers=answers),
}


def count(results):
    return results.entities["entity"].n_unique()


@pytest.mark.parametrize("door", DOORS.values(), ids=DOORS)
def test_a_lumpers_groupings_are_left_out_unless_they_are_trusted(door):
    results, alone = door(LUMPS), dedupe(ITEMS)

    assert count(results) == count(alone) > 2 * count(door(LUMPS.with_columns(trusted=True)))
    assert results.workers.select("worker", "answers", "quality").rows() == [("ed", 10, 0.5)]
    assert any(note.startswith("The answers of ed were left out") for note in results.notes)
    assert "not checked yet" in results.summary


def test_the_other_workers_pairs_stay():
    careful = pl.DataFrame({"worker": "ann", "hit": 0, "item": ITEMS["id"][-3:], "group": [1, 2, 3]})

    assert aggregate(pl.concat([LUMPS, careful], how="vertical_relaxed"), ITEMS).pairs["same"].to_list() == [False] * 3


def test_a_model_learns_nothing_from_a_lumper():
    model = train(ITEMS, LUMPS)

    assert count(model.resolve(ITEMS)) == count(train(ITEMS).resolve(ITEMS))
    assert any("were left out" in note for note in model.notes)


def test_a_list_of_known_matches_counts_however_unlike_they_look():
    known = pl.DataFrame({"worker": "crm", "left": ITEMS["id"][:30], "right": ITEMS["id"][30:60], "same": True})

    assert aggregate(known, ITEMS).pairs["same"].all()
