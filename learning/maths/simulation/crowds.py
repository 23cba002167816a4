"""Simulated workers who group items. Their settings are fixed: figures must stay comparable."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
import polars as pl
from scipy.special import ndtri
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from labeling.maths.arrays import Floats, Ints, pair_keys
from labeling.maths.groups import distinct_codes
from labeling.maths.items import Items

HONEST, SPAMMER, LUMPER, SPLITTER = "honest", "spammer", "lumper", "splitter"


class Crowd(Protocol):
    kinds: tuple[str, ...]
    """What each worker is. Workers are numbered by their position here."""
    n_workers: int

    def answer(self, worker: int, codes: Ints) -> Ints:
        """A group label for each of the items."""


class BudgetCrowd:
    """Forty workers who weigh evidence, so that look-alike items fool all of them in the same way.

    A tenth lean to lumping, a tenth to splitting, and a tenth answer at random.
    """

    def __init__(self, items: Items, truth: Ints, *, n_workers: int = 40, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.n_workers = n_workers
        self.kinds = worker_kinds(n_workers, each_bad=n_workers // 10)
        self.biases = np.array([{LUMPER: 0.8, SPLITTER: -0.8}.get(kind, 0.0) for kind in self.kinds])
        self.noises = self.random.uniform(0.4, 0.8, n_workers)
        self.salt = self.random.integers(2**63, dtype=np.uint64)
        self.truth = truth
        if "words of the crowd" not in items.memo:
            texts = map(" ".join, items.content.iter_rows()) if items.content.width else [""] * len(items)
            words = HashingVectorizer(token_pattern=r"\w+", alternate_sign=False, norm=None, dtype=np.float32)
            items.memo["words of the crowd"] = TfidfTransformer(sublinear_tf=True).fit_transform(words.transform(texts))
        self.words = items.memo["words of the crowd"]
        # A HIT's workers answer one after the other.
        self._latest_evidence = lru_cache(maxsize=1)(lambda codes: self.evidence(np.array(codes)))

    def evidence(self, codes: Ints) -> Floats:
        """How strongly each pair of the items looks the same, before any worker's own bias and noise."""
        words = self.words[codes]
        # Only the words in use, as a product over every hashed column is slow.
        used, columns = distinct_codes(words.indices)
        vectors = np.zeros((len(codes), len(used)), dtype=np.float32)
        vectors[np.repeat(np.arange(len(codes)), np.diff(words.indptr)), columns] = words.data
        same = self.truth[codes][:, None] == self.truth[codes]
        shared = _normal_of(pair_keys(codes[:, None], codes).astype(np.uint64) + self.salt)
        return np.where(same, 0.7, -1.2) + 1.5 * (vectors @ vectors.T - 0.5) + 0.35 * shared

    def answer(self, worker: int, codes: Ints) -> Ints:
        size = len(codes)
        if self.kinds[worker] == SPAMMER:
            return random_groups(self.random, size)
        evidence = self._latest_evidence(tuple(np.asarray(codes).tolist()))
        groups = np.zeros(size, dtype=int)
        order = self.random.permutation(size)
        for step, place in enumerate(order[1:], start=1):
            placed = order[:step]
            mean = np.bincount(groups[placed], evidence[place, placed]) / np.bincount(groups[placed])
            felt = mean + self.random.normal(self.biases[worker], self.noises[worker], len(mean))
            groups[place] = felt.argmax() if felt.max() > 0 else len(mean)
        return groups


def worker_name(worker: int) -> str:
    return f"simulated-{worker:02}"


def answer_frame(turns: Sequence[tuple[str, str, Ints, Ints]], ids: pl.Series) -> pl.DataFrame:
    """From each answer's worker, HIT, item codes and groups."""
    rows = [
        (worker, hit, int(code), str(group))
        for worker, hit, codes, groups in turns
        for code, group in zip(codes, groups, strict=True)
    ]
    schema = {"worker": pl.String, "hit": pl.String, "item": pl.Int64, "group": pl.String}
    answers = pl.DataFrame(rows, schema=schema, orient="row")
    return answers.with_columns(item=ids.gather(answers["item"]))


def worker_kinds(n_workers: int, each_bad: int) -> tuple[str, ...]:
    return (HONEST,) * (n_workers - 3 * each_bad) + (SPAMMER, LUMPER, SPLITTER) * each_bad


def random_groups(random: np.random.Generator, size: int) -> Ints:
    return random.integers(random.integers(2, max(2, size // 2) + 1), size=size)


def _normal_of(keys: Ints) -> Floats:
    """A standard normal draw fixed by its key (SplitMix64), so that no table of pairs is kept."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return ndtri(((keys >> np.uint64(12)) + 0.5) / 2**52)
