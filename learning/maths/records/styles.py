"""Two ways of writing among a table's rows. Where no column names the sources, these may be them."""

import numpy as np
import polars as pl
from scipy.special import expit

from labeling.maths.arrays import Floats, Ints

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
_SAMPLE, _STARTS, _STEPS = 2000, 12, 25


def style_rule(content: pl.DataFrame) -> Floats:
    """Log odds for each trait, and then for none. It is a mixture of two naive Bayes models, the best of several."""
    traits = _traits(content.gather_every(len(content) // _SAMPLE + 1))
    outcomes = np.r_[np.repeat(np.arange(len(_MARKS) + 1), 2), np.full(_LENGTHS, len(_MARKS) + 1)]
    group = (outcomes + TRAITS * np.arange(content.width)[:, None]).ravel()
    rivals, traits = (
        np.equal.outer(group, group).astype(np.float32),
        np.column_stack([traits, np.ones(len(traits), np.float32)]),
    )
    # Each start splits the rows by one of the traits that vary most.
    share = traits[:, np.argsort(-traits.var(axis=0), kind="stable")[: 2 * _STARTS : 2]]
    for _ in range(_STEPS):
        sides = []
        for side in (share, 1 - share):
            counts = traits.T @ side + 1
            sides.append(np.log(counts / np.vstack([rivals @ counts[:-1], np.full_like(counts[-1], len(traits) + 2)])))
        share = expit(traits @ (sides[0] - sides[1]))
    best = np.logaddexp(traits @ sides[0], traits @ sides[1]).sum(axis=0).argmax()
    return (sides[0] - sides[1])[:, best].round(3)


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
