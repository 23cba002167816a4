"""Signs of how wrong a table's entities are. Counts of pairs are logs of their share of the pairs found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.entities.link_weights import pairing
from aggregation.maths.pairs.care import is_lone
from aggregation.maths.pairs.fit import Learnt
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats
from labeling.maths.items import Items
from learning.maths.calibration.second_opinion import second_opinion
from learning.maths.calibration.weights import Terms
from learning.maths.resolution import Resolution
from learning.maths.unfindable import unfindable_matches

GRACE = 3
"""Pairs that are added to those found, so that a table with no matches and little doubt is rated well."""
LEAST_SHARE = 0.002
NEGLIGIBLE = -7.0
LEAST_ANSWERS = 10
"""Fewer support no figure, unless the table is small or they have shown most of it."""


@dataclass(frozen=True)
class Signs:
    items: Items
    votes: Votes
    resolution: Resolution
    trained: bool = False
    """Whether the evidence comes from a model that has learnt from answers elsewhere."""

    @cached_property
    def found(self) -> int:
        sizes = self.resolution.partition.sizes
        return int(sizes @ (sizes - 1)) // 2

    @cached_property
    def unfindable(self) -> Floats:
        return unfindable_matches(self.items, self.resolution.partition.labels)

    @cached_property
    def crowd(self) -> float:
        """The share of the answers that come from a crowd, and not from someone who is believed."""
        answers = self.votes.answers_per_worker
        return 0.0 if is_lone(self.votes) else float(answers[~self.votes.trusted].sum() / max(answers.sum(), 1))

    @cached_property
    def unchecked(self) -> float:
        """From 1, where no answer has tested the content's reading of the table, to 0."""
        votes = self.votes
        return 0.0 if self.trained else max(1 - max(votes.n_answers / LEAST_ANSWERS, 2 * votes.coverage), 0)

    @cached_property
    def of_table(self) -> Terms:
        """Those that are quick to read."""
        learnt, sizes = self.resolution.learnt, self.resolution.partition.sizes
        terms: Terms = {"one": 1.0, "unchecked": self.unchecked, "crowd": self.crowd}
        terms["alone"] = np.count_nonzero(sizes == 1) / max(len(self.items), 1)
        return terms | (self._by_content(learnt) if learnt else {})

    def of_errors(self, doubts: Doubts) -> Terms:
        """All of them, given all of the resolution's doubts."""
        labels, sizes = self.resolution.partition.labels, self.resolution.partition.sizes
        merges = doubts[~doubts.together & (doubts.size_one == sizes[labels[doubts.one]])]
        ends = labels[merges.one], labels[merges.other]
        # An entity with many rivals will hardly be the same as them all.
        rivals = np.bincount(np.append(*ends), np.tile(merges.wrong, 2), len(sizes))
        missed = self._share((merges.wrong_pairs / np.maximum(rivals[ends[0]], rivals[ends[1]]).clip(1)).sum())
        false = self._share(doubts.expected_pairs(labels)[1])
        # With no content, the entities' own doubts are all that there is to go by.
        table = {"content false": false, "content missed": missed} | self.of_table
        missed = float(np.minimum(missed, table["content missed"]))
        return table | {
            "own false": false,
            "false": np.logaddexp(false, table["content false"]),
            "missed": missed,
            "false or missed": np.logaddexp(false, missed),
            "refuted": self._refuted(),
            "pairing": pairing(self.resolution.partition),
            "coverage": self.votes.coverage,
            "unfindable": self.unfindable.sum() / (self.found + GRACE),
            "few pairs": (self.found + GRACE) ** -0.5,
        }

    def _refuted(self) -> float:
        """How often the answers denied a match that the content had foretold without them."""
        votes, learnt = self.votes, self.resolution.learnt
        denied = (1 - votes.count_same / votes.count)[learnt.held_out > 0] if learnt else np.zeros(0)
        return float(np.log((denied.sum() + 0.5) / (len(denied) + 5)))

    def _by_content(self, learnt: Learnt) -> Terms:
        partition, votes, pairs = self.resolution.partition, self.votes, learnt.candidates
        together = partition.labels[pairs.left] == partition.labels[pairs.right]
        rows = np.flatnonzero(together | (learnt.odds > NEGLIGIBLE))
        pairs, odds, together = pairs[rows], learnt.odds[rows], together[rows]
        at = pairs.find(votes.pairs.left, votes.pairs.right)[votes.pair]
        believed = (at >= 0) & (votes.trusted[votes.worker] | (not self.crowd))
        if self.crowd:
            cast = (at >= 0) & ~believed
            said = np.zeros((2, len(rows)))
            np.add.at(said, (1 - votes.same[cast], at[cast]), votes.share[cast] ** 0.5)
            company = np.log((partition.sizes[partition.labels[pairs.left]] * together - 1).clip(1))
            chance = second_opinion(odds, company, *said)
        else:
            chance = expit(odds.astype(float))
        chance[at[believed]] = votes.same[believed]
        return {
            "content false": self._share(self.found * (1 - chance[together]).sum() / max(together.sum(), 1)),
            "content missed": self._share(chance[~together].sum()),
        }

    def _share(self, pairs: float) -> float:
        return float(np.log((pairs + 0.05) / (self.found + GRACE) + LEAST_SHARE))
