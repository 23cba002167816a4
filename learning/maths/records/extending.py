"""The evidence on a table that has changed a little, from the evidence on it before.

Two old rows keep their score, so they stay as they were. Only the new rows and those around them are read.
"""

import json
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import polars as pl

from labeling.contents.edits import is_time_stamp
from labeling.maths.arrays import Bools, Ints, Pairs, Progress, pair_keys
from labeling.maths.cells.types import type_of
from labeling.maths.groups import hashed_rows, paired_off, places_within
from labeling.maths.items import Items
from learning.maths.candidates import BUDGET, Index
from learning.maths.records.features import feature_names
from learning.maths.records.general import general_scorer
from learning.maths.records.profile import Profile
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.serials import serial_columns
from learning.maths.records.sought import Sought
from learning.maths.records.table import Norms, Records
from learning.maths.scorer import Evidence
from learning.maths.shards import Arrays, Shards

MOST_CHANGE = 0.2
"""Once this share of the rows has come or gone since the whole table was read, what is usual in it is out of date."""
NEAREST = 2
"""A new row of a large table is read beside so many old rows of its own source, and again of the others."""
_MATES, _RIVALS = 8, 3
_LIKELY = -2.0


@dataclass(frozen=True)
class _AsBefore(RecordScorer):
    """Judges any rows as part of the table that was read before."""

    searches_twice: ClassVar[bool] = False

    floor: float = 0.0

    def reading(self, items: Items) -> tuple[Records, Norms, Profile | None]:
        assert self.norms is not None
        return Records.of(items, self.ignored, usual=self.norms.usual), self.norms, self.profile

    def index(self, records: Records, norms: Norms) -> Index:
        """A key names fewer of these rows than of them all, so a search spends that much less to go as far."""
        budget = BUDGET * len(records.cells) // records.values.n_rows
        return replace(records.index(), budget=budget, fewest=_RIVALS, floor=self.floor)


def basis_of(items: Items) -> Arrays:
    """What evidence on these items rests on: a hash of each row, and all else that the scores depend on."""
    ignored = serial_columns(items.content)
    # An export may stamp every row anew, which makes none of them another thing.
    stamps = [each.name for each in items.content if is_time_stamp(each.name) and type_of(each.head(500)) == "date"]
    rows = hashed_rows([*items.content.drop({*ignored, *stamps}), items.blocks])
    networks = [float(part.sum(dtype=float)) for part in general_scorer().pack().values()]
    sources = bool(items.source_codes.any())
    terms = json.dumps([feature_names(items.content.columns), ignored, sorted(items.types.items()), sources, networks])
    basis: Arrays = {"rows": rows, "ids": items.ids.hash().to_numpy(), "sources": items.source_codes}
    return basis | {"terms": np.array([terms]), "changed": np.zeros(1, int), "latecomers": np.zeros(len(items), bool)}


def compact(evidence: Evidence) -> Evidence:
    """The features are most of its size, and only ever correct the scores a little. Three digits do for that."""
    return replace(evidence, features=evidence.features.astype(np.float16, copy=False))


