"""Answers of either layout as votes on pairs. "Can't tell" and "not asked" are no vote."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from labeling.errors import InputError
from labeling.maths.arrays import Bools, Floats, Ints, Pairs, pair_keys
from labeling.maths.groups import pairs_within
from labeling.maths.items import codes_in

MAX_VOTES = 200_000_000


def item_ids_of(answers: pl.DataFrame) -> pl.Series:
    """The sorted ids of the items that the answers name."""
    columns = ["item"] if "item" in answers.columns else ["left", "right"]
    return pl.concat([answers[name].unique(maintain_order=True).alias("id") for name in columns]).unique().sort()


@dataclass(frozen=True)
class Votes:
    """One entry for each vote, sorted by pair and worker. A worker's repeated votes on a pair are all kept."""

    pairs: Pairs
    pair: Ints
    """Each vote's position in `pairs`."""
    worker: Ints
    """Each vote's position in `worker_names`."""
    same: Bools
    answer: Ints
    """Each vote's answer: a worker's HIT, or a row of its own where no HIT is named."""
    share: Floats
    """How much of an independent judgement each vote is: putting an item in a group is one, not many."""
    worker_names: pl.Series
    answers_per_worker: Ints
    n_items: int
    trusted: Bools
    """For each worker, whether it is the requester, whose word counts as all but certain."""
    is_model: Bools
    """For each worker, whether it is a language model."""
    unsure: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """An item's code for each time that a worker could not tell about it."""
    unsure_by: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """That worker."""

    @classmethod
    def from_frame(cls, answers: pl.DataFrame, item_ids: pl.Series) -> Self:
        """From `worker,left,right,same[,hit]` or `worker,hit,item,group`, with the marks `trusted` and `is_model`."""
        names = answers["worker"].unique(maintain_order=True).sort()
        worker = codes_in(names, answers["worker"])
        answer = _answer_codes(answers, worker)
        author = np.zeros(answer.max(initial=-1) + 1, np.int32)
        author[answer] = worker
        read = _grouping_votes if "item" in answers.columns else _pair_votes
        rows = read(answers, item_ids, answer)
        order = np.argsort(rows.keys)
        keys = rows.keys[order]
        first = np.diff(keys, prepend=-1) != 0
        pair = np.cumsum(first, dtype=np.int32) - 1
        order = order[np.argsort((pair.astype(np.int64) << 32) | author[rows.answer[order]], kind="stable")]
        return cls(
            pairs=Pairs.from_keys(keys[first]),
            pair=pair,
            worker=author[rows.answer[order]],
            same=rows.same[order],
            answer=rows.answer[order],
            share=rows.share[order],
            worker_names=names,
            answers_per_worker=np.bincount(author, minlength=len(names)),
            n_items=len(item_ids),
            trusted=_marked(answers, "trusted", worker, len(names)),
            is_model=_marked(answers, "is_model", worker, len(names)),
            unsure=rows.unsure,
            unsure_by=author[rows.unsure_in],
        )

    @classmethod
    def none(cls, n_items: int) -> Self:
        """No votes yet."""
        empty, no = np.zeros(0, np.int32), np.zeros(0, bool)
        names = pl.Series("worker", [], pl.String)
        return cls(Pairs.of(), empty, empty, no, empty, np.zeros(0), names, empty, n_items, no, no)

    def __len__(self) -> int:
        return len(self.same)

    def __getitem__(self, keep: Bools) -> "Votes":
        """Some of the votes. Items and workers keep their codes; pairs left with no vote go."""
        pair = self.pair[keep]
        first = np.diff(pair, prepend=-1) != 0
        return replace(
            self,
            pairs=self.pairs[pair[first]],
            pair=np.cumsum(first, dtype=np.int32) - 1,
            worker=self.worker[keep],
            same=self.same[keep],
            answer=self.answer[keep],
            share=self.share[keep],
        )

    def by(self, workers: Bools) -> "Votes":
        """As if only these workers had answered, and none of them were a language model."""
        unsure = workers[self.unsure_by]
        return replace(
            self[workers[self.worker]],
            answers_per_worker=self.answers_per_worker * workers,
            is_model=np.zeros_like(self.is_model),
            unsure=self.unsure[unsure],
            unsure_by=self.unsure_by[unsure],
        )

    @property
    def n_workers(self) -> int:
        return len(self.worker_names)

    @property
    def left(self) -> Ints:
        return self.pairs.left[self.pair]

    @property
    def right(self) -> Ints:
        return self.pairs.right[self.pair]

    @cached_property
    def count(self) -> Ints:
        """The number of votes on each pair."""
        return np.bincount(self.pair, minlength=len(self.pairs))

    @cached_property
    def count_same(self) -> Ints:
        """The number of "same" votes on each pair."""
        return np.bincount(self.pair[self.same], minlength=len(self.pairs))

    @cached_property
    def ballot(self) -> Ints:
        """A code for each vote, shared by the votes of one worker on one pair."""
        changes = (np.diff(self.pair, prepend=-1) != 0) | (np.diff(self.worker, prepend=-1) != 0)
        return np.cumsum(changes, dtype=np.int32) - 1

    @cached_property
    def voters(self) -> Ints:
        """The number of workers who voted on each pair."""
        return np.bincount(self.pair[np.diff(self.ballot, prepend=-1) > 0], minlength=len(self.pairs))

    @cached_property
    def n_answers(self) -> int:
        """How many answers hold a vote."""
        return int(np.count_nonzero(np.bincount(self.answer)))

    @cached_property
    def coverage(self) -> float:
        """The share of the items that were voted on."""
        return np.count_nonzero(np.bincount(np.append(self.pairs.left, self.pairs.right))) / max(self.n_items, 1)


