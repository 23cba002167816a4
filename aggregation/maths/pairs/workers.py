"""How often each worker says "same" of true and of false pairs, by how alike the two items look.

Separate rates tell lumpers, splitters and spammers apart, and let each count for what they do know.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats

LOOKS = (-3.0, 1.0)
"""The content's log odds at which pairs pass from unlike to doubtful to alike."""
KINDS = len(LOOKS) + 2
"""The last is for strangers, which only met in a HIT. Candidates share words, so even unlike ones fool more workers."""
SHARED_ERROR = 0.45
"""The correlation between two workers' errors on one pair. What fools them fools the content too."""
MOST_EVIDENCE = 5.0
"""The most that the votes on one pair can weigh beside content: some pairs fool everybody."""
PSEUDO_VOTES = 4.0
"""How strongly a worker is taken to be like the crowd."""
USUAL_HITS, USUAL_ALARMS, USUAL_VOTES = 0.8, 0.1, 10.0
"""How often a crowd says "same" of a true and of a false pair, and how many votes that guess is worth."""
LEAST_HITS, MOST_ALARMS = 0.08, 0.4
"""A whole crowd is never taken to be worse. Where it contradicts the content that much, the content is wrong."""
CAREFUL_HITS, CAREFUL_ALARMS, DOUBT_ANSWERS = 0.95, 0.02, 25
"""A project finished in about this many answers cannot measure its crowd, which is taken to be careful."""
TRUSTED_HITS, TRUSTED_ALARMS = 0.998, 0.001
"""The requester says what "the same" means, so neither the crowd nor the content can show them to be a poor worker."""


