"""How good a clustering, or a score for pairs, is. Every figure is finite, or None where undefined."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from labeling.maths.arrays import Bools, Floats, Ints, Pairs

ALL = slice(None)


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def _score(right: int, claimed: int, wanted: int) -> Score:
    """Claiming nothing makes no false claim, and where nothing is wanted nothing is missed."""
    return Score(right / claimed if claimed else 1.0, right / wanted if wanted else 1.0)


def pair_score(truth: Bools, predicted: Bools) -> Score:
    """Precision and recall of same/different decisions on listed pairs."""
    return _score(*(int(np.sum(pairs)) for pairs in (truth & predicted, predicted, truth)))


def overlaps(truth: ArrayLike, predicted: ArrayLike) -> tuple[Ints, Ints, Ints]:
    """For each item: how many items share both of its groups, its predicted group, and its true group."""
    _, true, true_sizes = np.unique(truth, return_inverse=True, return_counts=True)
    _, found, found_sizes = np.unique(predicted, return_inverse=True, return_counts=True)
    _, both, both_sizes = np.unique(true * len(found_sizes) + found, return_inverse=True, return_counts=True)
    return both_sizes[both], found_sizes[found], true_sizes[true]


def pairwise(truth: ArrayLike, predicted: ArrayLike, judged: Bools | slice = ALL) -> Score:
    """Precision and recall over all pairs of items, from a label for each item. No pair is listed.

    With `judged`, only those items' pairs count, whoever the other item is.
    """
    return _score(*(int(np.sum(sizes[judged] - 1)) for sizes in overlaps(truth, predicted)))


def b_cubed(truth: ArrayLike, predicted: ArrayLike, judged: Bools | slice = ALL) -> Score:
    """Precision and recall of each item's own group, averaged over items (Bagga and Baldwin 1998)."""
    both, found, true = (sizes[judged] for sizes in overlaps(truth, predicted))
    return Score(float(np.mean(both / found)), float(np.mean(both / true))) if len(both) else Score(1.0, 1.0)


def b_cubed_on_pairs(pairs: Pairs, truth: Bools, predicted: Bools) -> Score:
    """B-cubed where only the listed pairs are known. With every pair listed, it is `b_cubed`."""
    if not len(pairs):
        return Score(1.0, 1.0)
    item = np.unique(np.append(pairs.left, pairs.right), return_inverse=True)[1]
    both, found, true = (1 + np.bincount(item, np.tile(same, 2)) for same in (truth & predicted, predicted, truth))
    return Score(float(np.mean(both / found)), float(np.mean(both / true)))


def auc(truth: Bools, scores: Floats) -> float | None:
    """The chance that a matching pair outscores a differing one; None unless there are both."""
    same = int(np.sum(truth))
    different = len(truth) - same
    if not same or not different:
        return None
    # scikit-learn's `roc_auc_score` takes twice as long (0.21 s on a million pairs), and 0.7 s to import.
    ranks = pl.Series(scores).rank().to_numpy()
    return float((ranks[truth].sum() - same * (same + 1) / 2) / (same * different))


def precision_recall_curve(truth: Bools, scores: Floats, points: int = 50) -> list[tuple[float, float]]:
    """(recall, precision) at no more than `points` thresholds, spread evenly over recall."""
    if not np.any(truth):
        return []
    order = np.argsort(-np.asarray(scores, dtype=float), kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    right = np.cumsum(truth[order])[ends]
    recall = right / right[-1]
    kept = np.unique(np.searchsorted(recall, np.linspace(0, 1, points + 1)[1:]))
    return [(float(recall[at]), float(right[at] / (ends[at] + 1))) for at in kept]
