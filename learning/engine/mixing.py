"""A workflow in which language models have answered, as two: the models' reading, and people's answers on top of it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from aggregation.maths.entities.clustering import Entities
from aggregation.maths.pairs.care import is_lone
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.quality import worker_quality
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints, no_progress
from learning.maths.mixing.competence import Competence
from learning.maths.mixing.differences import rulings_against, seen_in
from learning.maths.mixing.informed import informed, sureness_before, weight_of_reading
from learning.maths.mixing.opinion import one_opinion
from learning.maths.mixing.slips import without_slips
from learning.maths.resolution import Resolution, resolve_votes
from learning.maths.scorer import Evidence

if TYPE_CHECKING:
    from learning.engine.workflow import Workflow

SETTLED = 5.0
"""The log odds with which the entities stand in for the truth."""


@dataclass(frozen=True)
class Mix:
    flow: "Workflow"

    @cached_property
    def useless(self) -> dict[str, Competence]:
        """The models whose answers are left out, unless the requester vouches for them."""
        votes, content = self.flow.votes, self.flow.evidence
        odds = np.r_[content.prior, -np.inf][content.pairs.find(votes.pairs.left, votes.pairs.right)]
        models = np.flatnonzero(votes.is_model).tolist()
        found = {votes.worker_names[at]: Competence.of(votes, odds, at) for at in models}
        return {name: it for name, it in found.items() if it.is_useless and name not in self.flow.vouched_for}

    @property
    def reading(self) -> "Workflow":
        """With the models as one worker who is believed."""
        return self._read.flow

    @property
    def by_content(self) -> Ints:
        """The entities by the content alone."""
        flow, kept = self.flow, self.flow.evidence.kept
        if Mix not in kept:
            kept[Mix] = resolve_votes(flow.items, Votes.none(len(flow.items)), evidence=flow.evidence).entities.labels
        return kept[Mix]

    @cached_property
    def _read(self) -> "_Reading":
        """It is kept with the evidence, since people's answers do not change it."""
        flow, kept = self.flow, self.flow.evidence.kept
        opinion, decided = self._opinion, (flow.decisions.same, flow.decisions.different)
        arrays = [opinion.pairs.keys, opinion.same, opinion.unsure, opinion.answers_per_worker.sum()]
        basis = (flow.settings, *(array.tobytes() for array in arrays), *(pairs.keys.tobytes() for pairs in decided))
        if (last := kept.get(_Reading)) is None or last.basis != basis:
            reading = replace(
                flow.given(without_slips(opinion, flow.evidence), target_quality=None), progress=no_progress
            )
            last = kept[_Reading] = _Reading(basis, reading)
        return last

    @cached_property
    def people(self) -> "Workflow":
        """With people's answers alone, and the reading as part of the content."""
        votes = self.flow.votes.by(~self.flow.votes.is_model)
        content = self._read.content(sureness_before(votes))
        return replace(self.flow, votes=votes, keeper=lambda _: content)

    @cached_property
    def resolution(self) -> Resolution:
        found, votes = self.people.resolution, self.flow.votes
        if len(self.reading.votes):
            if not len(self.people.votes):
                # Nobody has checked the reading, so it stands. What the content disputes in it stays in doubt.
                partition = replace(found.partition, labels=self.reading.entities.labels)
                found = replace(found, partition=partition, entities=Entities.of(partition))
                found = replace(found, notes=found.entities.notes)
            found = replace(found, learnt=self._taught(found).learnt)
        left_out = (f"{name} did no better than guessing, so its answers are left out." for name in self.useless)
        return replace(found, consensus=self._consensus(found, votes), notes=(*found.notes, *left_out))

    @property
    def rulings(self) -> list[tuple[int, int, bool]]:
        """The requester's, where the models differ."""
        return rulings_against(self._opinion, self.reading.entities.labels, self.people.votes, self.flow.decisions)

    @cached_property
    def _opinion(self) -> Votes:
        return one_opinion(self.flow.votes.by(self._able))

    @cached_property
    def _able(self) -> Bools:
        votes = self.flow.votes
        return votes.is_model & ~votes.worker_names.is_in(list(self.useless)).to_numpy()

    def _taught(self, found: Resolution) -> Resolution:
        """New data has no reading, so the content alone learns the verdict on every pair that anyone has seen."""
        if not len(self.people.votes):
            return self.reading.resolution
        votes, labels = self.flow.votes.by(self._able | ~self.flow.votes.is_model), found.entities.labels
        return self.flow.given(one_opinion(replace(votes, same=labels[votes.left] == labels[votes.right]))).resolution

    def _consensus(self, found: Resolution, votes: Votes) -> Consensus:
        """A model's quality is held against the items that people have seen, or until then against the content.

        So is that of the people whose word settles those items, who would otherwise be marked down for correcting it.
        """
        pairs, labels, content, people = votes.pairs, found.entities.labels, self.flow.evidence, self.people.votes
        seen, believed = seen_in(people), people.trusted | is_lone(people)
        same = labels[pairs.left] == labels[pairs.right]
        against = np.where(same, SETTLED, -SETTLED) * (seen[pairs.left] & seen[pairs.right])
        if not seen.any():
            against = np.r_[content.prior, -SETTLED][content.pairs.find(pairs.left, pairs.right)]
        quality = worker_quality(votes, np.zeros(len(votes)), against)
        weight = self._able * weight_of_reading(self.people.resolution, sureness_before(people))
        return replace(
            found.consensus,
            pairs=pairs,
            probability=self.flow.ruled(pairs, found.probability(pairs)),
            same=same,
            worker_quality=np.where(votes.is_model | believed, quality, found.consensus.worker_quality),
            worker_weight=np.where(votes.is_model, weight, found.consensus.worker_weight),
        )


@dataclass(frozen=True)
class _Reading:
    basis: tuple[object, ...]
    flow: "Workflow"
    _contents: dict[float, Evidence] = field(default_factory=dict)

    def content(self, sure: float) -> Evidence:
        flow = self.flow
        if len(flow.votes) and sure not in self._contents:
            self._contents[sure] = informed(flow.evidence, flow.votes, flow.resolution, sure)
        return self._contents.get(sure, flow.evidence)
