"""Training LPP and multi-Laplacian: a projection for each block, and a pooled one for all other blocks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.labelled import labelled_blocks, labelled_codes, pairs_among, whole_entities
from learning.maths.pages.detection import is_pages
from learning.maths.projections.links import WEIGHTINGS, consensus_links
from learning.maths.projections.scorer import Projection, ProjectionScorer, directions
from learning.maths.projections.solver import DIMENSIONS, MOST_LABELLED, adjacency, solve_projection
from learning.maths.projections.words import word_counts
from learning.maths.resolution import Resolution
from learning.maths.shards import Shards, in_process
from learning.maths.tfidf import Frequencies, compact, pair_products, tfidf

LABELLED_IN_ALL = 5000
"""Over all blocks with a projection of their own. Those with the fewest labelled items go without."""
LEAST_LABELLED = 8
FOLDS = 3
# Intercept, slope of the projected cosine, and slope of the plain one, until held-out pairs say otherwise.
USUAL_ALONE = np.array([-3.0, 5.0, 0.0])
USUAL_WITH_WORDS = np.array([-4.0, 1.0, 8.0])


def train_projections(
    links_of: Callable[[Votes], Floats],
    by_degree: bool,
    items: Items,
    votes: Votes,
    resolution: Resolution,
    *,
    seed: int = 0,
    shards: Shards = in_process,
    progress: Progress = no_progress,
) -> ProjectionScorer:
    """The projections learn from the votes alone. The entities only pick a sample and set the threshold."""
    entities, seen, random = resolution.entities.labels, labelled_codes(votes), np.random.default_rng(seed)
    blocks = labelled_blocks(items, seen, entities, per_block=MOST_LABELLED, in_all=LABELLED_IN_ALL, seed=seed)
    blocks = [codes for codes in blocks if len(codes) >= LEAST_LABELLED]
    pooled = whole_entities(seen, entities, MOST_LABELLED, seed)
    used = np.unique(np.concatenate([pooled, *blocks]))
    counts, strength = word_counts(items.content[used]), links_of(votes)
    frequencies = Frequencies.of(counts)
    vectors = tfidf(counts, frequencies)
    projections: list[Projection] = []
    examples = []
    voted = pairs_among([pooled], votes) + pairs_among(blocks, votes)
    for codes, (rows, pairs) in zip([pooled, *blocks], voted, strict=True):
        progress(len(projections) / len(voted), "Learning the projections")
        at = np.searchsorted(used, codes)
        own = compact(vectors[at])[0]
        gram, links = (own @ own.T).toarray(), adjacency(len(codes), pairs, strength[rows])
        solve = partial(solve_projection, by_degree=by_degree)
        projections.append(Projection(counts[at], solve(gram, links).astype(np.float32)))
        # The pooled projection will meet new blocks, so whole blocks are hidden from it where there are several.
        units = np.unique(items.block_codes[codes], return_inverse=True)[1]
        units = units if units.max(initial=0) >= FOLDS - 1 else np.arange(len(codes))
        fold = random.permutation(len(codes))[units] % FOLDS
        cosines = _held_out_cosines(solve, gram, links, pairs, fold)
        same = entities[codes[pairs.left]] == entities[codes[pairs.right]]
        examples.append(np.column_stack([same, np.ones(len(pairs)), cosines, gram[pairs.left, pairs.right]]))
    # Ten dimensions cannot tell apart a table's many entities, nor those of a block that they never saw.
    for_own = USUAL_ALONE if is_pages(items) else USUAL_WITH_WORDS
    calibration = np.array([_calibrate(examples[:1], USUAL_WITH_WORDS), _calibrate(examples[1:], for_own)])
    labels = [items.blocks[int(codes[0])] for codes in blocks]
    return ProjectionScorer(frequencies, projections[0], dict(zip(labels, projections[1:], strict=True)), calibration)


def _held_out_cosines(
    solve: Callable[[Floats, Floats], Floats], gram: Floats, links: Floats, pairs: Pairs, fold: Ints
) -> Floats:
    """Each pair's cosine under a projection that saw neither item, or NaN if its items are in two folds."""
    latent = np.zeros((len(gram), DIMENSIONS))
    for number in range(FOLDS):
        hidden, kept = fold == number, np.ix_(fold != number, fold != number)
        latent[hidden] = directions(gram[hidden][:, ~hidden] @ solve(gram[kept], links[kept]))
    return np.where(fold[pairs.left] == fold[pairs.right], pair_products(latent, pairs), np.nan)


def _calibrate(examples: list[Floats], usual: Floats) -> Floats:
    """From rows of: whether the same, 1, and the two cosines. A slope that is 0 in `usual` stays so."""
    rows = np.vstack([*examples, np.zeros((0, 4))])
    rows = rows[~np.isnan(rows).any(axis=1)]
    weights = fit_logistic(rows[:, 1:], rows[:, 0], np.ones(len(rows)), start=usual, spread=2.0 * (usual != 0))
    # Closer must always mean likelier, however little the held-out pairs show it.
    return np.append(weights[0], np.maximum(weights[1:], usual[1:] / 10))


PROJECTION_TRAINERS = {"lpp": partial(train_projections, consensus_links, True)} | {
    f"multilap-{name}": partial(train_projections, links_of, False) for name, links_of in WEIGHTINGS.items()
}
