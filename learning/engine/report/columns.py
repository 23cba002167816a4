"""What the model has learnt for each column, and the columns that never agree between two sources."""

from itertools import combinations

import numpy as np

from labeling.maths.arrays import Bools, Floats, Pairs
from labeling.maths.items import Items
from learning.engine.report.sampling import chains
from learning.engine.report.shape import ColumnLesson
from learning.engine.workflow import Workflow
from learning.maths.records.scorer import RecordScorer
from learning.maths.values import Values

MOST_PAIRS = 5000
AGREES, DIFFERS = 0.8, 0.4
"""The likeness from which two cells are said to agree, and under which they are said to differ."""
LEAST_PAIRS, NEVER = 20, 0.02
MOST_SOURCES = 10


def column_lessons(flow: Workflow) -> tuple[list[ColumnLesson], list[str]]:
    """The lessons, the most telling column first, and notes on the sources. Web pages have neither."""
    items, evidence, labels = flow.items, flow.evidence, flow.entities.labels
    together = labels[evidence.pairs.left] == labels[evidence.pairs.right]
    matches, apart = np.flatnonzero(together), np.flatnonzero(~together)
    matches = matches[:: len(matches) // MOST_PAIRS + 1]
    near_misses = apart[np.argsort(-evidence.prior[apart], kind="stable")[: max(len(matches), LEAST_PAIRS)]]
    rows = np.union1d(matches, near_misses)
    if not len(rows) or (scorer := flow.train().scorer).kind != RecordScorer.kind:
        return [], []
    pairs, is_match = evidence.pairs[rows], together[rows]
    parts = scorer.contributions(evidence.features[rows])
    alike = _likeness(items, pairs)
    lessons = []
    for place, column in enumerate(items.content.columns):
        own = [at for at, name in enumerate(evidence.names) if name in (f"{column} agrees", f"{column} differs")]
        weight, filled, agrees = parts[:, own].sum(axis=1), ~np.isnan(alike[:, place]), alike[:, place] >= AGREES
        lesson = ColumnLesson(
            column=column,
            in_matches=_mean(agrees, filled & is_match),
            in_near_misses=_mean(agrees, filled & ~is_match),
            if_agrees=_mean(weight, agrees) if own else None,
            if_differs=_mean(weight, alike[:, place] < DIFFERS) if own else None,
        )
        lessons.append(lesson)
    lessons.sort(key=lambda lesson: (lesson["if_differs"] or 0) - (lesson["if_agrees"] or 0))
    found = chains(labels)
    return lessons, never_agreeing(items, found[:: len(found) // MOST_PAIRS + 1])


def never_agreeing(items: Items, matches: Pairs) -> list[str]:
    """A note for each column that two sources both fill, and write so differently that their matches never agree."""
    names = items.sources.unique().sort()
    if not 2 <= len(names) <= MOST_SOURCES or not len(matches):
        return []
    alike, ends = (
        _likeness(items, matches),
        np.sort([items.source_codes[matches.left], items.source_codes[matches.right]], axis=0),
    )
    never: dict[str, list[str]] = {}
    for one, other in combinations(range(len(names)), 2):
        between = alike[(ends[0] == one) & (ends[1] == other)]
        filled, agreeing = (~np.isnan(between)).sum(axis=0), (between >= DIFFERS).sum(axis=0)
        for place in np.flatnonzero((filled >= LEAST_PAIRS) & (agreeing <= NEVER * filled)):
            never.setdefault(items.content.columns[place], []).append(f"{names[one]} and {names[other]}")
    return [
        f"The column {column} never agrees between the sources {'; '.join(sources)}, even where rows match. "
        "They may write it differently, or mean different things by it."
        for column, sources in never.items()
    ]


def _likeness(items: Items, pairs: Pairs) -> Floats:
    """For each pair and column, from 0 to 1, or NaN where a cell is blank."""
    codes, places = np.unique(np.append(pairs.left, pairs.right), return_inverse=True)
    return Values.of(items.content[codes], items.types).compare(*np.split(places, 2)).alike


def _mean(values: Floats | Bools, where: Bools) -> float | None:
    return round(float(values[where].mean()), 3) if where.any() else None
