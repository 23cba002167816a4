"""How alike two aligned names are: the weight of the words that two names share, against the weight of the rest."""

import numpy as np

from aggregation.maths.rankings.groups import divide
from labeling.maths.arrays import Floats
from learning.maths.names.alignment import Alignment

CONTRADICTED_WORD, EXTRA_WORD = 1.5, 0.2
"""A word that one name merely lacks (a middle name) counts for far less than one that the other contradicts."""

OTHER_ORDER, FIRST_WORD, LAST_WORD = 0.2, 0.2, 0.1
"""The most that is lost for words in another order, and for an unmatched first or last word: relatives share
the rest of their names."""


def alignment_score(alignment: Alignment) -> Floats:
    """From 0 for names with nothing in common to 1 for the same name."""
    shared = alignment.found.mean(axis=0)
    contradicted, most = np.sort(alignment.total - alignment.found, axis=0).clip(min=0)
    against = CONTRADICTED_WORD * contradicted + EXTRA_WORD * (most - contradicted)
    return (
        divide(shared, shared + against)
        * (1 - OTHER_ORDER * (1 - alignment.in_order))
        * (1 - FIRST_WORD * (1 - alignment.first_words))
        * (1 - LAST_WORD * (1 - alignment.last_words))
    )
