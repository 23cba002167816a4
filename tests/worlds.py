"""Made-up items, evidence and workers with a known truth, for tests of consensus and planning."""

import numpy as np
import polars as pl

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.votes import Votes, item_ids_of
from labeling.maths.arrays import Pairs
from labeling.maths.groups import pairs_within
from labeling.maths.items import Items
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.scorer import Evidence


def items_of(count, *, blocks=None, sources=None):
    frame = pl.DataFrame({"id": [f"{code:05}" for code in range(count)], "block": blocks, "source": sources})
    return Items.from_frame(frame, [], block="block", source="source")


def evidence_for(truth, *, noise=2.0, shift=0.0, blocks=None, seed=0):
    """All true pairs and about five false ones an item, with a prior that is wrong as often as `noise` makes it."""
    random = np.random.default_rng(seed)
    codes = np.repeat(np.arange(len(truth)), 5)
    pairs = Pairs.of(*pairs_within(truth)) | Pairs.of(codes, random.integers(len(truth), size=len(codes)))
    pairs = pairs if blocks is None else pairs[blocks[pairs.left] == blocks[pairs.right]]
    prior = np.where(truth[pairs.left] == truth[pairs.right], 3, -5) + random.normal(shift, noise, len(pairs))
    return Evidence(pairs, prior[:, None].astype(np.float32), ("likeness",), prior.astype(np.float32))


def workflow_of(items, evidence, votes=None, decisions=None, **settings):
    """With made-up evidence in place of the items' content."""
    votes = Votes.none(len(items)) if votes is None else votes
    return Workflow(items, votes, Settings(**settings), decisions or Constraints(), keeper=lambda _: evidence)


def pair_answers(rows):
    schema = {"worker": pl.String, "left": pl.String, "right": pl.String, "same": pl.Boolean}
    return pl.DataFrame(rows, schema=schema, orient="row")


def groupings(rows):
    return pl.DataFrame(rows, schema=dict.fromkeys(["worker", "hit", "item", "group"], pl.String), orient="row")


def votes_of(answers):
    return Votes.from_frame(answers, item_ids_of(answers))


class Colleagues:
    """Workers who leave an item on its own at a given rate, and are otherwise right."""

    def __init__(self, truth, n_workers, error=0.0):
        self.truth, self.n_workers, self.error = truth, n_workers, error
        self.kinds = ("honest",) * n_workers
        self.random = np.random.default_rng(0)

    def answer(self, worker, codes):
        return np.where(self.random.random(len(codes)) < self.error, -1 - codes, self.truth[codes])