class _Rows(NamedTuple):
    keys: Ints
    same: Bools
    answer: Ints
    share: Floats
    unsure: Ints
    unsure_in: Ints


def _marked(answers: pl.DataFrame, mark: str, worker: Ints, n_workers: int) -> Bools:
    rows = answers[mark].fill_null(False).to_numpy() if mark in answers.columns else 0 * worker
    return np.bincount(worker, rows, n_workers) > 0


def _answer_codes(answers: pl.DataFrame, worker: Ints) -> Ints:
    if "hit" not in answers.columns:
        return np.arange(answers.height, dtype=np.int32)
    hits = answers["hit"].cast(pl.String).fill_null("")
    hit = codes_in(hits.unique().sort(), hits).astype(np.int64)
    return np.unique((hit << 32) | worker, return_inverse=True)[1].astype(np.int32)


def _pair_votes(answers: pl.DataFrame, item_ids: pl.Series, answer: Ints) -> _Rows:
    left, right = codes_in(item_ids, answers["left"]), codes_in(item_ids, answers["right"])
    unsure = answers["same"].is_null().to_numpy()
    keep = ~unsure & (left != right)
    same = answers["same"].cast(pl.Boolean).fill_null(False).to_numpy()
    keys = pair_keys(left[keep], right[keep])
    share = np.ones(len(keys), np.float32)
    return _Rows(
        keys, same[keep], answer[keep], share, np.append(left[unsure], right[unsure]), np.tile(answer[unsure], 2)
    )


def _grouping_votes(answers: pl.DataFrame, item_ids: pl.Series, answer: Ints) -> _Rows:
    item = codes_in(item_ids, answers["item"])
    told = answers["group"].is_not_null().to_numpy()
    labels = answers["group"].drop_nulls()
    unsure = item[~told], answer[~told]
    item, answer, group = item[told], answer[told], codes_in(labels.unique(), labels)
    sizes = np.bincount(answer)
    if (total := int(sizes @ (sizes - 1)) // 2) > MAX_VOTES:
        raise InputError(
            f"These answers compare {total:,} pairs, and the limit is {MAX_VOTES:,}. "
            f"The largest HIT has {sizes.max():,} items: check the `hit` column."
        )
    one, other = pairs_within(answer)
    distinct = item[one] != item[other]
    one, other = one[distinct], other[distinct]
    _, group, members = np.unique((answer.astype(np.int64) << 32) | group, return_inverse=True, return_counts=True)
    size, group = members[group].astype(np.float32), group.astype(np.int32)
    same = group[one] == group[other]
    # A group of g is g - 1 decisions spread over g(g - 1)/2 pairs; keeping an item out of it weighs the same.
    share = np.where(same, 4, 2).astype(np.float32) / (size[one] + size[other])
    return _Rows(pair_keys(item[one], item[other]), same, answer[one], share, *unsure)
