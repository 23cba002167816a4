"""Audits of a made-up clustering, by a simulated checker who is always right."""

import numpy as np
import pytest

from aggregation.maths.audit.interest import Interest
from aggregation.maths.audit.intervals import measure
from aggregation.maths.audit.sampling import draw_sample
from aggregation.maths.metrics import pairwise
from labeling.maths.arrays import Pairs

N = 3000


def world(duplicates):
    """The truth, and a clustering that is sure of itself although a tenth of its decisions are wrong."""
    random, codes = np.random.default_rng(0), np.arange(N)
    same = random.random(N) < duplicates
    merged = np.where(same, random.random(N) < 0.9, random.random(N) < duplicates / 10)
    truth, labels = (np.cumsum(~joined) - (not joined[0]) for joined in (same, merged))
    pairs = Pairs.of(np.tile(codes[:-4], 4), np.concatenate([codes[step : N - 4 + step] for step in range(1, 5)]))
    chance = 0.01 * random.random(len(pairs)) ** np.where(truth[pairs.left] == truth[pairs.right], 0.3, 60)
    return truth, Interest(labels, np.full(N, 0.99), pairs, chance)


def audit(truth, interest, seed, blocks=None, hits=40):
    blocks = np.zeros(N, int) if blocks is None else blocks
    sample = draw_sample(interest, blocks, hits=hits, hit_size=10, seed=seed)
    return sample, truth[sample.item] == truth[sample.other]


@pytest.mark.parametrize("duplicates", [0.015, 0.4])
def test_the_weights_are_unbiased_and_the_intervals_hold_the_truth(duplicates):
    truth, interest = world(duplicates)
    true = pairwise(truth, interest.labels)
    together, held, widths = [], [], []
    for seed in range(100):
        sample, same = audit(truth, interest, seed)
        found = measure(sample, same, np.ones(len(same), bool))
        together.append((sample.together / sample.chance).sum() / 2)
        held += [
            getattr(found, name).low <= getattr(true, name) <= getattr(found, name).high
            for name in ("precision", "recall", "f1")
        ]
        widths.append(found.f1.high - found.f1.low)

    assert np.mean(together) == pytest.approx(interest.pairs_together, rel=0.06)
    assert np.mean(held) >= 0.85
    assert np.median(widths) / 2 < 0.09


def test_hits_keep_to_their_number_their_size_and_one_block():
    truth, interest = world(0.4)
    blocks = interest.labels // 100
    within = blocks[interest.neighbours.left] == blocks[interest.neighbours.right]
    interest = Interest(interest.labels, interest.confidence, interest.neighbours[within], interest.chance[within])

    hits = audit(truth, interest, 0, blocks, hits=25)[0].hits

    assert len(hits) == 25
    assert {len(set(blocks[hit])) for hit in hits} == {1}
    assert max(map(len, hits)) == 10


def test_a_sample_with_no_error_does_not_claim_perfection():
    interest = world(0.4)[1]
    sample, same = audit(interest.labels, interest, 0)

    f1 = measure(sample, same, np.ones(len(same), bool)).f1

    assert 0.9 < f1.low < f1.middle == f1.high == 1
