"""From votes, and the items' content where there is any, to a consensus and entities."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import logit

from aggregation.maths.entities.clustering import Entities, partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.doubts import Doubts, find_doubts
from aggregation.maths.entities.links import VOTES_ALONE_WEIGHTS, Links
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.fit import Learnt
from aggregation.maths.pairs.methods import pair_method
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Pairs, pair_keys
from labeling.maths.items import Items
from learning.maths.scorer import Evidence


@dataclass(frozen=True)
class Resolution:
    """With `auto`, a pair is the same in the consensus exactly where its items share an entity."""

    consensus: Consensus
    entities: Entities
    partition: Partition
    seed: int
    notes: tuple[str, ...]
    learnt: Learnt | None = None
    """What the answers made of the content, if there is any."""

    @cached_property
    def doubts(self) -> Doubts:
        """What to review: pairs of items whose verdict may be wrong, those with most at stake first."""
        doubts = self.all_doubts[self.all_doubts.wrong > 0]
        doubts = doubts[np.argsort(-doubts.wrong_pairs, kind="stable")]
        return doubts[np.sort(np.unique(pair_keys(doubts.one, doubts.other), return_index=True)[1])]

    def probability(self, pairs: Pairs) -> Floats:
        """The chance that each of any pairs is the same, voted on or not."""
        return self.partition.probability(pairs)

    @cached_property
    def all_doubts(self) -> Doubts:
        return find_doubts(self.partition, self.seed)


def resolve_votes(
    items: Items,
    votes: Votes,
    *,
    method: str = "auto",
    constraints: Constraints | None = None,
    evidence: Evidence | None = None,
    seed: int = 0,
    lean: float = 0.0,
) -> Resolution:
    """The consensus and entities. Only `auto` reads `evidence`; with none, it goes by the votes alone."""
    candidates = evidence.pairs if evidence else Pairs.of()
    constraints = (constraints or Constraints()).within_blocks(items.block_codes, votes.pairs, candidates)
    learnt = None
    if method == "auto":
        fit = fit_votes(votes, evidence, constraints, lean)
        consensus, partition, learnt = fit.consensus, fit.partition, fit.learnt
    else:
        consensus = pair_method(method)(votes)
        partition = partition_of(len(items), _links_of(consensus, votes), VOTES_ALONE_WEIGHTS, constraints, lean)
    entities = Entities.of(partition)
    consensus = _overruled(consensus, constraints, len(items))
    # Each new answer draws afresh which items stand for an entity in its doubts.
    return Resolution(consensus, entities, partition, seed + votes.n_answers, consensus.notes + entities.notes, learnt)


def _links_of(consensus: Consensus, votes: Votes) -> Links:
    """A method's verdicts as evidence that adds up between clusters. A tie counts a little against."""
    strength = np.abs(logit(consensus.probability.clip(0.05, 0.95))).clip(0.1)
    ones, pairs = np.ones(len(strength)), consensus.pairs
    return Links(
        pairs.left, pairs.right, ones, 0 * ones, np.where(consensus.same, strength, -strength), ones * votes.count
    )


def _overruled(consensus: Consensus, constraints: Constraints, n_items: int) -> Consensus:
    """The consensus with the requester's own decisions and rules, and what follows from them, put in."""
    if not len(constraints.same) and not len(constraints.different) and constraints.apart is None:
        return consensus
    same, apart = constraints.settled(consensus.pairs, n_items)
    return replace(
        consensus,
        same=np.where(same | apart, same, consensus.same),
        probability=np.where(same | apart, same, consensus.probability),
    )
