"""The `auto` model on WePS under the clustering paper's protocol, with simulated workers and default settings.

Figures are means over names and splits, on the test pages, with the deviation of that mean between splits.
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np

from aggregation.maths.metrics import b_cubed
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table, timed
from benchmarks.weps_data import (
    PAPER_NAMES,
    Split,
    auc_by_name,
    other_names,
    pairs_in_blocks,
    paper_split,
    tuning_names,
)
from learning.engine.workflow import Workflow
from learning.maths.model import Model, load_model


def figures(model: Model, split: Split) -> tuple[float, float]:
    """AUC and B-cubed F1."""
    pairs, found = pairs_in_blocks(split.test), Workflow.applying(model, split.test).entities.labels
    areas = auc_by_name(split, pairs, model.score_pairs(split.test, pairs))
    scores = [b_cubed(split.test_truth[block], found[block]).f1 for block in split.test.by_block()]
    return float(np.nanmean(areas)), float(np.mean(scores))


def trained_on(split: Split, *, labels: bool = True) -> Model:
    answers = split.answers if labels else split.answers.clear()
    return load_model(Workflow(split.train, Votes.from_frame(answers, split.train.ids)).train().to_bytes())


def rows(splits: int) -> Iterator[list[object]]:
    paper, others = list(PAPER_NAMES), other_names()
    tuned = [name for name in others if name in tuning_names()]
    untuned = [name for name in others if name not in tuned]
    cases = {
        "The paper's ten names": (paper, paper, False, True),
        "The same, hard crowd": (paper, paper, True, True),
        "The same, no labels": (paper, paper, False, False),
        "The same, trained on other names only": (tuned, paper, False, True),
        f"Other names ({len(others)})": (others, others, False, True),
        f"Other names, not tuned on ({len(untuned)})": (untuned, untuned, False, True),
    }
    for title, (trained, tested, hard, labels) in cases.items():
        results = []
        for seed in range(splits):
            model, seconds = timed(partial(trained_on, paper_split(trained, seed, hard=hard), labels=labels))
            results.append((*figures(model, paper_split(tested, seed)), seconds))
        mean, deviation = np.mean(results, axis=0), np.std(results, axis=0)
        yield [title, *(f"{mean[at]:.3f} ± {deviation[at]:.3f}" for at in (0, 1)), f"{mean[2]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=10)
    splits = parser.parse_args().splits
    print_table(f"WePS, {splits} splits", ["", "AUC", "B-cubed F1", "Training, CPU s"], rows(splits))


if __name__ == "__main__":
    main()
