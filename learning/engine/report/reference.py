"""What methods are scored against: an entity for some items, or a verdict on some pairs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from aggregation.maths import metrics
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.items import Items
from learning.engine.report.sampling import chains
from learning.engine.report.shape import MethodRow
from learning.maths.scorer import Evidence

UNKNOWN = -1
Scores = tuple[metrics.Score, metrics.Score]


@dataclass(frozen=True)
class ByEntity:
    labels: Ints
    """Each item's entity, or `UNKNOWN`."""

    def covers(self, n_items: int) -> Bools:
        return self.labels != UNKNOWN

    def verdicts(self, pairs: Pairs) -> Ints:
        """1 for the same, 0 for different, or `UNKNOWN`."""
        one, other = self.labels[pairs.left], self.labels[pairs.right]
        return np.where((one == UNKNOWN) | (other == UNKNOWN), UNKNOWN, one == other)

    def telling_pairs(self) -> Pairs:
        """Pairs that a comparison must include, lest it see only the matches that were easy to find."""
        return chains(self.labels)

    def without(self, codes: Ints) -> Self:
        return type(self)(np.where(np.isin(np.arange(len(self.labels)), codes), UNKNOWN, self.labels))

    def scores(self, found: Ints, judged: Bools) -> Scores:
        """The pairwise and B-cubed scores of the entities found, from the pairs that the `judged` items are in."""
        known = self.labels != UNKNOWN
        compared = self.labels[known], found[known], judged[known]
        return metrics.pairwise(*compared), metrics.b_cubed(*compared)


@dataclass(frozen=True)
class ByPair:
    pairs: Pairs
    same: Bools

    def covers(self, n_items: int) -> Bools:
        return np.bincount(np.append(self.pairs.left, self.pairs.right), minlength=n_items) > 0

    def verdicts(self, pairs: Pairs) -> Ints:
        return np.append(self.same, np.array([UNKNOWN]))[self.pairs.find(pairs.left, pairs.right)]

    def telling_pairs(self) -> Pairs:
        return self.pairs

    def without(self, codes: Ints) -> Self:
        kept = ~np.isin(self.pairs.left, codes) & ~np.isin(self.pairs.right, codes)
        return type(self)(self.pairs[kept], self.same[kept])

    def scores(self, found: Ints, judged: Bools) -> Scores:
        kept = judged[self.pairs.left] | judged[self.pairs.right]
        pairs, same = self.pairs[kept], self.same[kept]
        together = found[pairs.left] == found[pairs.right]
        return metrics.pair_score(same, together), metrics.b_cubed_on_pairs(pairs, same, together)


Reference = ByEntity | ByPair


def reference_of(gold: pl.DataFrame, items: Items) -> Reference:
    """From `id,entity` or `left,right,same`. An entity's name holds only within its block."""
    if "entity" in gold.columns:
        codes, labels = items.codes(gold["id"]), np.full(len(items), UNKNOWN)
        named = gold["entity"].rank("dense").to_numpy().astype(np.int64) << 32
        labels[codes] = np.unique(named | items.block_codes[codes], return_inverse=True)[1]
        return ByEntity(labels)
    left, right = items.codes(gold["left"]), items.codes(gold["right"])
    pairs = Pairs.of(left, right)
    matches = pairs.find(left, right)[gold["same"].to_numpy() & (left != right)]
    return ByPair(pairs, np.isin(np.arange(len(pairs)), matches))


def odds_in(evidence: Evidence, pairs: Pairs) -> Floats:
    """A pair that was no candidate ranks below all that were."""
    return np.append(evidence.prior, evidence.prior.min(initial=0) - 1)[evidence.pairs.find(pairs.left, pairs.right)]


def method_row(method: str, of_entities: Scores, same: Bools, scores: Floats, seconds: float) -> MethodRow:
    """`scores` are the method's, of some pairs whose truth is `same`."""
    pairwise, b_cubed = of_entities
    area, has_match = metrics.auc(same, scores), bool(same.any())
    return {
        "method": method,
        "f1": round(pairwise.f1, 4) if has_match else None,
        "precision": round(pairwise.precision, 4) if has_match else None,
        "recall": round(pairwise.recall, 4) if has_match else None,
        "b_cubed": round(b_cubed.f1, 4),
        "auc": None if area is None else round(area, 4),
        "seconds": round(seconds, 3),
        "curve": np.round(metrics.precision_recall_curve(same, scores), 4).tolist(),
    }
