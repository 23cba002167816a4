"""Training the page scorer: keep the labelled pages, and move the weights as far as their entities warrant."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.labelled import compared_entities, is_known, labelled_blocks, labelled_codes
from learning.maths.pages import features
from learning.maths.pages.graph import PageGraph
from learning.maths.pages.links import link_tables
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
WEIGHT_SPREAD = 0.03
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
        label: LabelledPages(name, counts[part], links)
        for label, name, part, links in zip(labels, names, rows, link_tables(blocks, votes, resolution), strict=True)
    }
    scorer = PageScorer(features.DEFAULT_WEIGHTS, Frequencies.of(counts), labelled)
    progress(0.8, "Learning from the labelled pages")
    compared = compared_entities(votes, entities)
    return replace(scorer, weights=_fit_weights(scorer, [entities[codes] for codes in blocks], compared, random))


def _fit_weights(scorer: PageScorer, entities: list[Ints], compared: Pairs, random: np.random.Generator) -> Floats:
    rows, targets, worth = [], [], []
    for block, entity in zip(scorer.labelled.values(), entities, strict=True):
        graph = PageGraph(page_vectors(block.counts, scorer.frequencies))
        pairs = graph.candidates
        pairs = pairs[is_known(entity[pairs.left], entity[pairs.right], compared)]
        pairs = pairs[~graph.blank[pairs.left] & ~graph.blank[pairs.right]]
        for hidden in _folds(graph.size, random):
            pages = int(hidden.sum())
            inside = np.flatnonzero(hidden[pairs.left] & hidden[pairs.right])
            if len(kept := pairs[np.sort(random.permutation(inside)[: PAIRS_PER_PAGE * pages])]):
                anchors = features.Anchors(np.arange(graph.size), block.links)[np.flatnonzero(~hidden)]
                rows.append(features.pair_features(graph, kept, anchors))
                targets.append(block.links[kept.left, kept.right].clip(max=1).astype(float))
                # A page that is misplaced is wrong in all of its pairs, so they count as one example.
                worth.append(np.full(len(kept), min(1, pages / len(kept))))
    if not rows:
        return scorer.weights
    terms = features.terms_of(np.concatenate(rows))
    spread = WEIGHT_SPREAD / terms.std(axis=0).clip(min=0.2)
    return fit_logistic(
        terms, np.concatenate(targets), np.concatenate(worth), start=scorer.weights, spread=spread, noisy=True
    )


def _folds(size: int, random: np.random.Generator) -> list[Bools]:
    """Sets of pages that pass as unlabelled, as a pair's own pages will in use: each fold in turn, and all."""
    fold = random.permutation(size) % FOLDS
    return [*(fold == number for number in range(FOLDS)), np.ones(size, bool)]
