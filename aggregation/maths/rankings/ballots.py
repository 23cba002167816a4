"""Ranking answers as arrays. A ballot is one worker's ranks, or their ratings, of one query's candidates."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from aggregation.maths.rankings.groups import codes, ranks, renumber, sums
from labeling.errors import InputError
from labeling.maths.arrays import Bools, Floats, Ints

RANKED, RATED, DRAGGED = KINDS = range(3)
"""The kinds of ballot. A dragged one began from the crowd's order, so it is not an independent opinion."""

TOP_RATING = 5


@dataclass(frozen=True)
class Ballots:
    """Rows are sorted by ballot, then by item. An item is one candidate of one query."""

    worker_names: pl.Series
    trusted: Bools  # by worker: it is the requester
    query_names: pl.Series
    candidate_names: pl.Series  # by item
    item_query: Ints
    # By ballot. A sitting is all that one worker said about one query.
    worker: Ints
    query: Ints
    kind: Ints
    sitting: Ints
    # By row. Places count from 1 for the best; a rating of 5 is place 1 of 5; `shown` is 0 where unknown.
    ballot: Ints
    item: Ints
    place: Floats
    shown: Floats

    @classmethod
    def from_frame(cls, answers: pl.DataFrame) -> Self:
        """From `worker, query, candidate` with `rank`, `rating` or both, and perhaps `hit, step, shown, trusted`."""
        rank, rating, shown = (numbers(answers, name) for name in ("rank", "rating", "shown"))
        _check(answers, rank, rating)
        worker_names, worker = codes(answers["worker"])
        query_names, query = codes(answers["query"])
        candidate_names, candidate = codes(answers["candidate"])
        items, item = renumber(query * len(candidate_names) + candidate)
        item_query, item_candidate = np.divmod(items, max(len(candidate_names), 1))
        sitting = visit = renumber(query * len(worker_names) + worker)[1]
        if "hit" in answers.columns:
            hits, hit = codes(answers["hit"])
            visit = renumber(sitting * len(hits) + hit)[1]

        ranked, rated = np.flatnonzero(~np.isnan(rank)), np.flatnonzero(~np.isnan(rating))
        row = np.concatenate([ranked, rated])
        dragged = _is_drag_step(answers)[ranked]
        kind = np.concatenate([np.where(dragged, DRAGGED, RANKED), np.full(len(rated), RATED)])
        ballot = renumber(visit[row] * len(KINDS) + kind)[1]
        key = ballot * len(items) + item[row]
        order = np.argsort(key)
        row, kind, ballot = row[order], kind[order], ballot[order]
        _refuse_repeats(answers, row, np.diff(key[order]) == 0)

        first = np.flatnonzero(np.diff(ballot, prepend=-1))
        place = np.where(kind == RATED, TOP_RATING + 1 - rating[row], ranks(ballot, np.nan_to_num(rank[row])))
        return cls(
            worker_names,
            sums(worker, np.nan_to_num(numbers(answers, "trusted")), len(worker_names)) > 0,
            query_names,
            candidate_names.gather(item_candidate),
            item_query,
            worker[row[first]],
            query[row[first]],
            kind[first],
            sitting[row[first]],
            ballot,
            item[row],
            place,
            _shown_places(ballot, shown[row]),
        )

    def __len__(self) -> int:
        return len(self.worker)

    def only(self, keep: Bools) -> Self:
        """These ballots alone, with the same workers, queries and items."""
        if keep.all():
            return self
        rows = keep[self.ballot]
        return replace(
            self,
            **{name: getattr(self, name)[keep] for name in ("worker", "query", "kind", "sitting")},
            **{name: getattr(self, name)[rows] for name in ("item", "place", "shown")},
            ballot=(np.cumsum(keep) - 1)[self.ballot[rows]],
        )

    @property
    def n_items(self) -> int:
        return len(self.item_query)

    @property
    def n_workers(self) -> int:
        return len(self.worker_names)

    @property
    def n_queries(self) -> int:
        return len(self.query_names)

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.ballot, minlength=len(self))

    @cached_property
    def places(self) -> Ints:
        """By ballot: the length of its scale."""
        return np.where(self.kind == RATED, TOP_RATING, self.size)

    @cached_property
    def value(self) -> Floats:
        """By row: the place on a scale that all ballots share. Higher is better."""
        return standard_value(self.place, self.places[self.ballot])

    @cached_property
    def position(self) -> Floats:
        """By row: the value that leaving the order as shown would give; 0 where that order is unknown."""
        return np.where(self.shown > 0, standard_value(self.shown, self.size[self.ballot]), 0)

    @cached_property
    def untouched(self) -> Bools:
        """By ballot: its order is exactly the order shown."""
        moved = sums(self.ballot, np.abs(self.place - self.shown), len(self)) > 0
        return ~moved & (self.kind != RATED) & (self.size > 1)

    def matrix(self, values: Floats) -> csr_array:
        """The rows' values, as ballots by items."""
        starts = np.concatenate([[0], np.cumsum(self.size)])
        return csr_array((values, self.item, starts), shape=(len(self), self.n_items))

    def answers_by(self, owner: Ints, count: int) -> Ints:
        """How many sittings each worker, or each query, has."""
        return np.bincount(owner[np.diff(self.sitting, prepend=-1) != 0], minlength=count)


def standard_value(place: Floats, places: Ints) -> Floats:
    """The expected value of the place-th best of so many draws from a flat distribution of variance 1."""
    return (0.5 - place / (places + 1)) * np.sqrt(12)


def numbers(answers: pl.DataFrame, name: str) -> Floats:
    """A column that may be missing, with NaN for blanks."""
    if name not in answers.columns:
        return np.full(len(answers), np.nan)
    column = answers[name].cast(pl.Float64, strict=False)
    _refuse((column.is_null() & answers[name].is_not_null()).to_numpy(), f"the {name} is not a number")
    return column.to_numpy()


def _check(answers: pl.DataFrame, rank: Floats, rating: Floats) -> None:
    for name in ("worker", "query", "candidate"):
        if name not in answers.columns:
            raise InputError(f"The answers have no '{name}' column.")
        _refuse(answers[name].is_null().to_numpy(), f"the {name} is blank")
    if not {"rank", "rating"} & set(answers.columns):
        raise InputError("The answers need a 'rank' or a 'rating' column.")
    _refuse(np.isinf(rank), "the rank is not a number")
    _refuse((rating < 1) | (rating > TOP_RATING), f"the rating is not between 1 and {TOP_RATING}")


def _refuse(wrong: Bools, cause: str) -> None:
    if wrong.any():
        raise InputError(f"Answer row {wrong.argmax() + 1}: {cause}.")


def _refuse_repeats(answers: pl.DataFrame, row: Ints, repeated: Bools) -> None:
    if repeated.any():
        at = int(np.maximum(row[1:], row[:-1])[repeated].min())
        worker, query, candidate = answers.select("worker", "query", "candidate").row(at)
        raise InputError(
            f"Answer row {at + 1}: worker '{worker}' gives candidate '{candidate}' twice for query '{query}'."
        )


def _is_drag_step(answers: pl.DataFrame) -> Bools:
    if "step" not in answers.columns:
        return np.zeros(len(answers), bool)
    return answers["step"].cast(pl.String).eq_missing("order").to_numpy()


def _shown_places(ballot: Ints, shown: Floats) -> Floats:
    """Places in the order shown, for the ballots that record all of it."""
    known = (sums(ballot, np.isnan(shown).astype(float)) == 0)[ballot]
    return np.where(known, ranks(ballot, np.nan_to_num(shown)), 0) if known.any() else np.zeros(len(ballot))
