"""The tables of records that the benchmarks use, whole and in the shapes that other people's tables take."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl

from benchmarks.data import read
from benchmarks.people import people
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.items import Items

FAMILIES = {
    "abt_buy": "abt_buy",
    "amazon_google": "amazon_google",
    "walmart_amazon": "walmart_amazon",
    "chicago_ece": "chicago_ece",
    "cora": "cora",
    "fodors_zagats": "fodors_zagats",
    "febrl3": "febrl",
    "febrl4": "febrl",
    "people": "people",
}
"""Tables of one family are alike, so they are held out together."""


@dataclass(frozen=True)
class RecordSet:
    items: Items
    truth: Ints

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        content = [column for column in frame.columns if column not in ("id", "entity", "source", "origin_file")]
        items = Items.from_frame(frame, content, source="source" if "source" in frame.columns else "")
        return cls(items, frame.sort("id")["entity"].rank("dense").cast(pl.Int64).to_numpy() - 1)

    def same(self, pairs: Pairs) -> Bools:
        return self.truth[pairs.left] == self.truth[pairs.right]

    def share_of_matches(self, pairs: Pairs) -> float:
        """The share of all true matches that are among these pairs."""
        sizes = np.bincount(self.truth)
        return float(self.same(pairs).sum() / (sizes * (sizes - 1) // 2).sum())


@cache
def table(name: str) -> pl.DataFrame:
    return people(5000) if name == "people" else read(f"records/{name}.csv")


def small(name: str, rows: int, seed: int) -> pl.DataFrame:
    """One, two or three fifths of the rows have duplicates."""
    if name == "people":
        return in_whole_names(people(rows, seed=seed)) if seed % 2 else people(rows, seed=seed)
    frame = table(name).sample(fraction=1, shuffle=True, seed=seed).filter(pl.int_range(pl.len()).over("entity") < 3)
    frame = frame.with_row_index().sort(pl.col("index").min().over("entity"), "index").drop("index")
    repeated = frame.filter(pl.len().over("entity") > 1).head(max(2, rows * (1 + seed % 3) // 5))
    others = frame.join(repeated, on="entity", how="anti", maintain_order="left")
    return pl.concat([repeated, others.unique("entity", keep="first", maintain_order=True).head(rows - len(repeated))])


def in_whole_names(persons: pl.DataFrame) -> pl.DataFrame:
    """A contact list, in which a household's members differ by a single word of a cell, and a phone number."""
    name, address = (pl.concat_str(parts, separator=" ") for parts in (["given_name", "surname"], ["street", "city"]))
    return persons.select("id", "entity", "phone", name=name, address=address)


def reshaped(name: str) -> list[pl.DataFrame]:
    """The table with fewer columns, fewer duplicates, or other sources."""
    frame = table(name)
    keys = pl.selectors.by_name("id", "entity", "source", require_all=False)
    place = pl.int_range(pl.len())
    first = place.over("entity") == 0
    halves = pl.Series("source", np.random.default_rng(0).choice(["a", "b"], len(frame)))
    match name:
        case "abt_buy":
            return [frame.select(keys, "name"), frame.sample(fraction=0.5, seed=0)]
        case "chicago_ece":
            return [frame.select(keys, "site_name", "address"), frame.rename({"origin_file": "source"})]
        case "cora":
            return [frame.filter(place.over("entity") < 3), frame.select(keys, "author", "title", "year")]
        case "fodors_zagats":
            return [frame.select(keys, "name"), frame.select(keys, "name", "city")]
        case "febrl3":
            return [
                frame.select(keys, "given_name", "surname", "date_of_birth"),
                frame.filter(first | (place % 20 == 0)),
            ]
        case "people":
            return [
                frame.with_columns(halves),
                people(8000, duplicates=0.02, seed=1),
                in_whole_names(frame),
                people(500, duplicates=0),
            ]
    return []
