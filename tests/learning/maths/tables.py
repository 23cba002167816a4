"""Small tables for the tests of records and models."""

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from benchmarks.people import people
from labeling.maths.arrays import Pairs
from labeling.maths.items import Items

CONTACTS = {
    "name": ["John Smith", "Jon Smith", "Alice Wong", "Bob Jones", "Grace Hopper", "Hopper, Grace", "Zoë Núñez"],
    "street": [
        "12 Elm Street",
        "12 Elm St",
        "7 Oak Road",
        "301 Pine Lane",
        "45 Navy Yard",
        "45 Navy Yard",
        "9 Calle Sol",
    ],
    "phone": ["555-123-4567", "(555) 123 4567", "212-444-1111", "", "617-880-2200", "6178802200", "34-910-555-019"],
}


def items_of(columns, block=None, source=None):
    """Items whose codes are the positions in the given columns."""
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    rows = frame.height
    keys = {"id": [f"{row:05}" for row in range(rows)], "block": block or [""] * rows, "source": source or [""] * rows}
    frame = frame.hstack(pl.DataFrame(keys, schema=dict.fromkeys(keys, pl.String)))
    return Items.from_frame(frame, list(columns), block="block", source="source")


def persons(rows, **options):
    """Generated people, and the entity of each."""
    frame = people(rows, **options)
    return items_of(frame.drop("id", "entity").to_dict(as_series=False)), frame["entity"].cast(pl.Int64).to_numpy()


def true_votes(items, truth, pairs):
    answers = {"left": items.ids.gather(pairs.left), "right": items.ids.gather(pairs.right)}
    answers["same"] = truth[pairs.left] == truth[pairs.right]
    return Votes.from_frame(pl.DataFrame(answers).with_columns(worker=pl.lit("w")), items.ids)


def listed(pairs):
    return list(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))


def every_pair(items):
    return Pairs.of(*np.triu_indices(len(items), 1))
