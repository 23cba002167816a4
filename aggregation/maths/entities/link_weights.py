"""Learn from the votes what a link is worth: what unscored pairs stand for, and whether entities tend to grow."""

import numpy as np

from aggregation.maths.choices import fit_choices
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, VOTES_ALONE_WEIGHTS, LinkWeights
from aggregation.maths.entities.partition import Partition
from labeling.maths.arrays import Ints

FITTED_LINKS = 60_000
FIXED = 1e-4
# How far the votes may be expected to move each weight. With content, a link between two lone items is
# already calibrated, so only what sets larger clusters apart is learnt.
SPREAD = LinkWeights(FIXED, FIXED, 1.5, 0.3, 2.0, FIXED, 1.0, 0.3)
VOTES_ALONE_SPREAD = LinkWeights(0.5, 0.15, 1.5, 0.3, FIXED, 0.7, FIXED, FIXED)
# Neither size nor a lack of scores may attract without limit, or one cluster swallows the rest.
LOWEST = LinkWeights(-3, 0.3, -12, 0, -10, -4, -7, -0.5)
HIGHEST = LinkWeights(4, 2, 0, 1, 0, 0, 3, 1.5)
WP = 0.25
GA, GB = 2, 1


def fit_link_weights(partition: Partition, *, worth: float, with_content: bool) -> LinkWeights:
    """Maximum pseudo-likelihood: each item in turn chooses a cluster, or none, while the others stay put."""
    labels, links, constraints = partition.labels, partition.links, partition.constraints
    voted = links.asked > 0
    wanted = np.zeros(len(labels), bool)
    wanted[links.one[voted]] = wanted[links.other[voted]] = True
    asked = np.flatnonzero(wanted)
    step = int(wanted[links.one].sum() + wanted[links.other].sum()) // FITTED_LINKS + 1
    wanted[asked[np.arange(len(asked)) % step > 0]] = False
    options = links.to_clusters(labels, wanted & ~constraints.pinned(len(labels)))
    options = options[~constraints.forbid_move(labels, options.one, options.other)]
    features = np.column_stack(options.features(1, partition.sizes[options.other] - partition.is_own(options)))
    chooser = np.unique(options.one, return_inverse=True)[1]
    start, spread, highest = VOTES_ALONE_WEIGHTS, VOTES_ALONE_SPREAD, HIGHEST
    if with_content:
        start, spread, highest = DEFAULT_WEIGHTS, SPREAD, HIGHEST._replace(grown=_most_growth(partition.sizes))
    limits = np.column_stack([LOWEST, highest])
    weights = fit_choices(features, options.votes, chooser, np.array(start), np.array(spread) * worth**WP, limits)
    return LinkWeights(*weights.tolist())


def _most_growth(sizes: Ints) -> float:
    """Where entities stop at two items, as between two catalogues, votes on look-alikes must not outweigh that.

    `excess` compares how readily a third item joins two with how readily a second joins one, as in a
    Gibbs partition with the present counts of entities by size.
    """
    _, ones, twos, more = np.bincount(sizes.clip(max=3), minlength=4) + 3.0
    excess = np.log(3 * ones * more / (2 * twos**2))
    return float(np.clip(GA * excess + GB, LOWEST.grown + 1, HIGHEST.grown))
