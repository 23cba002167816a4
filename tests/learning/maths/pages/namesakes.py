"""Made-up web pages about namesakes, and a simulated crowd's votes on them."""

import numpy as np
import polars as pl

from aggregation.maths.metrics import auc
from aggregation.maths.pairs.votes import Votes
from benchmarks.page_crowd import PageCrowd, answer_hits
from labeling.maths.arrays import Pairs
from labeling.maths.groups import pairs_within
from labeling.maths.items import Items
from learning.maths.planning.dealing import random_hits

NAMES = ("Ada Quill", "Ben Marsh")


def _words(seed, count):
    letters = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), (count, 7))
    return ["".join(word) for word in letters]


def pages(names=NAMES, *, people=3, each=10, seed=0, two_lives=False):
    """Each person has words of their own. With `two_lives` they have two sets, and no page uses both."""
    random, filler, rows = np.random.default_rng(seed), _words(0, 2000), []
    for name in names:
        for person in range(people):
            for page in range(each):
                own = _words([*name.encode(), person, two_lives and page % 2], 20)
                words = random.permutation([*random.choice(own, 8), *random.choice(filler, 16)])
                text = f"{' '.join(words[:12])} {name} {' '.join(words[12:])}"
                address = f"https://{random.choice(filler)}.example/"
                rows.append((f"{random.integers(10**12):012}", name, address, text, f"{name}/{person}"))
    return pl.DataFrame(rows, schema=["id", "name", "url", "text", "entity"], orient="row").sort("id")


def items_of(frame, content=("url", "text"), block="name"):
    return Items.from_frame(frame, content, block=block)


def truth_of(frame):
    return frame.sort("id")["entity"].rank("dense").to_numpy().astype(int)


def votes_on(frame, *, hard=False):
    items, truth = items_of(frame), truth_of(frame)
    hits = [block[hit] for block in items.by_block() for hit in random_hits(len(block), 10, 5)]
    crowd = PageCrowd(truth, blocks=items.block_codes, hard=hard)
    return Votes.from_frame(answer_hits(crowd, hits, items.ids, workers_per_hit=5), items.ids)


def auc_of(model, frame):
    items, truth = items_of(frame), truth_of(frame)
    pairs = Pairs.of(*pairs_within(items.block_codes))
    return auc(truth[pairs.left] == truth[pairs.right], model.score_pairs(items, pairs))
