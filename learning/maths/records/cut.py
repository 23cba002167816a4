"""Where to cut a table's scores before any answer: near the general scorer's place, where the entities are at rest.

Cut too high, and entities lie in pieces that a slightly lower cut joins. Cut too low, and it fuses more of them.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, PRIOR_LIMITS, Links, LinkWeights
from aggregation.maths.entities.search import search
from aggregation.maths.metrics import overlaps
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from learning.maths.records.features import general_score
from learning.maths.records.general import HOPELESS, Network, SecondLook, general_cut, general_links

SHIFTS = np.arange(-3, 4)
"""What may be added to every pair's log odds."""
SIGNS = ("distance", "unrest", "repeats")
_WATCHED, _MOST_PAIRS = 1500, 20_000
_USUAL_CHANGE, _USUAL_PAIRS, _AT_REST = 0.15, 10, 0.02
_FEW_MERGES = 30
"""So few merges tell only half as much."""


def shift_of(look: SecondLook, second: Network) -> float:
    """Of a large table only some rows are watched, with those around them."""
    graph = look.looks.graph
    rows = np.flatnonzero(graph.found.any(axis=0) & (look.guess > HOPELESS))
    linked = np.unique(graph.ends[:, rows[look.guess[rows] > SHIFTS[0]]])
    if not len(watched := linked[:: len(linked) // _WATCHED + 1]):
        return 0.0
    rows = rows[_around(watched, graph.pairs[rows], len(graph.sources))]
    odds = np.concatenate([general_score(second, look.inputs(part)) for part in look.looks.chunks(rows)])
    items, ends = np.unique(graph.ends[:, rows], return_inverse=True)
    found = partitions(Pairs(*ends.reshape(2, -1)), odds, len(items), LinkWeights(*general_links().tolist()))
    signs = signs_of(found, np.isin(items, watched), graph.sources[items], look.looks.habits[0])
    return round(float(chosen(signs, general_cut())), 2)


def partitions(pairs: Pairs, odds: Floats, n_items: int, general: LinkWeights) -> list[Ints]:
    """The entities at each of `SHIFTS`."""
    none = np.zeros(len(odds), np.float32)
    links = Links(pairs.left, pairs.right, none + 1, odds.clip(*PRIOR_LIMITS), none, none)
    weights = fit_link_weights(partition_of(n_items, links, DEFAULT_WEIGHTS, Constraints()), general, worth=1, firm=0)
    shifted = (replace(links, prior=(odds + shift).clip(*PRIOR_LIMITS)) for shift in SHIFTS.tolist())
    return [search(n_items, each, weights, Constraints()) for each in shifted]


def signs_of(found: list[Ints], watched: Bools, sources: Ints, lists: float) -> Floats:
    """`SHIFTS` by `SIGNS`. `lists` says how surely the sources are separate lists, which seldom name a thing twice.

    Unrest is the log of the share of the pairs that the two next shifts change, and repeats of the share within a list.
    """
    changes = []
    for one, other in pairwise(found):
        both, *each = (int((sizes[watched] - 1).sum()) for sizes in overlaps(one, other))
        changes.append((sum(each) - 2 * both + _USUAL_CHANGE * _USUAL_PAIRS) / (sum(each) + _USUAL_PAIRS))
    steps, usual = np.pad(changes, 1, "edge"), found[len(found) // 2]
    merges = len(usual) - usual.max() - 1
    repeats = [_repeats(labels, watched, sources) for labels in found]
    shown = np.log(np.array([steps[:-1] + steps[1:], repeats]) + _AT_REST) * merges / (merges + _FEW_MERGES)
    return np.column_stack([SHIFTS**2, shown[0], lists * shown[1]])


def chosen(signs: Floats, weights: Floats) -> Floats:
    """The mean of `SHIFTS`, each counting as much as its signs speak for it."""
    return softmax(signs @ weights, axis=-1) @ SHIFTS


def _repeats(labels: Ints, watched: Bools, sources: Ints) -> float:
    within, joined, _ = (int((sizes[watched] - 1).sum()) for sizes in overlaps(sources, labels))
    return (within + _USUAL_CHANGE * _USUAL_PAIRS) / (joined + _USUAL_PAIRS)


def _around(watched: Ints, pairs: Pairs, n_items: int) -> Bools:
    """The pairs among these items and their neighbours, and the neighbours' too while those are few."""
    is_near, inside = np.zeros(n_items, bool), np.zeros(len(pairs), bool)
    is_near[watched] = True
    for _ in range(2):
        if np.count_nonzero(inside) < _MOST_PAIRS:
            touching = is_near[pairs.left] | is_near[pairs.right]
            is_near[pairs.left[touching]] = is_near[pairs.right[touching]] = True
            inside = is_near[pairs.left] & is_near[pairs.right]
    return inside