@dataclass(frozen=True)
class WorkerModel:
    votes: Votes
    looks: Floats
    """For each voted pair, the log odds by its content alone."""
    pseudo_votes: float = PSEUDO_VOTES
    strangers: Bools | bool = False
    """The voted pairs that are no candidates."""

    def rates(self, probability: Floats, *, pooled: bool = False) -> tuple[Floats, Floats]:
        """How often "same" is said of true and of false pairs [worker, looks], given the chance that each is true.

        If `pooled`, all workers get the crowd's.
        """
        true, trusted = self._counts(probability), self.votes.trusted[:, None]
        least_hits, most_alarms = self._worst_crowd
        hit = _rates(true, USUAL_HITS, (least_hits, 1), self.pseudo_votes, pooled)
        # A worker who seems worse than chance counts for nothing, never for the opposite.
        alarm = np.minimum(_rates(self._cast - true, USUAL_ALARMS, (0, most_alarms), self.pseudo_votes, pooled), hit)
        return np.where(trusted, TRUSTED_HITS, hit), np.where(trusted, TRUSTED_ALARMS, alarm)

    def ratios(self, probability: Floats, *, pooled: bool = False) -> Floats:
        """The same as log-likelihood ratios [worker, looks, said same]."""
        hit, alarm = self.rates(probability, pooled=pooled)
        return np.stack([np.log((1 - hit) / (1 - alarm)), np.log(hit / alarm)], axis=-1)

    def crowd_rates(self, probability: Floats) -> tuple[float, float]:
        """How often the whole crowd says "same" of a true and of a false pair."""
        true, cast = self._counts(probability).sum(axis=(0, 1)), self._cast.sum(axis=(0, 1))
        return float(_shrunk(true, USUAL_HITS, USUAL_VOTES)), float(_shrunk(cast - true, USUAL_ALARMS, USUAL_VOTES))

    def miss_rate(self, probability: Floats) -> float:
        """How often the crowd says "different" of a true pair."""
        return 1 - self.crowd_rates(probability)[0]

    def vote_evidence(self, ratios: Floats) -> Floats:
        """What each vote would add to its pair's log odds, if errors were independent."""
        return ratios.ravel()[self._shares.indices] * self._shares.data

    def evidence(self, ratios: Floats) -> Floats:
        """The same, summed for each pair."""
        return self._shares @ ratios.ravel()

    def evidence_by_head(self, ratios: Floats) -> Floats:
        """The same, with one whole vote for each worker, whatever their repeats and the sizes of their groups."""
        votes = self.votes
        each = ratios.ravel()[self._shares.indices] / np.bincount(votes.ballot)[votes.ballot]
        return np.bincount(votes.pair, each, len(votes.pairs)).astype(float)

    def damped(self, evidence: Floats) -> Floats:
        """What is left of each pair's evidence beside content, since workers make the same mistakes."""
        repeats = (self.asked - 1).clip(0)
        return MOST_EVIDENCE * np.tanh(evidence / (1 + SHARED_ERROR * repeats) / MOST_EVIDENCE)

    @cached_property
    def asked(self) -> Floats:
        """How many independent judgements each pair had."""
        return self._shares @ np.ones(self._shares.shape[1])

    @cached_property
    def _worst_crowd(self) -> tuple[float, float]:
        """The limits on the crowd's rates, which are tight while few answers hold the verdict that tests them."""
        answer, same = self.votes.answer, self.votes.same
        testing = np.array([np.count_nonzero(np.bincount(answer[said])) for said in (same, ~same)])
        hits, alarms = self.votes.coverage * np.exp(-testing / DOUBT_ANSWERS)
        return LEAST_HITS + hits * (CAREFUL_HITS - LEAST_HITS), MOST_ALARMS * (CAREFUL_ALARMS / MOST_ALARMS) ** alarms

    @cached_property
    def _shares(self) -> sparse.csr_array:
        """An entry for each vote, in order: its pair's row, and the column of its worker, looks and verdict."""
        votes, kind = self.votes, np.where(self.strangers, KINDS - 1, np.searchsorted(LOOKS, self.looks))
        column = (votes.worker * KINDS + np.repeat(kind.astype(np.int32), votes.count)) * 2 + votes.same
        # A worker who repeats a vote adds less each time.
        share = votes.share / np.sqrt(np.bincount(votes.ballot))[votes.ballot]
        starts = np.append(0, np.cumsum(votes.count)).astype(np.int32)
        return sparse.csr_array((share, column, starts), shape=(len(votes.pairs), votes.n_workers * KINDS * 2))

    @cached_property
    def _cast(self) -> Floats:
        return self._counts(np.ones(len(self.votes.pairs)))

    def _counts(self, weights: Floats) -> Floats:
        """Votes by [worker, looks, said same], given a weight for each pair."""
        return (self._shares.T @ weights).reshape(self.votes.n_workers, KINDS, 2)


def _rates(counts: Floats, usual: float, limits: tuple[float, float], pseudo_votes: float, pooled: bool) -> Floats:
    """The share of "same" in counts [worker, looks, said same], shrunk to what the worker and the looks suggest."""
    crowd = _shrunk(counts.sum(axis=(0, 1)), usual, USUAL_VOTES)
    by_looks = _shrunk(counts.sum(axis=0), crowd, USUAL_VOTES)
    if pooled:
        return np.broadcast_to(by_looks.clip(*limits), counts.shape[:2])
    # Each worker is held against what the crowd would have said of that worker's own mix of pairs.
    seen = counts.sum(axis=2) + 1e-6
    peers = seen @ by_looks / seen.sum(axis=1)
    leaning = logit(_shrunk(counts.sum(axis=1), peers, pseudo_votes)) - logit(peers)
    rates = _shrunk(counts, expit(leaning[:, None] + logit(by_looks)), 2 * pseudo_votes)
    return expit(logit(rates) + logit(by_looks.clip(*limits)) - logit(by_looks))


def _shrunk(counts: Floats, guess: Floats | float, strength: float) -> Floats:
    return ((counts[..., 1] + strength * guess) / (counts.sum(axis=-1) + strength)).clip(1e-4, 1 - 1e-4)
