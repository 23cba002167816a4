"""The default consensus: a worker model, the content as answers correct it, and entities, fitted to each other."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, PRIOR_LIMITS, Links, LinkWeights
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.agreement import agreement
from aggregation.maths.pairs.alone import fit_alone
from aggregation.maths.pairs.care import BELIEVED, care, is_lone, label_evidence, labels, testing
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.fit import POOLED_STEPS, WORKER_STEPS, Fit, Learnt, luck, maturity
from aggregation.maths.pairs.known_matches import missing_near_misses
from aggregation.maths.pairs.lesson import Content, Lesson
from aggregation.maths.pairs.prior import Prior
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats, Ints

ANCHORS, ANCHORS_WORTH = 1000, 800.0
"""Candidates that keep their odds while a crowd teaches, since its bias would otherwise pass for the truth."""
ANSWER_WORTH = 4.0
"""How many independent observations a crowd's answer amounts to, however many pairs it holds."""


def auto(votes: Votes) -> Consensus:
    return fit_votes(votes).consensus


def fit_votes(
    votes: Votes, content: Content | None = None, constraints: Constraints | None = None, lean: float = 0.0
) -> Fit:
    """Fit everything to the votes. `lean` is added to the log odds of every merge."""
    constraints = constraints or Constraints()
    if not content or not len(content.pairs):
        return fit_alone(votes, constraints, lean)
    if is_lone(votes):
        votes = replace(votes, trusted=np.ones_like(votes.trusted))
    reading = _Reading(votes, content)
    workers, probability = reading.workers, reading.first_probability
    ratios, learnt = workers.ratios(probability), reading.learnt(probability)
    links = reading.links(ratios, learnt)
    first = reading.clustered(links, DEFAULT_WEIGHTS, probability, constraints)
    if reading.has_crowd:
        probability = first.probability(votes.pairs)
        ratios, learnt = workers.ratios(probability), reading.learnt(probability)
        links = reading.links(ratios, learnt)
    weights = fit_link_weights(
        replace(first, links=links), reading.general, worth=learnt.worth, firm=reading.firmness, late=content.latecomers
    )
    partition = reading.clustered(links, weights, probability, constraints, lean + learnt.lean)
    return Fit(partition, workers, ratios, first.labels, learnt)


