"""Entity ids that last from one run to the next, and what became of each entity in between."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import best_within, distinct_codes, places_among

MEMBERS = pl.Schema({"id": pl.String(), "entity": pl.Int64()})
RETIRED = pl.Schema({"entity": pl.Int64(), "successor": pl.Int64(), "id": pl.String()})
# An item that came into an entity by a merge has next to no claim on its id, so undoing the merge restores both.
_CLAIM_PER_MERGE = 1e-4


@dataclass(frozen=True)
class Lineage:
    members: pl.DataFrame = field(default_factory=MEMBERS.to_frame)
    """Each item's key and its entity's id."""
    retired: pl.DataFrame = field(default_factory=RETIRED.to_frame)
    """A row for each item of each entity that is no more. `successor` is null if none took its place."""
    last_id: int = 0
    """The highest ever given. No id is given to another entity."""
    _before: "tuple[Lineage, Ints] | None" = field(default=None, compare=False, repr=False)
    """The lineage that this one follows, and each member's entity there, which is slow to look up again."""

    def entity_ids(self, keys: pl.Series) -> Ints:
        """For each of these items, or -1."""
        return np.append(self.members["entity"].to_numpy(), -1)[places_among(keys, self.members["id"])]

    def followed_by(self, keys: pl.Series, labels: Ints) -> Self:
        """The lineage once these items are grouped by these labels. Its `members` are in their order.

        An id passes to the entity that holds most of its items, and an entity that inherits several keeps the one
        that it shares most items with. The rest take back an id that their items once had, or else a new one.
        """
        before = self.entity_ids(keys)
        once = self.retired.join(keys.to_frame("id").with_row_index("code"), on="id", maintain_order="left")
        codes, known = once["code"].to_numpy(), before >= 0
        claims = _CLAIM_PER_MERGE ** np.bincount(codes, minlength=len(keys)).clip(max=20)
        ids = np.zeros(labels.max(initial=-1) + 1, np.int64)
        _inherit(ids, before[known], labels[known], claims[known])
        _inherit(ids, once["entity"].to_numpy(), labels[codes], claims[codes], among=ids == 0)
        ids[ids == 0] = self.last_id + 1 + np.arange((ids == 0).sum())
        members = pl.DataFrame({"id": keys, "entity": ids[labels]}, MEMBERS)
        last_id = max(self.last_id, int(ids.max(initial=0)))
        return type(self)(members, self._retired_beside(members), last_id, (self, before))

    def changes_since(self, before: Self, edited: pl.Series) -> pl.DataFrame:
        """`entity, change, previous`, with no row for an entity that is as it was. `edited` are keys of changed rows.

        A merge has a row for each entity that went into it, and a split for each that came out.
        """
        had = self._before[1] if self._before and self._before[0] is before else before.entity_ids(self.members["id"])
        rows = self.members.with_columns(previous=pl.Series(had).replace(-1, None))
        if rows["previous"].count() < before.members.height:
            gone = before.members.join(self.members, on="id", how="anti").rename({"entity": "previous"})
            rows = pl.concat([rows, gone], how="diagonal")
        entity, previous = pl.col("entity"), pl.col("previous")
        stirred = pl.col("id").is_in(edited.implode()) | entity.is_null() | previous.is_null()
        rows = rows.select("entity", "previous", stirred=stirred)
        touched = rows.filter(pl.col("stirred") | (entity != previous))
        ids = pl.concat([touched["entity"], touched["previous"]]).drop_nulls().implode()
        rows = rows.filter(entity.is_in(ids) | previous.is_in(ids))
        links = rows.group_by("entity", "previous").agg(pl.col("stirred").any())
        is_changed = pl.col("stirred").any().over("entity") | pl.col("stirred").any().over("previous")
        change = (
            pl.when(previous.is_null())
            .then(pl.when(previous.count().over("entity") == 0).then(pl.lit("new")))
            .when(entity.is_null())
            .then(pl.when(entity.count().over("previous") == 0).then(pl.lit("gone")))
            .when(entity.count().over("previous") > 1)
            .then(pl.lit("split"))
            .when(previous.count().over("entity") > 1)
            .then(pl.lit("merged"))
            .when(is_changed)
            .then(pl.lit("changed"))
        )
        changes = links.select(entity.fill_null(previous), change.alias("change"), previous)
        return changes.drop_nulls("change").sort("entity", "previous")

    def _retired_beside(self, members: pl.DataFrame) -> pl.DataFrame:
        """An id leads to the entity that holds most of its items, or else to where its successor leads."""
        leaving = self.members.with_columns(successor=pl.lit(None, pl.Int64)).select(RETIRED.names())
        retired = pl.concat([self.retired, leaving])
        retired = retired.filter(~np.isin(retired["entity"].to_numpy(), members["entity"].to_numpy()))
        heirs = self.members.join(retired, left_on="entity", right_on="successor", how="semi")
        moved = pl.concat([retired.select("id", "entity"), heirs.join(retired, on="entity", how="anti")])
        members = members.filter(pl.col("id").is_in(moved["id"].implode()))
        homes = (
            moved.join(members.rename({"entity": "home"}), on="id")
            .group_by("entity", "home")
            .len()
            .sort("len", "home", descending=[True, False])
            .unique("entity", keep="first")
        )
        home = (
            pl.col(name).replace_strict(homes["entity"], homes["home"], default=None)
            for name in ("entity", "successor")
        )
        successor = pl.coalesce(home).cast(pl.Int64)
        return retired.with_columns(successor=successor).sort("entity", "id")


def _inherit(ids: Ints, old: Ints, labels: Ints, claims: Floats, among: Bools | None = None) -> None:
    """Give old ids to labels, by the claims of the items that had the one and have the other."""
    if among is not None:
        free = among[labels]
        old, labels, claims = old[free], labels[free], claims[free]
    old_ids, old = distinct_codes(old)
    overlaps, overlap = distinct_codes(old * len(ids) + labels)
    shared = np.bincount(overlap, claims, len(overlaps)).astype(float)
    old, new = np.divmod(overlaps, max(len(ids), 1))
    heirs = best_within(old, shared, len(old_ids))
    sizes = np.bincount(overlap, minlength=len(overlaps)).astype(float)
    kept = best_within(new[heirs], sizes[heirs], len(ids))
    ids[kept >= 0] = old_ids[kept[kept >= 0]]
