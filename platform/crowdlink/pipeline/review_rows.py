"""A run's results as the rows that the review queue and the entity browser read."""

import json

import numpy as np
import polars as pl

from labeling.maths.groups import hashed_rows
from labeling.maths.items import Items
from labeling.projects.searching import SEARCHED_LENGTH, searchable
from learning.engine.workflow import Workflow
from learning.inputs import Inputs

MOST_DOUBTFUL_PAIRS = 1000
MOST_VOTES_SHOWN = 30
NAME_LENGTH = 120
# A pair whose verdict is less likely than this to be wrong is not worth a reviewer's time.
LEAST_DOUBT = 0.02


def entity_members(inputs: Inputs, flow: Workflow, entities: pl.DataFrame) -> pl.DataFrame:
    """With each item's `number`, the votes `for` and `against` it, and its entity's `confidence`."""
    votes, labels = flow.votes, flow.entities.labels
    within = labels[votes.left] == labels[votes.right]
    tallies = {
        name: np.bincount(np.append(votes.left[cast], votes.right[cast]), minlength=len(labels))
        for name, cast in (("for", within & votes.same), ("against", within & ~votes.same))
    }
    confidence = flow.entities.entity_confidence[labels].astype(float)
    return entities.with_columns(number=inputs.numbers, confidence=confidence, **tallies)


def entity_digests(items: Items, members: pl.DataFrame) -> pl.DataFrame:
    digests = members.drop("confidence").with_columns(cells=hashed_rows([items.blocks, *items.content])).hash_rows()
    rows = members.select("entity", "confidence", digest=digests)
    return rows.group_by("entity").agg(pl.col("confidence").first(), pl.col("digest").bitwise_xor()).sort("entity")


def entity_rows(items: Items, members: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    """Of the entities with these ids."""
    at = members["entity"].is_in(wanted.implode()).arg_true()
    cells = [items.blocks.gather(at), *(column.gather(at).str.slice(0, SEARCHED_LENGTH) for column in items.content)]
    text = pl.select(
        pl.concat_str(*(pl.lit(cell.replace("", None)) for cell in cells), separator=" · ", ignore_nulls=True)
    )
    members = members[at].with_columns(
        votes=pl.concat_list("for", "against"), text=text.to_series().str.slice(0, SEARCHED_LENGTH)
    )
    return (
        members.sort("entity", ~pl.col("canonical"), "number")
        .group_by(key=pl.col("entity").cast(pl.String), maintain_order=True)
        .agg(
            pl.col("confidence").first(),
            "votes",
            items="number",
            size=pl.len(),
            name=pl.when(pl.col("text") == "").then("id").otherwise("text").first().str.slice(0, NAME_LENGTH),
            search_text=searchable(pl.format("{} {}", "id", "text").str.join("\n")),
        )
    )


def doubtful_pair_rows(inputs: Inputs, flow: Workflow) -> pl.DataFrame:
    """Contradictions first, then the pairs on which the workers lost to the content, and then the worst doubts."""
    resolution = flow.resolution
    doubts, votes, labels = resolution.doubts, flow.votes, resolution.entities.labels
    torn = flow.binding.contradictions[:MOST_DOUBTFUL_PAIRS]
    first, second = np.array([each[:2] for each in torn], int).reshape(-1, 2).T
    lost = flow.outvoted[:MOST_DOUBTFUL_PAIRS]
    wanted = (doubts.wrong >= LEAST_DOUBT) & (lost.find(doubts.one, doubts.other) < 0)
    doubts = doubts[np.flatnonzero(wanted)[:MOST_DOUBTFUL_PAIRS]]
    one, other = np.concatenate([first, lost.left, doubts.one]), np.concatenate([second, lost.right, doubts.other])
    doubted = np.where(doubts.together, 1 - doubts.wrong, doubts.wrong)
    probability = np.concatenate([labels[first] == labels[second], resolution.probability(lost), doubted])
    said = [f"These two {each.reason}" for each in torn] + [None] * (len(lost) + len(doubts))
    places = votes.pairs.find(one, other)
    cast: dict[int, list[tuple[str, bool]]] = {place: [] for place in places.tolist()}
    for vote in np.flatnonzero(np.isin(votes.pair, places)):
        cast[int(votes.pair[vote])].append((votes.worker_names[int(votes.worker[vote])], bool(votes.same[vote])))
    return pl.DataFrame(
        {
            "left": inputs.numbers[one],
            "right": inputs.numbers[other],
            "probability": probability.astype(float),
            "contradiction": pl.Series(said, dtype=pl.String),
            "votes": [json.dumps(cast[place][:MOST_VOTES_SHOWN]) for place in places.tolist()],
        }
    )


def ranking_rows(rankings: pl.DataFrame, queries: pl.DataFrame, answers: pl.DataFrame) -> pl.DataFrame:
    """`rankings` has each candidate's item `number`, best first, and `queries` each query's confidence."""
    # A worker who only rated is shown with the order that their ratings give.
    turn = ("query", "worker", "hit")
    by_rating = pl.col("rating").rank("min", descending=True).over(turn)
    given = answers.select(*turn, "candidate", rank=pl.col("rank").fill_null(by_rating).round().cast(pl.Int32))
    turns = given.select(turn).unique(maintain_order=True).group_by("query").tail(MOST_VOTES_SHOWN)
    ballots = (
        turns.join(rankings.select("query", "candidate"), on="query", maintain_order="left_right")
        .join(given.unique([*turn, "candidate"]), on=[*turn, "candidate"], how="left", maintain_order="left")
        .group_by(turn, maintain_order=True)
        .agg("rank")
    )
    votes: dict[str, list[tuple[str, list[int | None]]]] = {query: [] for query in rankings["query"]}
    for query, worker, _, ranks in ballots.iter_rows():
        votes[query].append((worker, ranks))
    rows = rankings.group_by("query", maintain_order=True).agg(items="number", scores="score")
    rows = rows.join(queries.select("query", "confidence"), on="query", how="left", maintain_order="left")
    return rows.with_columns(votes=pl.Series([json.dumps(votes[query]) for query in rows["query"]], dtype=pl.String))
