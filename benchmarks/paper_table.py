"""The clustering paper's table of AUC on its ten names, with simulated workers, beside plain tf-idf."""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table, timed
from benchmarks.weps_data import PAPER_NAMES, Split, auc_by_name, pairs_in_blocks, paper_split
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.tfidf import pair_products

SHUFFLED = "Mut, shuffled labels"


def run_split(split: Split, seed: int) -> dict[str, tuple[list[float], float]]:
    """For each column: the AUC on each name's test pages, and the CPU seconds of training on all ten."""
    votes = Votes.from_frame(split.answers, split.train.ids)
    true = replace(votes, same=split.train_truth[votes.left] == split.train_truth[votes.right])
    # The same answers, each about another page of the same name.
    ids = split.train.ids.clone()
    for block in split.train.by_block():
        ids = ids.scatter(block, split.train.ids.gather(np.random.default_rng(seed).permutation(block)))
    columns = {
        "LPP, true labels": ("lpp", true),
        "LPP, consensus": ("lpp", votes),
        "Uni": ("multilap-uni", votes),
        "Mut": ("multilap-mut", votes),
        "Sim": ("multilap-sim", votes),
        SHUFFLED: ("multilap-mut", Votes.from_frame(split.answers, ids)),
    }
    pairs, results = pairs_in_blocks(split.test), {}
    for column, (method, given) in columns.items():
        model, seconds = timed(partial(Workflow(split.train, given, Settings(method="majority")).train, method))
        results[column] = auc_by_name(split, pairs, model.score_pairs(split.test, pairs)), seconds
    train, test = ([" ".join(row) for row in items.content.iter_rows()] for items in (split.train, split.test))
    plain, seconds = timed(partial(TfidfVectorizer(sublinear_tf=True, stop_words="english").fit, train + test))
    results["tf-idf"] = auc_by_name(split, pairs, pair_products(plain.transform(test), pairs)), seconds
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=10)
    splits = parser.parse_args().splits
    for hard in (False, True):
        aucs, times = defaultdict(list), defaultdict(list)
        for seed in range(splits):
            for column, (by_name, seconds) in run_split(paper_split(list(PAPER_NAMES), seed, hard=hard), seed).items():
                aucs[column].append(by_name)
                times[column].append(seconds)
        table = np.array(list(aucs.values()))
        means = np.nanmean(table, axis=2)
        rows = [[name, *np.nanmean(table[:, :, at], axis=1).tolist()] for at, name in enumerate(PAPER_NAMES)]
        rows += [
            ["Mean", *means.mean(axis=1).tolist()],
            ["Deviation of the mean between splits", *means.std(axis=1).tolist()],
            ["Training, CPU s for ten names", *np.mean(list(times.values()), axis=1).tolist()],
        ]
        print_table(f"AUC on test pages, {'hard' if hard else 'ordinary'} crowd, {splits} splits", ["", *aucs], rows)


if __name__ == "__main__":
    main()
