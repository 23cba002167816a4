"""The methods' results as the tables that users get, from a server and from files alike."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from aggregation.maths.entities.canonical import canonical_items
from aggregation.maths.entities.clustering import Entities
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.rankings import RankingConsensus
from labeling.contents.candidates import KEYED, SIDES, as_in_files
from labeling.contents.matches import matched_pairs
from labeling.contents.roster import Roster
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.items import Items
from learning.engine.workflow import Workflow
from learning.maths.resolution import Resolution

DECIMALS = 6


def named_backwards(items: Items, pairs: Pairs, answers: pl.DataFrame) -> Bools:
    """The pairs that the answers only ever name the other way round. Users join on `left, right` as they wrote them."""
    if "left" not in answers.columns:
        return np.zeros(len(pairs), bool)
    backwards = np.ones(len(pairs), bool)
    for part in answers.select("left", "right").iter_slices(1_000_000):
        forwards = Pairs.of(*map(items.codes, part.filter(pl.col("left") < pl.col("right"))))
        found = pairs.find(forwards.left, forwards.right)
        backwards[found[found >= 0]] = False
    return backwards


def pair_table(items: Items, resolution: Resolution, backwards: Bools) -> pl.DataFrame:
    consensus, pairs = resolution.consensus, resolution.consensus.pairs
    left, right = np.where(backwards, pairs.right, pairs.left), np.where(backwards, pairs.left, pairs.right)
    return pl.DataFrame(
        {
            "left": items.ids.gather(left),
            "right": items.ids.gather(right),
            "same": consensus.same,
            "probability": consensus.probability.astype(float).round(DECIMALS),
        }
    )


def entity_table(items: Items, entities: Entities, keys: Ints | pl.Series | None = None) -> pl.DataFrame:
    """`keys` gives each item's entity id, where those must last between runs. Otherwise they count from 1."""
    canonical = np.zeros(len(items), bool)
    canonical[canonical_items(items.content, entities.labels)] = True
    return pl.DataFrame(
        {
            "id": items.ids,
            "entity": entities.labels.astype(np.int64) + 1 if keys is None else keys,
            "confidence": entities.confidence.astype(float).round(DECIMALS),
            "canonical": canonical,
        }
    )


def match_table(roster: Roster, codes: Ints, flow: Workflow, entities: pl.DataFrame) -> pl.DataFrame:
    """`left, right, entity, probability`, by the rows of the roster. `codes` has each row's place among the items."""
    pairs = matched_pairs(roster, entities[codes])
    left, right = codes[pairs["left"].to_numpy()], codes[pairs["right"].to_numpy()]
    distinct = Pairs.of(left, right)
    probability = flow.probability(distinct)[distinct.find(left, right)]
    return pairs.with_columns(probability=probability.astype(float).round(DECIMALS))


def worker_table(votes: Votes, consensus: Consensus, left_out: Iterable[str] = ()) -> pl.DataFrame:
    """A worker who was left out scores as one who guesses."""
    out = votes.worker_names.is_in(list(left_out)).to_numpy()
    return pl.DataFrame(
        {
            "worker": votes.worker_names,
            "answers": votes.answers_per_worker,
            "quality": np.where(out, 0.5, consensus.worker_quality.astype(float)).round(DECIMALS),
            "weight": np.where(out, 0.0, consensus.worker_weight.astype(float)).round(DECIMALS),
        }
    )


def ranking_table(consensus: RankingConsensus, names: pl.DataFrame) -> pl.DataFrame:
    return as_in_files(with_texts(consensus, names))


def with_texts(consensus: RankingConsensus, names: pl.DataFrame) -> pl.DataFrame:
    """The rankings as keyed names. `names` is any frame that has them all, such as the answers."""
    return consensus.rankings.join(names.select(KEYED).unique(SIDES), on=SIDES, maintain_order="left")
