"""How often each worker says "same" of pairs that are the same, that only look alike, and that do not.

Separate rates tell lumpers, splitters and spammers apart, and let each count for what they do know.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints

SHARED_ERROR = 0.3
"""The correlation between two workers' errors on one pair."""
PSEUDO_VOTES = 4.0
"""How strongly a worker is taken to be like the crowd."""
USUAL_RATES = (0.8, 0.1)
"""How often a crowd says "same" of a true and of a false pair, until its votes show otherwise."""
USUAL_VOTES = 10.0


@dataclass(frozen=True)
class WorkerModel:
    votes: Votes
    alike: Bools
    """The voted pairs whose content makes a mistake easy."""

    def ratios(self, probability: Floats) -> Floats:
        """Log-likelihood ratios [worker, alike, said same], given the chance that each pair is the same."""
        shape = (self.votes.n_workers, 2, 2)
        if_same = np.bincount(self._cell, self._share * probability[self.votes.pair], self._cast.size)
        true = if_same.reshape(shape).sum(axis=1)
        false = (self._cast - if_same).reshape(shape)
        hit = _rate(true, _rate(true.sum(axis=0), USUAL_RATES[0], USUAL_VOTES), PSEUDO_VOTES)[:, None]
        crowd = _rate(false.sum(axis=(0, 1)), USUAL_RATES[1], USUAL_VOTES)
        by_kind = _rate(false.sum(axis=0), crowd, USUAL_VOTES)
        by_worker = _rate(false.sum(axis=1), crowd, PSEUDO_VOTES)
        expected = expit(logit(by_worker)[:, None] + logit(by_kind) - logit(crowd))
        # A worker who seems worse than chance counts for nothing, never for the opposite.
        alarm = np.minimum(_rate(false, expected, PSEUDO_VOTES), hit)
        return np.stack([np.log((1 - hit) / (1 - alarm)), np.log(hit / alarm)], axis=-1)

    def vote_evidence(self, ratios: Floats) -> Floats:
        """What each vote adds to its pair's log odds, before errors are taken to be shared."""
        return ratios.ravel()[self._cell] * self._share

    def evidence(self, ratios: Floats) -> Floats:
        """What the votes add to each pair's log odds, if errors were independent."""
        return np.bincount(self.votes.pair, self.vote_evidence(ratios), len(self.votes.pairs))

    @cached_property
    def asked(self) -> Floats:
        """How many independent judgements each pair had."""
        return np.bincount(self.votes.pair, self._share, len(self.votes.pairs))

    @cached_property
    def damping(self) -> Floats:
        """What each pair's evidence is divided by, since workers make the same mistakes."""
        return 1 + SHARED_ERROR * (self.asked - 1).clip(0)

    @cached_property
    def _share(self) -> Floats:
        """A worker who repeats a vote adds less each time."""
        return self.votes.share / np.sqrt(np.bincount(self.votes.ballot))[self.votes.ballot]

    @cached_property
    def _cell(self) -> Ints:
        return self.votes.worker.astype(np.intp) * 4 + self.alike[self.votes.pair] * 2 + self.votes.same

    @cached_property
    def _cast(self) -> Floats:
        return np.bincount(self._cell, self._share, 4 * self.votes.n_workers)


def _rate(counts: Floats, guess: Floats | float, strength: float) -> Floats:
    """The share of "same" in counts [..., said same], shrunk towards a guess."""
    return ((counts[..., 1] + strength * guess) / (counts.sum(axis=-1) + strength)).clip(1e-4, 1 - 1e-4)
