"""The WePS web pages, and the clustering paper's protocol on them with simulated workers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from aggregation.maths.metrics import auc
from benchmarks.data import DATA
from benchmarks.page_crowd import PageCrowd, answer_hits
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import pairs_within
from labeling.maths.items import Items
from learning.maths.planning.dealing import random_hits

# The paper's Table 1: training pages for each name. The rest of a name's pages are the test.
PAPER_NAMES = {
    "Abby Watkins": 60,
    "Alvin Cooper": 40,
    "Armando Valencia": 30,
    "David Lodge": 40,
    "Jerry Hobbs": 40,
    "Michael Howard": 40,
    "Patrick Killen": 40,
    "Paul Clough": 30,
    "Stephan Johnson": 40,
    "Thomas Baker": 30,
}
CONTENT = ("url", "title", "text")


@cache
def all_pages() -> pl.DataFrame:
    """id, name, url, title, text, entity, snippet. A page about several people counts for its first."""
    return pl.concat(
        pl.read_ndjson(path).select(
            "id",
            "name",
            *CONTENT,
            entity=pl.col("name") + "/" + pl.col("entities").list.first(),
            snippet=pl.lit(path.parent.name == "snippets"),
        )
        for path in sorted((DATA / "weps").glob("*/*.jsonl.gz"))
    ).sort("id")


def other_names(*, snippets: bool = False) -> list[str]:
    """The names outside the paper that have 40 pages or more, about more than one person."""
    names = all_pages().filter(snippet=snippets).group_by("name").agg(pl.len(), pl.col("entity").n_unique())
    return sorted(set(names.filter(pl.col("len") >= 40, pl.col("entity") > 1)["name"]) - set(PAPER_NAMES))


def tuning_names() -> list[str]:
    """The names that the page scorer was tuned on: every second other name, and those with snippets only."""
    return other_names()[::2] + other_names(snippets=True)


def pages_of(names: Sequence[str]) -> pl.DataFrame:
    return all_pages().filter(pl.col("name").is_in(list(names)))


def items_and_truth(pages: pl.DataFrame) -> tuple[Items, Ints]:
    """Items with the name as their block, and each item's entity as an integer."""
    truth = pages.sort("id")["entity"].rank("dense").cast(pl.Int64).to_numpy()
    return Items.from_frame(pages, CONTENT, block="name"), truth


@dataclass(frozen=True)
class Split:
    train: Items
    train_truth: Ints
    answers: pl.DataFrame
    test: Items
    test_truth: Ints


def paper_split(names: Sequence[str], seed: int, *, hard: bool = False) -> Split:
    """A random split, and answers on its training pages: V = 5, R = 5, and 15 workers a name.

    A name outside the paper trains on half of its pages, and on 40 at most.
    """
    random = np.random.default_rng(seed)
    train, test, answers = [], [], []
    for name in names:
        pages = pages_of([name])
        size = PAPER_NAMES.get(name, min(40, pages.height // 2))
        order = random.permutation(pages.height)
        train.append(pages[order[:size]])
        test.append(pages[order[size:]])
        items, truth = items_and_truth(train[-1])
        design_seed, crowd_seed, turn_seed = random.integers(2**31, size=3).tolist()
        hits = random_hits(size, 20 if size > 30 else 10, 5, design_seed)
        crowd = PageCrowd(truth, hard=hard, seed=crowd_seed)
        answers.append(answer_hits(crowd, hits, items.ids, workers_per_hit=5, seed=turn_seed, prefix=f"{name}/"))
    return Split(*items_and_truth(pl.concat(train)), pl.concat(answers), *items_and_truth(pl.concat(test)))


def pairs_in_blocks(items: Items) -> Pairs:
    return Pairs.of(*pairs_within(items.block_codes))


def auc_by_name(split: Split, pairs: Pairs, scores: Floats) -> list[float]:
    """AUC on each name's test pages, in the order of the names. NaN where all pairs are of one kind."""
    same, block = split.test_truth[pairs.left] == split.test_truth[pairs.right], split.test.block_codes[pairs.left]
    found = (auc(same[block == number], scores[block == number]) for number in np.unique(block))
    return [np.nan if value is None else value for value in found]
