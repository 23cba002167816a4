"""A record pair's log odds, told by column.

The general score is one number, and the measures of likeness overlap, so that alone none means anything. Each column
is given its share of the score, and what the measures say beyond the columns is told as one reason.
"""

import numpy as np

from labeling.maths.arrays import Floats
from learning.maths.blockwise import NO_MATCH
from learning.maths.records.features import (
    BASE_RATE,
    GENERAL,
    IDENTICAL,
    SAME_LIST,
    SAME_SOURCE,
    SCORE,
    UNLIKE,
    VETO,
    by_column,
)

_APART = (
    BASE_RATE,
    IDENTICAL,
    SAME_SOURCE,
    VETO,
    SAME_LIST,
    "one has better matches",
    "both have better matches",
)
_OVERALL = [place for place, name in enumerate(GENERAL) if name not in _APART]
_USUAL_ODDS = -3.0
"""About how likely a candidate is to match, before anything else is known of it."""


def contributions_of(features: Floats, weights: Floats) -> Floats:
    """Each row adds up to the pair's log odds."""
    parts = features * weights
    overall = parts[:, _OVERALL].sum(axis=1) - _USUAL_ODDS
    evidence, learnt = by_column(features)[-1], np.sum(by_column(parts), axis=0)
    # Columns repeat each other, so they never get more than there is to share out.
    total = evidence.sum(axis=1)
    share = np.divide(overall, total, out=np.ones_like(overall), where=total != 0).clip(0.3, 1)
    shared = evidence * share[:, None]
    rest = overall - shared.sum(axis=1)
    parts[:, _OVERALL] = parts[:, len(GENERAL) :] = 0
    agrees, differs = by_column(parts)[:2]
    agrees[:], differs[:] = (learnt + shared).clip(min=0), (learnt + shared).clip(max=0)
    parts[:, GENERAL.index(BASE_RATE)] += _USUAL_ODDS
    rest += np.where(features[:, 0] > 0, 0, NO_MATCH)
    parts[:, GENERAL.index(SCORE)], parts[:, GENERAL.index(UNLIKE)] = rest.clip(min=0), rest.clip(max=0)
    return parts
