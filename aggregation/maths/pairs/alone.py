"""The default consensus where there is no content: a worker model and entities, each fitted to the other."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_votes_alone_weights
from aggregation.maths.entities.links import VOTES_ALONE_WEIGHTS, Links, LinkWeights
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.care import BELIEVED, labels
from aggregation.maths.pairs.fit import POOLED_STEPS, WORKER_STEPS, Fit, luck
from aggregation.maths.pairs.prior import stepped_offsets
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import components

FITTED = Path(__file__).with_name("alone.json")
HARD_AND_PLAIN = (0.6, 0.8)
"""How often a crowd says "same" of a true pair."""
FEW_JUDGEMENTS = 3
BASE_RATES = (-4.0, 3.0)
"""The rarity of a verdict must not by itself overrule workers who agree on it."""


@dataclass(frozen=True)
class Habits:
    """What crowds have in common. `benchmarks.vote_habits` fits it to public and simulated votes."""

    shared_error: float
    """The correlation between two workers' errors on one pair."""
    pseudo_votes: float
    """How strongly a worker is taken to be like the crowd."""
    bar_if_plain: float
    bar_if_hard: float
    """The share of "same" votes from which a much-judged link is a match, by how easy matches are to see."""
    fusing: float
    """How much higher it is between two groups, if matches are plain. Kin are alike, but less so than one kind."""
    onset: float
    """The number of judgements, beyond the first few, at which half of the bar applies."""


HABITS = Habits(**json.loads(FITTED.read_text()))


@dataclass(frozen=True)
class _BarredLinks(Links):
    """One "same" is strong evidence, as most pairs get none. But look-alikes get a steady minority of them.

    However many votes show that minority, they must not add up to a match. So the more a link has been judged, the
    more its votes are held against `bar`: what they would come to if the two sides were only just the same.
    """

    bar: Floats
    group_bar: Floats

    def strength(self, size_one: Ints | int, size_other: Ints | int, weights: LinkWeights) -> Floats:
        further = (self.asked - FEW_JUDGEMENTS).clip(0)
        groups = 1 - 1 / np.maximum(np.minimum(size_one, size_other), 1).astype(np.float32)
        bar = self.bar + groups * (self.group_bar - self.bar)
        barred = replace(self, votes=self.votes - bar * further / (further + weights.onset))
        return Links.strength(barred, size_one, size_other, weights)

    @property
    def _sums(self) -> tuple[Floats, ...]:
        return *super()._sums, self.bar, self.group_bar


def fit_alone(votes: Votes, constraints: Constraints, lean: float = 0.0, habits: Habits = HABITS) -> Fit:
    pairs, workers = votes.pairs, WorkerModel(votes, np.zeros(len(votes.pairs)), habits.pseudo_votes)
    odds, probability = _fit_pairs(workers)
    label = labels(votes, careful=0)
    heard = (label == 0) / (1 + habits.shared_error * (workers.asked - 1).clip(0))

    def links(ratios: Floats) -> Links:
        evidence = heard * workers.evidence(ratios) + BELIEVED * label
        sums = np.ones(len(pairs)), odds, evidence, workers.asked, *heard * _bars(workers, probability, habits)
        return _BarredLinks(pairs.left, pairs.right, *(column.astype(np.float32) for column in sums))

    def clustered(links: Links, weights: LinkWeights) -> Partition:
        weights = weights._replace(luck=luck(workers, probability), onset=habits.onset)
        return partition_of(votes.n_items, links, weights, constraints, lean)

    first = clustered(links(workers.ratios(probability)), VOTES_ALONE_WEIGHTS)
    probability = first.probability(pairs)
    ratios = workers.ratios(probability)
    first = replace(first, links=links(ratios))
    return Fit(clustered(first.links, fit_votes_alone_weights(first)), workers, ratios, first.labels)


def _fit_pairs(workers: WorkerModel) -> tuple[Floats, Floats]:
    """EM on each pair by itself: its base rate as log odds, and its probability.

    Each connected part of the pairs has a base rate of its own, as matches are commoner in some.
    """
    votes = workers.votes
    if (votes.share != 1).any():
        # Groupings count more fully here than between clusters: EM on discounted votes drifts to "nobody knows".
        workers = replace(workers, votes=replace(votes, share=np.ones_like(votes.share)))
    home = components(votes.n_items, votes.pairs.left, votes.pairs.right)[votes.pairs.left]
    probability, offset = votes.count_same / votes.count, np.zeros(home.max(initial=0) + 1)
    # A tie starts at the base rate. Started at a half, it would teach that the workers miss the rarer verdict.
    tied = probability == 0.5
    probability[tied] = (np.count_nonzero(probability > 0.5) + 1) / (np.count_nonzero(~tied) + 2)
    for step in range(POOLED_STEPS + WORKER_STEPS):
        evidence = workers.evidence(workers.ratios(probability, pooled=step < POOLED_STEPS))
        level = logit((probability.sum() + 1) / (len(probability) + 2))
        offset = stepped_offsets(offset, home, expit((level + offset[home]).clip(*BASE_RATES)), probability, 1.0)
        odds = (level + offset[home]).clip(*BASE_RATES)
        probability = expit(odds + evidence)
    return odds, probability


def _bars(workers: WorkerModel, probability: Floats, habits: Habits) -> Floats:
    """For each pair, what its voters would give on average if it lay just on the border: alone, and between groups."""
    hits, alarms = workers.crowd_rates(probability)
    (hit, alarm), ratios = workers.rates(probability), workers.ratios(probability)
    bars = []
    for if_plain in (habits.bar_if_plain, habits.bar_if_plain + habits.fusing):
        share = np.interp(hits, (0, *HARD_AND_PLAIN), (0, habits.bar_if_hard, if_plain))
        said = alarm + np.clip((share - alarms) / max(hits - alarms, 1e-3), 0.25, 0.85) * (hit - alarm)
        mean = (ratios * np.stack([1 - said, said], axis=-1)).sum(axis=-1, keepdims=True)
        bars.append(workers.evidence(mean.repeat(2, axis=-1)))
    return np.array(bars)
