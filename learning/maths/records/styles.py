"""Two ways of writing among a table's rows. Where no column names the sources, these may be them."""

import numpy as np
import polars as pl
from scipy.linalg import eigh
from scipy.special import expit

from labeling.maths.arrays import Floats, Ints, Pairs

_MARKS = (
    r"\d",
    r"\p{Lu}",
    r"\p{Ll}",
    r"\p{Lu}{3}",
    r"\d$",
    r"^\d",
    r"\(",
    r"\s-\s",
    r"\S-\S",
    "/",
    ",",
    r"\.",
    "[:;|]",
)
_LENGTHS = 10
TRAITS = 2 * len(_MARKS) + _LENGTHS + 2
"""For each column: each mark or its lack, the cell's length by doublings, and whether it is filled or blank."""
_PAIRS, _MOST_TRAITS = 2000, 200


def style_rule(content: pl.DataFrame, pairs: Pairs, guess: Floats) -> Floats:
    """A weight for each trait, and then for none, that puts the two rows of likely matches on opposite sides of zero.

    Rows also differ in what they are about, such as films and people, but a match never crosses that divide.
    """
    chance = expit(guess.astype(float) + 2)
    total = np.bincount(np.append(pairs.left, pairs.right), np.tile(chance, 2), len(content))
    # Two lists pair their rows off, so the pairs that count are those with no rivals.
    weight = (chance / np.maximum(total[pairs.left], total[pairs.right]).clip(1)).round(4) ** 3
    rows = np.argsort(-weight, kind="stable")[:_PAIRS]
    weight, (one, other) = (
        weight[rows] + 1e-9,
        np.split(_traits(content[np.append(pairs.left[rows], pairs.right[rows])]), 2),
    )
    mean = weight @ (one + other) / (2 * weight.sum())
    kept = np.argsort(-(weight @ np.square(one - other)), kind="stable")[:_MOST_TRAITS]
    one, other = ((side[:, kept] - mean[kept]) * np.sqrt(weight)[:, None] for side in (one, other))
    within = one.T @ one + other.T @ other + np.eye(len(kept)) * (weight.sum() / 50 + 5)
    direction = eigh(one.T @ other + other.T @ one, within, subset_by_index=(0, 0))[1][:, 0]
    rule = np.zeros(len(mean))
    rule[kept] = direction / direction[np.abs(direction).argmax()]
    return np.append(rule, -rule @ mean).round(3).astype(np.float32)


def styles(content: pl.DataFrame, rule: Floats) -> Ints:
    """0 or 1 for each row."""
    return (np.einsum("ij,j->i", _traits(content), rule[:-1]) + rule[-1] > 0).astype(np.int32)


def _traits(content: pl.DataFrame) -> Floats:
    """A blank cell shows nothing but its blankness."""
    cell = pl.first().replace("", None)
    marks = [*(cell.str.contains(mark) for mark in _MARKS), cell.is_not_null()]
    length = cell.str.len_chars().log(2).floor().clip(0, _LENGTHS - 1)
    traits = [*(side for mark in marks for side in (mark, ~mark)), *(length == step for step in range(_LENGTHS))]
    named = [trait.fill_null(False).alias(str(place)) for place, trait in enumerate(traits)]
    return np.hstack([column.to_frame().select(named).to_numpy() for column in content]).astype(np.float32)
