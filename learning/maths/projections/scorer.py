"""Scores a pair by the cosine of its items under their block's projection, or under the pooled one."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.groups import pairs_within
from labeling.maths.items import Items
from learning.maths.blockwise import NO_MATCH, all_pairs_limit
from learning.maths.candidates import Index
from learning.maths.projections.solver import DIMENSIONS
from learning.maths.projections.words import COLUMNS, word_counts
from learning.maths.scorer import Evidence
from learning.maths.shards import Arrays, Shards, in_process, pack_matrix, slices
from learning.maths.text import Cells
from learning.maths.tfidf import Frequencies, checked_matrix, compact, pair_products, tfidf

NAMES = ("close together in the learnt projection", "shared words")
SLACK = 0.5
"""Added to an item's squared length, so that one with hardly a known word is close to nothing."""
CHUNK_ITEMS = 20_000


def directions(latent: Floats) -> Floats:
    return latent / np.sqrt((latent**2).sum(axis=1, keepdims=True) + SLACK)


@dataclass(frozen=True)
class Projection:
    """The labelled items' word counts, and their coefficients from `solve_projection`."""

    counts: sparse.csr_matrix
    coefficients: Floats

    def apply(self, vectors: sparse.csr_matrix, frequencies: Frequencies) -> Floats:
        labelled, words = compact(tfidf(self.counts, frequencies))
        if not len(words):
            return np.zeros((vectors.shape[0], DIMENSIONS))
        at = np.searchsorted(words, vectors.indices).clip(max=len(words) - 1)
        known = (vectors.data * (words[at] == vectors.indices), at, vectors.indptr)
        return sparse.csr_matrix(known, shape=(vectors.shape[0], len(words))) @ (labelled.T @ self.coefficients)


@dataclass(frozen=True)
class ProjectionScorer:
    kind: ClassVar[str] = "projection"

    frequencies: Frequencies
    pooled: Projection
    own: dict[str, Projection]
    """By the block's label."""
    calibration: Floats
    """An intercept and a slope for each of `NAMES`, which give log-odds: a row for `pooled`, and one for `own`."""

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        pairs = _candidates(items, shards) if only is None else only
        pairs = pairs if extra is None else pairs | extra
        numbers = {block: number for number, block in enumerate(self.own, start=1)}
        which = np.array([numbers.get(block, 0) for block in items.blocks], dtype=int)
        needed = np.flatnonzero(np.bincount(np.append(pairs.left, pairs.right)))
        needed = needed[np.argsort(which[needed], kind="stable")]
        words, latent = [], []
        for part in slices(len(needed), CHUNK_ITEMS):
            progress(part.start / max(len(needed), 1), "Projecting the items")
            words.append(tfidf(word_counts(items.content[needed[part]]), self.frequencies))
            latent.append(self._project(words[-1], which[needed[part]]))
        row = np.zeros(len(items), np.int32)
        row[needed] = np.arange(len(needed))
        rows, vectors = Pairs(row[pairs.left], row[pairs.right]), sparse.vstack(words, format="csr")
        cosines = np.column_stack([pair_products(np.vstack(latent), rows), pair_products(compact(vectors)[0], rows)])
        weights, blank = self.calibration[which[pairs.left].clip(max=1)], np.diff(vectors.indptr) == 0
        possible = items.block_codes[pairs.left] == items.block_codes[pairs.right]
        possible &= ~blank[rows.left] & ~blank[rows.right]
        added = (weights[:, 1:] * cosines * possible[:, None]).astype(np.float32)
        odds = np.where(possible, weights[:, 0] + added.sum(axis=1), NO_MATCH)
        return Evidence(pairs, added, NAMES, odds.astype(np.float32))

    def _project(self, vectors: sparse.csr_matrix, which: Ints) -> Floats:
        """Each row under its projection: 0 is the pooled one, and the blocks' own follow."""
        projections, latent = [self.pooled, *self.own.values()], np.zeros((len(which), DIMENSIONS), np.float32)
        for number in np.unique(which):
            rows = np.flatnonzero(which == number)
            latent[rows] = directions(projections[number].apply(vectors[rows], self.frequencies))
        return latent

    def contributions(self, features: Floats) -> Floats:
        return features

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        projections = [self.pooled, *self.own.values()]
        arrays = {
            "calibration": self.calibration,
            "coefficients": np.concatenate([projection.coefficients for projection in projections]),
            "sizes": np.array([len(projection.coefficients) for projection in projections]),
        }
        arrays |= pack_matrix("labelled", sparse.vstack([each.counts for each in projections], format="csr"))
        return {"blocks": list(self.own)}, arrays | self.frequencies.pack()

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        counts, sizes = checked_matrix("labelled", arrays, COLUMNS), arrays["sizes"]
        coefficients = arrays["coefficients"].reshape(counts.shape[0], DIMENSIONS)
        if sizes.min() < 0 or sizes.sum() != counts.shape[0]:
            raise ValueError("each labelled item needs a projection")
        rows = (slice(end - size, end) for end, size in zip(np.cumsum(sizes), sizes, strict=True))
        pooled, *own = (Projection(counts[part], coefficients[part]) for part in rows)
        by_block = dict(zip(settings["blocks"], own, strict=True))
        return cls(Frequencies.unpack(arrays), pooled, by_block, arrays["calibration"].reshape(2, 3))


def _candidates(items: Items, shards: Shards) -> Pairs:
    """Every pair of a small block, and nearest neighbours in the others."""
    small = np.bincount(items.block_codes)[items.block_codes] <= all_pairs_limit(len(items))
    codes: Ints = np.flatnonzero(small)
    pairs = Pairs.of(*(codes[side] for side in pairs_within(items.block_codes[codes])))
    if len(codes := np.flatnonzero(~small)):
        records = Cells.of(items.content[codes]), items.block_codes[codes], items.source_codes[codes]
        found = Index.of(*records).search(*records, shards).neighbours
        pairs |= Pairs.of(codes[found.query], codes[found.found])
    return pairs[items.block_codes[pairs.left] == items.block_codes[pairs.right]]