def extended(items: Items, basis: Arrays, earlier: Evidence, shards: Shards, progress: Progress) -> Evidence | None:
    """None if too much has changed."""
    if not len(earlier.pairs) or earlier.basis.keys() != basis.keys() or earlier.basis["terms"] != basis["terms"]:
        return None
    codes = _codes_now(earlier.basis, basis)
    is_new = np.ones(len(items), bool)
    is_new[codes[codes >= 0]] = False
    changed = earlier.basis["changed"] + max(is_new.sum(), (codes < 0).sum())
    if changed[0] > MOST_CHANGE * len(items):
        return None

    ends = codes[np.stack([earlier.pairs.left, earlier.pairs.right])]
    likely = ends[:, earlier.prior > _LIKELY]
    # A row whose match is gone may now match the one that came second.
    bereft = likely[:, (likely < 0).any(axis=0)].max(axis=0, initial=-1)
    is_open = is_new.copy()
    is_open[bereft[bereft >= 0]] = True
    kept = np.flatnonzero((ends >= 0).all(axis=0) & ~is_open[ends].any(axis=0))
    keys, prior, features = pair_keys(*ends[:, kept]), earlier.prior[kept], earlier.features[:0]
    copies = np.arange(len(items), dtype=np.int32) + len(codes)
    copies[codes[codes >= 0]] = (
        np.arange(len(codes))[codes >= 0] if earlier.copies is None else earlier.copies[codes >= 0]
    )

    sought = Sought.unpack(earlier.scorer).moved(codes) if Sought.is_in(earlier.scorer) else None
    if is_open.any():
        scorer = _AsBefore.load(
            {"columns": items.content.columns, "ignored": serial_columns(items.content)}, earlier.scorer
        )
        progress(0, "Looking for records like the new ones")
        near: Ints = np.arange(len(items))
        if sought:
            scorer = replace(scorer, floor=sought.floor)
            near, sought = _around(items, is_new, is_open, scorer, sought, likely[:, (likely >= 0).all(axis=0)])
        read = scorer.evidence(items.take(near), shards=shards, progress=progress)
        left, right = near[read.pairs.left], near[read.pairs.right]
        fresh = is_open[left] | is_open[right]
        keys = np.append(keys, pair_keys(left[fresh], right[fresh]))
        features, prior = read.features[fresh], np.append(prior, read.prior[fresh])
        copies[near] = pl.Series(copies[near]).to_frame().select(pl.first().min().over(pl.Series(read.copies)))[:, 0]
    order = np.argsort(keys, kind="stable")
    merged = compact(earlier).features.take(np.append(kept, np.zeros(len(features), int))[order], axis=0)
    merged[order >= len(kept)] = features[order[order >= len(kept)] - len(kept)]
    return replace(
        earlier,
        pairs=Pairs.from_keys(keys[order]),
        features=merged,
        prior=prior[order],
        copies=(np.cumsum(np.bincount(copies) > 0, dtype=np.int32) - 1)[copies],
        scorer=earlier.scorer | (sought.pack() if sought else {}),
        basis=basis | {"changed": changed, "latecomers": _latecomers(earlier.basis, basis, codes, is_new)},
    )


def _codes_now(then: Arrays, now: Arrays) -> Ints:
    """Each earlier row's code today, or -1. Sources are known again by their rows, since exports change their names."""
    codes = paired_off(then["rows"], now["rows"])
    if not now["sources"].any():
        return codes
    moves = pl.DataFrame({"then": then["sources"], "now": now["sources"][codes]}).filter(codes >= 0)
    moves = moves.group_by("then", "now").len().sort("len", "then", "now", descending=True)
    moves = moves.filter(pl.col("then").is_first_distinct()).filter(pl.col("now").is_first_distinct())
    heirs = pl.Series(then["sources"]).replace_strict(moves["then"], moves["now"], default=-1, return_dtype=pl.Int32)
    sides = (then["rows"], heirs.to_numpy()), (now["rows"], now["sources"])
    return paired_off(*(hashed_rows(map(pl.Series, side)) for side in sides))


def _latecomers(then: Arrays, now: Arrays, codes: Ints, is_new: Bools) -> Bools:
    """The rows that were added since the whole table was read. One that was only edited is known by its id."""
    late, gone = is_new.copy(), codes < 0
    late[codes[then["latecomers"] & ~gone]] = True
    late[is_new] = np.append(then["latecomers"][gone], True)[paired_off(now["ids"][is_new], then["ids"][gone])]
    return late


def _around(
    items: Items, is_new: Bools, is_open: Bools, scorer: _AsBefore, sought: Sought, likely: Ints
) -> tuple[Ints, Sought]:
    """The open rows, the nearest others, and the rows that those match, which are the open ones' rivals.

    Also gives what all the rows seek, now that the new ones are among them.
    """
    rows, sources = np.flatnonzero(is_open), items.source_codes
    cells = scorer.reading(items.take(rows))[0].cells
    (query, found), own = sought.seekers(cells, rows, items.block_codes)
    side = 2 * query.astype(np.int64) + (sources[found] != sources[query])
    is_near = is_open.copy()
    is_near[found[places_within(side) < NEAREST]] = True
    one, other = np.hstack([likely, likely[::-1]])
    one, other = one[is_near[one]], other[is_near[one]]
    is_near[other[places_within(one) < _MATES]] = True
    return np.flatnonzero(is_near), sought.followed_by(own.among(is_new[own.rows]))
