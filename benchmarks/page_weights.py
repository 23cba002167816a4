"""Fit the page scorer's default weights on the tuning names of WePS, and write `pages/weights.json`.

The examples cover what the scorer meets: small and large blocks, few labelled pages or none, labels
from simulated workers, and a project of one name or of many. The targets are the true entities.
"""

import json
from collections.abc import Iterator

import numpy as np

from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from benchmarks.weps_data import items_and_truth, pages_of, paper_split, tuning_names
from labeling.maths.arrays import Bools, Floats
from learning.maths.pages import features
from learning.maths.pages.graph import PageGraph
from learning.maths.pages.links import link_tables
from learning.maths.pages.scorer import page_evidence
from learning.maths.pages.terms import Pages, page_vectors, term_counts
from learning.maths.resolution import resolve_votes
from learning.maths.shards import in_process
from learning.maths.tfidf import Frequencies

# Labelled and unlabelled pages in a block, at most.
SIZES = ((0, 3), (0, 8), (0, 20), (0, 50), (0, 100), (3, 50), (10, 10), (10, 50), (20, 50), (40, 5), (40, 50), (40, 50))


def examples(seeds: int) -> Iterator[tuple[Floats, Bools]]:
    items, truth = items_and_truth(pages_of(tuning_names()))
    counts = term_counts(Pages.of(items.content), items.blocks.str.to_lowercase(), in_process)
    pooled = Frequencies.of(counts)
    for seed in range(seeds):
        random, split = np.random.default_rng(seed), paper_split(tuning_names(), seed)
        votes = Votes.from_frame(split.answers, split.train.ids)
        resolution = resolve_votes(split.train, votes, evidence=page_evidence(split.train))
        trained = split.train.by_block()
        for block, seen, links in zip(items.by_block(), trained, link_tables(trained, votes, resolution), strict=True):
            for n_labelled, n_unlabelled in SIZES:
                chosen = random.permutation(len(seen))[:n_labelled]
                labelled = items.codes(split.train.ids.gather(seen[chosen]))
                new = random.permutation(np.setdiff1d(block, labelled))[:n_unlabelled]
                codes = np.append(new, labelled)
                frequencies = pooled if seed % 3 else Frequencies.of(counts[codes])
                graph = PageGraph(page_vectors(counts[codes], frequencies))
                pairs = graph.candidates[graph.candidates.right < len(new)]
                pairs = pairs[np.sort(random.permutation(len(pairs))[:300])]
                anchors = features.Anchors(np.arange(len(new), len(codes)), links[chosen][:, chosen])
                yield features.pair_features(graph, pairs, anchors), truth[new[pairs.left]] == truth[new[pairs.right]]


def refit() -> None:
    rows, targets = zip(*examples(seeds=6), strict=True)
    terms = features.terms_of(np.concatenate(rows))
    worth = np.concatenate([np.full(len(same), len(same) ** -0.5) for same in targets])
    weights = fit_logistic(terms, np.concatenate(targets), worth, start=np.zeros(terms.shape[1]), spread=1.5)
    features.FITTED.write_text(json.dumps(weights.round(2).tolist()) + "\n")


if __name__ == "__main__":
    refit()
