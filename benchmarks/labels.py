"""True labels on some of a table's pairs, picked in the ways that people pick them."""

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from benchmarks.record_sets import RecordSet
from labeling.maths.arrays import Pairs
from learning.engine.workflow import Workflow
from learning.maths.records.features import log_odds
from learning.maths.scorer import Evidence

LABELS = 200
ROUNDS = 10


def labelled(records: RecordSet, pairs: Pairs) -> pl.DataFrame:
    left, right = records.items.ids.gather(pairs.left), records.items.ids.gather(pairs.right)
    return pl.DataFrame({"left": left, "right": right, "same": records.same(pairs)}).with_columns(worker=pl.lit("w"))


def doubtful(records: RecordSet, evidence: Evidence, random: np.random.Generator) -> pl.DataFrame:
    """Round by round, pairs that the model so far is unsure of."""
    odds, asked = evidence.prior, np.zeros(len(evidence.pairs), bool)
    for _ in range(ROUNDS):
        sureness = np.where(asked, np.inf, np.abs(odds) + random.gumbel(scale=0.5, size=len(odds)))
        asked[np.argsort(sureness)[: LABELS // ROUNDS]] = True
        labels = labelled(records, evidence.pairs[asked])
        model = Workflow(records.items, Votes.from_frame(labels, records.items.ids)).train()
        odds = log_odds(evidence.features, model.scorer.weights)
    return labels


def random_candidates(records: RecordSet, evidence: Evidence, random: np.random.Generator) -> pl.DataFrame:
    return labelled(records, evidence.pairs[random.permutation(len(evidence.pairs))[:LABELS]])


def known_matches(records: RecordSet, evidence: Evidence, random: np.random.Generator) -> pl.DataFrame:
    """Half are true matches, and half are any two records."""
    matches = random.permutation(np.flatnonzero(records.same(evidence.pairs)))[: LABELS // 2]
    others = Pairs.of(*random.integers(len(records.items), size=(2, LABELS // 2)))
    return labelled(records, evidence.pairs[matches] | others)


def noisy_votes(records: RecordSet, evidence: Evidence, random: np.random.Generator) -> pl.DataFrame:
    """Three simulated votes on each of some likely pairs. Of 15 workers, 3 guess and the others err on 15%."""
    likely = np.argsort(-evidence.prior)[: 2 * (evidence.prior > 0).sum() + LABELS]
    labels = pl.concat([labelled(records, evidence.pairs[random.permutation(likely)[:LABELS]])] * 3)
    worker = np.repeat([0, 5, 10], LABELS) + random.integers(5, size=3 * LABELS)
    wrong = random.random(3 * LABELS) < np.where(worker % 5, 0.15, 0.5)
    return labels.with_columns(same=pl.col("same") ^ pl.Series(wrong), worker=pl.Series(worker).cast(pl.String))


PICKED = {
    "doubtful pairs": doubtful,
    "random candidates": random_candidates,
    "known matches and random pairs": known_matches,
    "noisy votes": noisy_votes,
}
