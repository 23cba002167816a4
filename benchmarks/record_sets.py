"""The tables of records that the benchmarks use."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl

from benchmarks.companies import companies
from benchmarks.data import read
from benchmarks.gazetteers import institutions, places
from benchmarks.people import people
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.items import Items

FAMILIES = {
    "abt_buy": "shops",
    "amazon_google": "shops",
    "walmart_amazon": "shops",
    "chicago_ece": "chicago_ece",
    "cora": "cora",
    "fodors_zagats": "fodors_zagats",
    "febrl3": "people",
    "fake_1000": "people",
    "historical_5k": "people",
    "musicbrainz_5k": "musicbrainz",
    "shopee_4k": "shopee",
    "imdb_tmdb": "films",
    "imdb_dbpedia_5k": "films",
    "transactions_4k": "transactions",
}
"""The fourteen public tables. Those of one family are alike, so they are held out together."""
GENERATED = {
    "people": lambda: people(5000),
    "companies": lambda: companies(2400, seed=100),
    "institutions": lambda: institutions(2400, seed=100),
    "places": lambda: places(3000, seed=100),
}


@dataclass(frozen=True)
class RecordSet:
    items: Items
    truth: Ints

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        content = [column for column in frame.columns if column not in ("id", "entity", "source")]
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
    if name in GENERATED:
        return GENERATED[name]()
    return read(f"records/{name}.csv").drop("origin_file", strict=False)
