"""Learn from the votes what a link is worth: above all, what a pair that has no score stands for."""

import numpy as np

from aggregation.maths.entities.partition import Partition
from aggregation.maths.logit_model import fit_choices

FITTED_LINKS = 60_000
SPREAD = (0.5, 0.15, 1.5, 0.3, 0.7, 2.0)
"""How far the votes may be expected to move each weight."""
LIMITS = ((-3, 4), (0.3, 2), (-12, 0), (0, 1), (-4, 0), (-10, 0))
"""Neither size nor a lack of scores may ever attract: one cluster would grow without end."""


def fit_link_weights(partition: Partition, start: tuple[float, ...]) -> tuple[float, ...]:
    """Maximum pseudo-likelihood: each item in turn chooses a cluster, or none, while the others stay put."""
    labels, links = partition.labels, partition.links
    voted = links.asked > 0
    wanted = np.zeros(len(labels), bool)
    wanted[links.one[voted]] = wanted[links.other[voted]] = True
    asked = np.flatnonzero(wanted)
    step = int(wanted[links.one].sum() + wanted[links.other].sum()) // FITTED_LINKS + 1
    wanted[asked[np.arange(len(asked)) % step > 0]] = False
    options = links.to_clusters(labels, wanted & ~partition.constraints.pinned(len(labels)))
    options = options[~partition.constraints.forbid_move(labels, options.one, options.other)]
    features = options.features(1, partition.sizes[options.other] - partition.is_own(options))
    chooser = np.unique(options.one, return_inverse=True)[1]
    weights = fit_choices(np.column_stack(features), options.votes, chooser, np.array(start), np.array(SPREAD), LIMITS)
    return tuple(weights.tolist())
