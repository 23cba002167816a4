"""What is known of a project's answers, from uploaded truth or the reviewers' decisions, in item numbers.

`ids` has each item's `number`, `id` and `block`.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

import polars as pl

from aggregation.review import decided_pairs, decided_rankings
from labeling.maths.known_answers import Groups, cases_from_pairs
from labeling.models import Project
from labeling.projects.frames.stored import gold_frame

# Enough to find look-alikes among.
MOST_RIVALS = 250


def known_entities(project: Project, ids: pl.DataFrame, source: str, rng: random.Random) -> Iterator[Groups]:
    """Each entity, followed by others of its block that differ from it and from each other. The most telling first."""
    if source == "review":
        return _from_pairs(*decided_pairs(project), rng)
    gold = gold_frame(project)
    if gold is None:
        return iter(())
    if "entity" in gold.columns:
        return _from_entities(ids.join(gold, on="id", maintain_order="left"), rng)
    sides = [
        ids.select(pl.col("id").alias(side), pl.col("number", "block").name.suffix(side)) for side in ("left", "right")
    ]
    pairs = gold.join(sides[0], on="left").join(sides[1], on="right").filter(blockleft=pl.col("blockright"))
    same, different = (
        pairs.filter(same=verdict).select("numberleft", "numberright").rows() for verdict in (True, False)
    )
    return _from_pairs(same, different, rng)


def known_rankings(project: Project, ids: pl.DataFrame, source: str) -> list[tuple[list[int], Groups]]:
    """Each query's candidates, and those whose rank is known, from the best rank down."""
    if source == "review":
        return [
            (sorted(order), [[item] for item in order]) for order in decided_rankings(project).values() if order[1:]
        ]
    gold = gold_frame(project)
    if gold is None:
        return []
    ranked = ids.join(gold, left_on=["block", "id"], right_on=["query", "candidate"], how="left").sort("number")
    queries = ranked.group_by("block", maintain_order=True).agg("number", "rank")
    known = queries.filter(pl.col("rank").list.drop_nulls().list.n_unique() > 1)
    return [(numbers, _tiers(numbers, ranks)) for _, numbers, ranks in known.iter_rows()]


def _from_entities(known: pl.DataFrame, rng: random.Random) -> Iterator[Groups]:
    entities = known.group_by("block", "entity", maintain_order=True).agg("number").select("block", "number").rows()
    rng.shuffle(entities)
    blocks = defaultdict(list)
    for block, members in entities:
        blocks[block].append(members)
    for block, members in sorted(entities, key=lambda entity: (len(entity[1]) < 2, len(blocks[entity[0]]) < 2)):
        yield [members, *_rivals(members, blocks[block], rng)]


def _rivals(members: list[int], block: Groups, rng: random.Random) -> Groups:
    return [other for other in rng.sample(block, min(len(block), MOST_RIVALS)) if other is not members]


def _from_pairs(same: list[tuple[int, int]], different: list[tuple[int, int]], rng: random.Random) -> Iterator[Groups]:
    cases = list(cases_from_pairs(same, different))
    rng.shuffle(cases)
    matches, others = ([case for case in cases if (len(case[0]) > 1) == wanted] for wanted in (True, False))
    both = [case for case in matches if case[1:]]
    yield from both
    # The rest show only a match or only a difference. They take turns, so that a test has some of each.
    turns = zip_longest((case for case in matches if not case[1:]), others)
    yield from (case for turn in turns for case in turn if case)


def _tiers(numbers: list[int], ranks: list[float | None]) -> Groups:
    levels = sorted({rank for rank in ranks if rank is not None})
    return [[number for number, rank in zip(numbers, ranks, strict=True) if rank == level] for level in levels]
