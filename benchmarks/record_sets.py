"""The tables of records that the benchmarks use."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Self

import numpy as np
import polars as pl

from benchmarks.data import read
from benchmarks.kinds import KINDS
from benchmarks.kinds.everyday import EVERYDAY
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
GENERATED = {make.__name__: partial(make, 2400, seed=100) for makers in KINDS.values() for make in makers}
"""The scorer is fitted on other seeds."""
UNFITTED = {make.__name__: partial(make, 2400, seed=100) for make in EVERYDAY}
"""The scorer is not fitted on these kinds at all."""
_KIN = {make.__name__: family for family, makers in KINDS.items() for make in makers}
_KIN |= {"historical_50k": "people", "musicbrainz_20k": "musicbrainz", "febrl4": "people"}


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


def family_of(name: str) -> str:
    return (FAMILIES | _KIN).get(name, name)


@cache
def table(name: str) -> pl.DataFrame:
    if name == "people":
        return people(5000)
    if make := (GENERATED | UNFITTED).get(name):
        return make()
    return read(f"records/{name}.csv").drop("origin_file", strict=False)


def lists_of_names() -> Iterator[pl.DataFrame]:
    """Tables of one column: the aliases of listed people, and the romanisations of Arabic words."""
    pairs = read("names/ofac_aliases.csv")
    aliases = pl.concat(pairs.select(name=side, entity=f"{side}_id") for side in ("query", "candidate")).unique()
    spellings = read("names/arabic_spellings.csv").unique("latin", keep="none").select(name="latin", entity="arabic")
    for frame, step in ((aliases, 2), (spellings, 6)):
        kept = frame.filter(pl.col("entity").rank("dense") % step == 0).sort("entity", "name")
        yield kept.with_row_index("id").cast(pl.String)
