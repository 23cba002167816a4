"""A list of known matches, perhaps with random pairs added, must not teach that whatever looks alike is a match."""

import numpy as np
from scipy.special import expit

from labeling.maths.arrays import Floats, Ints

_BANDS = (-6, -4, -2, 0, 2)
_STAND_INS = 5000


def missing_near_misses(odds: Floats, rows: Ints, targets: Floats) -> tuple[Ints, Floats]:
    """Candidates to stand in for the near misses that the labelled `rows` leave out, and how many each counts for.

    Had the pairs been picked by their looks alone, every band of odds would be labelled as often as the surest band,
    and what is lacking in a band is its non-matches (after Elkan and Noto, 2008).
    """
    # If the labels were picked by looks, the content is about as surprised by the non-matches as by the matches.
    chance = expit(odds[rows])
    lacking = 1 - 1.5 * ((1 - targets) @ chance) / (targets @ (1 - chance) + 1e-9)
    if not len(rows) or lacking <= 0:
        return rows[:0], targets[:0]
    band, n_bands = np.digitize(odds, _BANDS), len(_BANDS) + 1
    pairs, labelled = np.bincount(band, minlength=n_bands), np.bincount(band[rows], minlength=n_bands)
    rate = np.bincount(band[rows], targets, n_bands)[-1] / max(pairs[-1], 1)
    missing = lacking * (rate * pairs - labelled).clip(0)
    others = np.delete(np.arange(len(odds)), rows)[:: len(odds) // _STAND_INS + 1]
    return others, (missing / np.bincount(band[others], minlength=n_bands).clip(1))[band[others]]
