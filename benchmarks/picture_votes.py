"""Simulated votes on pairs of pictures, where whole kinds look alike, as related species do.

Each picture is a point near the centre of its kind, and kinds lie near the centre of their family. A simulated worker
says "same" of points that seem closer than a threshold of their own. A sixth of them do not look at all.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from labeling.maths.arrays import Ints

DIMENSIONS, QUESTIONS_PER_WORKER, SPAMMERS = 8, 30, 1 / 6


@dataclass(frozen=True)
class Pictures:
    kinds: int
    per_kind: int
    kinship: float
    """How far kinds lie from their family's centre, where families lie 1 from the origin."""
    variety: float
    """How far pictures lie from their kind's centre."""
    pairs: int
    votes_per_pair: int
    focused: bool
    """Whether the pairs asked about are mostly those that look alike, or any."""
    threshold: float = 0.75
    insistent: bool = False
    """Whether each picture meets one of each kind until it is placed, and close calls are put to more workers."""


PICTURE_SETS = {
    "20 kinds, 10 votes a pair": Pictures(20, 6, 0.72, 0.3, 1500, 10, focused=False),
    "20 kinds, close pairs": Pictures(20, 6, 0.72, 0.3, 1500, 7, focused=True),
    "20 kinds, 2 votes a pair": Pictures(20, 6, 0.72, 0.3, 6000, 2, focused=False),
    "5 kinds, 3 votes a pair": Pictures(5, 60, 0.65, 0.3, 5000, 3, focused=False),
    "5 kinds, 1 vote a pair": Pictures(5, 60, 0.65, 0.3, 12000, 1, focused=False),
    "5 kinds, wary workers": Pictures(5, 60, 0.8, 0.45, 5000, 3, focused=True, threshold=0.65),
    "20 kinds, asked until clear": Pictures(20, 6, 0.72, 0.3, 0, 8, focused=False, insistent=True),
    "5 kinds, asked until clear": Pictures(5, 70, 0.65, 0.3, 0, 8, focused=False, insistent=True),
    "100 kinds, close pairs": Pictures(100, 3, 0.75, 0.3, 2500, 5, focused=True),
}


def picture_votes(recipe: Pictures, seed: int) -> tuple[pl.DataFrame, Ints]:
    """`worker,left,right,same`, where a picture's id is its number; and each picture's kind."""
    random = np.random.default_rng(seed)

    def points(count: int) -> np.ndarray:
        return random.normal(size=(count, DIMENSIONS)) / DIMENSIONS**0.5

    centres = points(recipe.kinds)[np.arange(recipe.kinds) // 2] + recipe.kinship * points(recipe.kinds)
    kind = random.integers(recipe.kinds, size=recipe.kinds * recipe.per_kind)
    places = centres[kind] + recipe.variety * random.lognormal(0, 0.25, (len(kind), 1)) * points(len(kind))
    left, right = np.triu_indices(len(kind), 1)
    distance = np.linalg.norm(places[left] - places[right], axis=1)
    asked = np.argsort(random.gumbel(size=len(left)) - 4 * distance * recipe.focused)[-recipe.pairs :]
    repeats = np.full(len(left), recipe.votes_per_pair)
    if recipe.insistent:
        turn = random.random((len(kind), recipe.kinds))
        early = turn[left, kind[right]] <= turn[left, kind[left]]
        asked = np.flatnonzero(early & (random.random(len(left)) < 2 / recipe.per_kind))
        repeats = (repeats * (1 + 3 * np.exp(-(((distance - recipe.threshold) / 0.15) ** 2)))).astype(int)
    asked = random.permutation(np.repeat(asked, repeats[asked]))
    worker = np.arange(len(asked)) // QUESTIONS_PER_WORKER
    crowd = worker[-1] + 1
    seen = distance[asked] + random.normal(size=len(asked)) * random.uniform(0.1, 0.3, crowd)[worker]
    same = seen < random.normal(recipe.threshold, 0.12, crowd)[worker]
    guess = random.random(len(asked)) < random.beta(1, 1.5, crowd)[worker]
    same = np.where((random.random(crowd) < SPAMMERS)[worker], guess, same)
    votes = pl.DataFrame({"worker": worker, "left": left[asked], "right": right[asked], "same": same})
    return votes.with_columns(pl.exclude("same").cast(pl.String)), kind
