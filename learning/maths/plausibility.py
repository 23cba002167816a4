"""Answers that the items' content cannot bear, where there is no crowd to hold them against.

A lone person is believed, so these tests are coarse on purpose: they catch someone who is not looking, and never
someone whose idea of "the same" differs from the model's. Speed plays no part.
"""

import numpy as np
import polars as pl
from scipy.special import logit

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Pairs
from labeling.maths.items import Items
from learning.maths.scorer import Evidence

SMALL_CROWD = 3
"""Up to this many workers are too few to screen each other."""
UNLIKE, ALIKE = logit(0.05), logit(0.9)
FEW_WORDS_SHARED = 0.25
LEAST_PAIRS = 15
LUMPING, AT_RANDOM = 0.8, 0.15
"""Shares of the unrelated pairs that were put together."""
FULL_OF_TWINS = 0.2
"""A table is not clean if this share of its items have a twin."""


def implausible_workers(items: Items, votes: Votes, evidence: Evidence, believed: Bools) -> dict[str, str]:
    """Their names, each with the reason. `believed` marks the workers whom the requester vouches for."""
    if not len(votes) or not len(evidence.pairs) or not items.content.width or believed.all():
        return {}
    at = evidence.pairs.find(votes.pairs.left, votes.pairs.right)
    odds = np.where(at >= 0, evidence.prior[at], -np.inf)
    unlike, alike = (odds < UNLIKE)[votes.pair], (odds > ALIKE)[votes.pair]

    def count(chosen: Bools) -> Floats:
        return np.bincount(votes.worker[chosen], minlength=votes.n_workers).astype(float)

    # Large entities hold many pairs that were never candidates, so for a suspect the words have the last say.
    suspect = count(unlike & votes.same) >= AT_RANDOM * count(unlike)
    joined = np.unique(votes.pair[unlike & votes.same & suspect[votes.worker]])
    unlike &= ~np.isin(votes.pair, joined[_words_shared(items, votes.pairs[joined]) > FEW_WORDS_SHARED])
    strangers, twins, answers = count(unlike), count(alike), votes.answers_per_worker
    lumped, matched = count(unlike & votes.same) / strangers.clip(1), count(alike & votes.same) / twins.clip(1)
    # If someone who is believed joins such pairs too, it is the content that misleads.
    odd = (strangers >= LEAST_PAIRS) & (lumped > 2 * lumped[believed].max(initial=0))
    sure = evidence.pairs[evidence.prior > ALIKE]
    has_twins = len(np.union1d(sure.left, sure.right)) >= FULL_OF_TWINS * len(items)
    has_twins &= not (believed & (twins >= LEAST_PAIRS / 3) & (matched < 0.5)).any()
    tests = {
        "put {lumped:.0%} of the pairs together that have next to nothing in common": (
            odd & (answers >= 2) & (lumped >= LUMPING)
        ),
        "put unrelated items together about as often as items that look the same": (
            odd & (answers >= 5) & (twins >= LEAST_PAIRS) & (lumped >= AT_RANDOM) & (matched < lumped + 0.25)
        ),
        "found no match at all, although {twins:,.0f} of their pairs look the same": (
            has_twins & (answers >= 8) & (twins >= 2 * LEAST_PAIRS) & (count(votes.same) == 0)
        ),
    }
    failed = np.any(list(tests.values()), axis=0) & ~believed
    if np.count_nonzero(answers) > SMALL_CROWD and answers[failed].sum() <= answers.sum() / 2:
        return {}
    return {
        votes.worker_names[worker]: next(text for text, fails in tests.items() if fails[worker]).format(
            lumped=lumped[worker], twins=twins[worker]
        )
        for worker in np.flatnonzero(failed).tolist()
    }


def _words_shared(items: Items, pairs: Pairs) -> Floats:
    """The share of the shorter item's words that the other has too."""
    text = pl.concat_str(pl.all().str.head(2000), separator=" ").str.to_lowercase()
    words = text.str.extract_all(r"\p{Han}|\w+").list.unique()
    one, other = (items.content[side].select(words).to_series() for side in (pairs.left, pairs.right))
    fewer = np.minimum(one.list.len().to_numpy(), other.list.len().to_numpy())
    return one.list.set_intersection(other).list.len().to_numpy() / fewer.clip(1)
