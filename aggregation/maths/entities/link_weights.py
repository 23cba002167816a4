"""Learn from the votes what a link is worth: what unscored pairs stand for, and whether entities tend to grow."""

import numpy as np
from scipy.special import expit

from aggregation.maths.choices import fit_choices
from aggregation.maths.entities.links import USUAL_GROWTH, VOTES_ALONE_WEIGHTS, LinkWeights
from aggregation.maths.entities.partition import Partition
from labeling.maths.arrays import Bools, Floats
from labeling.maths.groups import components

FITTED_LINKS = 60_000
FULL_DOUBT = 0.1
"""Matches that are wrong this often by their own odds are as doubtful as matches get."""
LONE_FOR_EACH = 4
"""Lone items beyond so many for each entity are ones that nothing could match, as in a long list beside a short one."""
FIXED = 1e-4
# How far the votes may be expected to move each weight. With content, a link between two lone items is
# already calibrated, unless rivals compete for them. So mostly what sets larger clusters apart is learnt.
SPREAD = LinkWeights(0.7, FIXED, 1.5, 0.3, 2.0, FIXED, 1.0, 0.3, 0.3, FIXED, FIXED, FIXED)
VOTES_ALONE_SPREAD = LinkWeights(0.5, 0.15, 1.5, 0.3, FIXED, 0.7, *[FIXED] * 6)
# Neither size nor a lack of scores may attract without limit, or one cluster swallows the rest.
LOWEST = LinkWeights(-3, 0.3, -12, 0, -10, -4, -7, -0.5, -2, -6, -1, -12)
HIGHEST = LinkWeights(4, 2, 0, 1, 0, 0, 3, 1.5, 0, 2, 2, 0)


def fit_link_weights(
    partition: Partition, general: LinkWeights, *, worth: float, firm: float, late: Bools | None = None
) -> LinkWeights:
    """Weights for links with content. `worth` is what a voted pair is worth as an observation.

    They start from the `general` ones, whose level holds as far as items compete for partners. Only votes that are
    `firm` (from 0 to 1) move that level, since a crowd that lumps look-alikes would raise it without end.
    Items that came `late` count only by their votes, or adding a few would regroup old ones all over the table.
    """
    old = partition.among(~late) if late is not None and late.any() else partition
    _, ones, twos, more = _counts(old)
    # Where entities stop at two items, as between two catalogues, votes on look-alikes must not outweigh that.
    growth, paired = _growth(old), pairing(old)
    # Where nearly every item has one partner, those left over are likely to be each other's.
    level = max(np.clip(np.log(twos / (ones + more)), 0, 1.5).item(), general.level * paired)
    # Where every pair is scored, as among pages, their mean says more than one of them only as far as they scatter.
    earned = max(worth * partition.links.asked.any(), _scatter(old))
    usual = USUAL_GROWTH * (1 - _share_scored(old) * (1 - earned))
    start = general._replace(level=level, grown=min(usual, growth))
    # The items that were asked about are the doubtful ones. While they are few, they say little about all the others.
    spread = np.array(SPREAD) * max(_voted(old).mean(), FIXED) ** 0.25
    spread[0] = max(FIXED, SPREAD.level * firm**2 * paired)
    return _fit(partition, start, spread * worth**0.25, HIGHEST._replace(grown=growth))


def pairing(partition: Partition) -> float:
    """From 0 to 1: how far items compete for one partner each. Two that no better one has taken then say more.

    Where the matches that were found are all plain, a leftover that is not plain is no match.
    """
    labels, links = partition.labels, partition.links
    doubt = expit(-links.prior[(labels[links.one] == labels[links.other]) & (links.scored > 0)].astype(float))
    stops_at_two = np.clip(2 * _growth(partition) / (LOWEST.grown + 1), 0, 1)
    return round(float(stops_at_two * min(doubt.sum() / (len(doubt) + 1) / FULL_DOUBT, 1)), 3)


def _growth(partition: Partition) -> float:
    """How readily a third item joins two, against a second joining one, in a Gibbs partition with these counts."""
    _, ones, twos, more = _counts(partition)
    ones = min(ones, LONE_FOR_EACH * (twos + more))
    return np.clip(2 * np.log(3 * ones * more / (2 * twos**2)) + USUAL_GROWTH, LOWEST.grown + 1, HIGHEST.grown).item()


def _counts(partition: Partition) -> Floats:
    return np.bincount(partition.sizes.clip(max=3), minlength=4) + 3.0


def _scatter(partition: Partition) -> float:
    """Up to 1: how far the log of the mean odds between entities lies above the mean of their log odds."""
    links = partition.links[:: len(partition.links) // FITTED_LINKS + 1]
    apart = links.prior[(links.scored > 0) & (partition.labels[links.one] != partition.labels[links.other])]
    return min(1.0, round(float(apart.var()) / 2, 3)) if len(apart) else 0.0


def _share_scored(partition: Partition) -> float:
    """Of all the pairs within the connected parts of the links."""
    links = partition.links
    sizes = np.bincount(components(len(partition.labels), links.one, links.other))
    return float(links.scored.sum() / max((sizes * (sizes - 1) / 2).sum(), 1))


def _voted(partition: Partition) -> Bools:
    links, voted = partition.links[partition.links.asked > 0], np.zeros(len(partition.labels), bool)
    voted[links.one] = voted[links.other] = True
    return voted


def fit_votes_alone_weights(partition: Partition) -> LinkWeights:
    return _fit(partition, VOTES_ALONE_WEIGHTS, np.array(VOTES_ALONE_SPREAD), HIGHEST)


def _fit(partition: Partition, start: LinkWeights, spread: Floats, highest: LinkWeights) -> LinkWeights:
    """Maximum pseudo-likelihood: each item in turn chooses a cluster, or none, while the others stay put."""
    labels, links, constraints = partition.labels, partition.links, partition.constraints
    wanted = _voted(partition)
    asked = np.flatnonzero(wanted)
    step = int(wanted[links.one].sum() + wanted[links.other].sum()) // FITTED_LINKS + 1
    wanted[asked[np.arange(len(asked)) % step > 0]] = False
    options = links.to_clusters(labels, wanted & ~constraints.pinned(len(labels)))
    options = options[~constraints.forbid_move(labels, options.one, options.other)]
    features = np.column_stack(options.features(1, partition.sizes[options.other] - partition.is_own(options)))
    chooser = np.unique(options.one, return_inverse=True)[1]
    fitted, limits = slice(features.shape[1]), np.column_stack([LOWEST, highest])
    weights = fit_choices(features, options.votes, chooser, np.array(start)[fitted], spread[fitted], limits[fitted])
    return LinkWeights(*weights.tolist())