class _Reading:
    """The votes beside the content. Trusted votes are labels, and the others are evidence from a crowd."""

    def __init__(self, votes: Votes, content: Content) -> None:
        self.votes, self.content, self.pairs = votes, content, content.pairs | votes.pairs
        self.voted = self.pairs.find(votes.pairs.left, votes.pairs.right)
        self.scored = self.pairs.find(content.pairs.left, content.pairs.right)
        self.general = DEFAULT_WEIGHTS if content.links is None else LinkWeights(*content.links.tolist())
        self.prior = Prior.of(votes, self.pairs, content)
        self.workers = WorkerModel(votes, self.prior.looks, strangers=self.prior.row < 0)
        self.has_crowd = not votes.trusted[votes.worker].all()
        self.label = labels(votes, care(votes, self.prior.looks))
        self.firm = np.abs(self.label)
        self.firmness = float(self.firm.mean()) if len(votes) else 0.0
        answers = ANSWER_WORTH * votes.n_answers * maturity(self.workers)
        # Most pairs of a HIT are plainly different. Spread over those too, an answer would teach next to nothing.
        self.crowd_worth = min(1.0, answers / max(int(testing(votes, self.prior.looks).sum()), 1)) + 1e-6

    @cached_property
    def first_probability(self) -> Floats:
        """Of each voted pair, by EM on the pairs one by one. It calibrates the prior on the way."""
        votes, workers = self.votes, self.workers
        probability = votes.count_same / votes.count
        if not self.has_crowd:
            return probability
        # Groupings count more fully here than between clusters: EM on discounted votes drifts to "nobody knows".
        workers = replace(workers, votes=replace(votes, share=votes.share**0.5))
        probability = expit(self.prior.looks.clip(-7, 3) + 3 * (2 * probability - 1))
        for step in range(POOLED_STEPS + WORKER_STEPS):
            evidence = workers.evidence(workers.ratios(probability, pooled=step < POOLED_STEPS))
            self.prior = self.prior.refitted(evidence, self.crowd_worth)
            probability = expit(self.prior.odds + evidence + BELIEVED * self.label)
        return probability

    def learnt(self, probability: Floats) -> Learnt:
        content, votes, sample = self.content, self.votes, self.prior.sample
        odds, rows = content.prior + self.prior.local(content.pairs), self.prior.row[sample]
        targets = (probability + self.firm * ((self.label > 0) - probability))[sample]
        worth = np.maximum(self.crowd_worth * (1 - self.firm), self.firm * self.workers.asked.clip(max=1))[sample]
        # Pairs that came one by one may have been picked for being matches. Those in a HIT never are.
        loose = votes.n_answers == len(votes)
        others, standing_for = missing_near_misses(odds, rows[: loose * len(rows)], targets[: loose * len(rows)])
        lesson, usual = self._before_answers, float(np.maximum(self.crowd_worth, self.firm).mean()) if len(votes) else 1
        if len(rows):
            anchors = np.arange(0, len(odds), len(odds) // ANCHORS + 1)[: self.has_crowd * ANCHORS]
            anchored = np.full(len(anchors), ANCHORS_WORTH / ANCHORS * (1 - self.firmness) ** 4)
            at = np.concatenate([rows, others, anchors])
            wanted = np.concatenate([targets, expit(odds[others] - 2), expit(odds[anchors])])
            worths = np.concatenate([worth, standing_for, anchored])
            lesson = lesson.taught(content.features[at], odds[at], wanted, worths)
            odds = odds + lesson.correction(content.features)
        held_out = np.where(self.prior.row >= 0, odds[self.prior.row], self.prior.looks)
        held_out[sample] = lesson.held_out(content.features[rows], odds[rows], targets, worth)
        # Labels take the tilt out of the odds as they settle their level. A crowd's anchors leave it in.
        lean = self.general.tilt * float(1 - lesson.covariance[0, 0]) * self.firmness
        return Learnt(lesson, content.pairs, content.features, content.copies, odds, held_out, usual, round(lean, 3))

    def links(self, ratios: Floats, learnt: Learnt) -> Links:
        # Early on, a crowd that misses matches cannot be told from content that invents them: "different" counts less.
        trust = 0.4 + 0.6 * maturity(self.workers)
        evidence = self.workers.damped(self.workers.evidence(ratios * [trust, 1]))
        evidence = (1 - self.firm) * evidence + label_evidence(self.votes, self.label)
        scored = (self._column(self.scored, values) for values in (1, learnt.odds.clip(*PRIOR_LIMITS)))
        voted = (self._column(self.voted, values) for values in (evidence, self.workers.asked))
        return Links(self.pairs.left, self.pairs.right, *scored, *voted)

    def clustered(
        self, links: Links, weights: LinkWeights, probability: Floats, constraints: Constraints, lean: float = 0.0
    ) -> Partition:
        if self.has_crowd:
            agreed = self._agreement * (1 - self.firm)
            against = (-np.sign(agreed) * links[self.voted].content(1, 1, weights)).clip(0)
            links = replace(links, votes=links.votes + self._column(self.voted, agreed * against))
            weights = weights._replace(luck=luck(self.workers, probability))
        return partition_of(self.votes.n_items, links, weights, constraints, lean)

    @cached_property
    def _before_answers(self) -> Lesson:
        return Lesson.before_answers(self.content)

    @cached_property
    def _agreement(self) -> Floats:
        return agreement(self.workers, self.first_probability)

    def _column(self, at: Ints, values: Floats | float) -> Floats:
        filled = np.zeros(len(self.pairs), np.float32)
        filled[at] = values
        return filled
