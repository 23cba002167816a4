"""Training the page scorer: keep the labelled pages, and move the weights as far as their entities warrant."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.labelled import compared_entities, is_known, labelled_blocks, labelled_codes
from learning.maths.logistic import fit_logistic
from learning.maths.pages import features
from learning.maths.pages.graph import PageGraph
from learning.maths.pages.namesakes import shared_name
from learning.maths.pages.scorer import LABELLED_PER_BLOCK, LabelledPages, PageScorer
from learning.maths.pages.terms import Pages, page_vectors, term_counts
from learning.maths.resolution import Resolution
from learning.maths.shards import Shards, in_process
from learning.maths.tfidf import Frequencies

LABELLED_IN_ALL = 10_000
UNLABELLED_READ = 2000
"""Pages read only to learn which terms are rare."""
FOLDS = 4
PAIRS_PER_PAGE = 20
"""More pairs than this for each page add time and nothing else."""
WEIGHT_SPREAD = 0.1
"""How far a weight is expected to lie from its default, in log-odds for one deviation of its term."""


def train_pages(
    items: Items,
    votes: Votes,
    resolution: Resolution,
    *,
    seed: int = 0,
    shards: Shards = in_process,
    progress: Progress = no_progress,
) -> PageScorer:
    random, entities, seen = np.random.default_rng(seed), resolution.entities.labels, labelled_codes(votes)
    blocks = labelled_blocks(items, seen, entities, per_block=LABELLED_PER_BLOCK, in_all=LABELLED_IN_ALL, seed=seed)
    unseen = random.permutation(np.setdiff1d(np.arange(len(items)), seen))[:UNLABELLED_READ]
    pages = Pages.of(items.take(np.concatenate([*blocks, unseen])).content)
    bounds = np.cumsum([0, *map(len, blocks)]).tolist()
    rows = [slice(start, stop) for start, stop in pairwise(bounds)]
    labels = [items.blocks[int(codes[0])] for codes in blocks]
    names = [shared_name(label, pages.texts[part]) for label, part in zip(labels, rows, strict=True)]
    page_names = pl.Series([*names, ""]).gather(np.repeat(np.arange(len(bounds)), [*map(len, blocks), len(unseen)]))
    counts = term_counts(pages, page_names, shards, progress)
    labelled = {
        label: LabelledPages(name, counts[part], entities[codes])
        for label, name, part, codes in zip(labels, names, rows, blocks, strict=True)
    }
    scorer = PageScorer(features.DEFAULT_WEIGHTS, Frequencies.of(counts), labelled)
    progress(0.8, "Learning from the labelled pages")
    return replace(scorer, weights=_fit_weights(scorer, compared_entities(votes, entities), random))


def _fit_weights(scorer: PageScorer, compared: Pairs, random: np.random.Generator) -> Floats:
    rows, targets, worth = [], [], []
    for block in scorer.labelled.values():
        graph = PageGraph(page_vectors(block.counts, scorer.frequencies))
        for pairs, visible, pages in _folds(graph, block.entities, random):
            one, other = block.entities[pairs.left], block.entities[pairs.right]
            usable = is_known(one, other, compared) & ~graph.blank[pairs.left] & ~graph.blank[pairs.right]
            if len(kept := random.permutation(np.flatnonzero(usable))[: PAIRS_PER_PAGE * pages]):
                rows.append(features.pair_features(graph, pairs[kept], visible))
                targets.append(one[kept] == other[kept])
                # A page that is misplaced is wrong in all of its pairs, so they count as one example.
                worth.append(np.full(len(kept), min(1, pages / len(kept))))
    if not rows:
        return scorer.weights
    terms = features.terms_of(np.concatenate(rows))
    spread = WEIGHT_SPREAD / terms.std(axis=0).clip(min=0.2)
    return fit_logistic(terms, np.concatenate(targets), np.concatenate(worth), start=scorer.weights, spread=spread)


def _folds(graph: PageGraph, entities: Ints, random: np.random.Generator) -> Iterator[tuple[Pairs, Ints, int]]:
    """Pairs to learn from, the entities that their features may use, and the number of pages in the pairs.

    A pair's own pages always pass as unlabelled, as they will when the model is used.
    """
    pairs, fold = graph.candidates, random.permutation(graph.size) % FOLDS
    yield pairs, np.full(graph.size, features.UNLABELLED), graph.size
    for number in range(FOLDS):
        hidden = fold == number
        yield (
            pairs[hidden[pairs.left] & hidden[pairs.right]],
            np.where(hidden, features.UNLABELLED, entities),
            int(hidden.sum()),
        )
