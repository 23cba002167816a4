"""Whether a language model can do the task at all, by how it answers on pairs that are plain to see."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import logit

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import Questions
from learning.maths.scorer import Evidence

ALIKE, UNLIKE = 1.0, -3.0
"""The log odds beyond which a pair is plain."""
LEAST_PAIRS = 5
EXTREME = 0.01
"""No rate counts as nearer than this to never or always."""
LEAST_KEENNESS = 2.0
"""The log of the odds ratio by which it must join alike pairs more readily than unlike ones. Guessing gets 0."""
ANSWERS_TO_STOP, PLAIN_HITS = 5, 2


@dataclass(frozen=True)
class Competence:
    answers: int
    # The share of each kind of plain pair that it joined, or None if it has seen too few.
    alike: float | None
    unlike: float | None

    @classmethod
    def of(cls, votes: Votes, odds: Floats, worker: int) -> "Competence":
        """`odds` are for the voted pairs, and owe nothing to this worker."""
        own, odds = votes.worker == worker, odds[votes.pair]
        said = (votes.same[own & plain] for plain in (odds > ALIKE, odds < UNLIKE))
        rates = (float(same.mean()) if len(same) >= LEAST_PAIRS else None for same in said)
        return cls(int(votes.answers_per_worker[worker]), *rates)

    @property
    def is_useless(self) -> bool:
        rates = [1 if self.alike is None else self.alike, self.unlike or 0]
        alike, unlike = logit(np.clip(rates, EXTREME, 1 - EXTREME))
        return bool(alike - unlike < LEAST_KEENNESS)

    @property
    def reason_to_stop(self) -> str:
        if not self.is_useless or self.answers < ANSWERS_TO_STOP:
            return ""
        rates = {"look alike": self.alike, "look different": self.unlike}
        joined = " and ".join(
            f"{rate:.0%} of the pairs that {look}" for look, rate in rates.items() if rate is not None
        )
        return f"It does no better than guessing: it joined {joined}. Its answers are left out."


def plain_hits(content: Evidence, blocks: Ints, hit_size: int, seed: int) -> list[Ints]:
    """HITs of pairs that look alike, which show at once whether a model can do the task."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(content.prior > ALIKE))[: PLAIN_HITS * hit_size]
    questions = Questions(content.pairs.left[rows], content.pairs.right[rows], np.ones(len(rows)))
    return [hit for hit, _ in islice(Packer(questions, blocks).hits(hit_size), PLAIN_HITS)]
