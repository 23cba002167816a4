"""Matches that no search of the content can find, because the cells that would tell are blank.

The matches that were found show which columns give a match away. Rows that lack those columns are taken to have as
many matches as the complete rows of their source, and what they fall short by is counted as missed.
"""

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.items import Items

MATCHES_READ = 1000
LEAST_MATCHES = 20
MOST_SOURCES = 12
"""More than these are read as one."""
COMPLETE, LACKING = 0.9, 0.6
"""How easy a row's matches are to see, as a share of how easy they are for the best rows of its source."""


def unfindable_matches(items: Items, labels: Ints) -> Floats:
    """How many each item is expected to have."""
    missed = np.zeros(len(labels))
    mates = np.bincount(labels)[labels] - 1
    if np.count_nonzero(mates) < LEAST_MATCHES or not items.content.width:
        return missed
    filled = items.content.select(pl.all() != "").to_numpy()
    sources = items.source_codes * (items.source_codes.max() < MOST_SOURCES)
    for source in np.unique(sources[mates > 0]):
        rows = np.flatnonzero(sources == source)
        own_filled = filled if len(rows) == len(filled) else filled[rows]
        if (own_filled == own_filled[0]).all():
            continue
        hidden = np.log1p(-_telling(items, labels, rows[mates[rows] > 0], filled))
        visible = 1 - np.exp(np.einsum("ij,j->i", own_filled, hidden))
        visible = (visible / max(np.quantile(visible, 0.9), 1e-9)).clip(max=1)
        if not (lacking := visible < LACKING).any() or lacking.all():
            continue
        usual, own = mates[rows][visible >= COMPLETE].mean(), mates[rows][lacking]
        # No more than the blanks can explain, and no more than is really missing.
        total = min((usual - own).sum(), usual * (1 - visible[lacking]).sum())
        short = (usual - own).clip(0)
        missed[rows[lacking]] = max(total, 0) * short / max(short.sum(), 1e-9)
    return missed


def _telling(items: Items, labels: Ints, matched: Ints, filled: Bools) -> Floats:
    """For each column, how often it would be enough to find one of these rows' matches."""
    rows = matched[:: len(matched) // MATCHES_READ + 1]
    first, last = np.full(len(labels), len(labels)), np.zeros(len(labels), int)
    np.minimum.at(first, labels, np.arange(len(labels)))
    np.maximum.at(last, labels, np.arange(len(labels)))
    mate = np.where(first[labels[rows]] == rows, last[labels[rows]], first[labels[rows]])
    words = _words(items, rows)
    theirs = _words(items, mate).select(pl.concat_list(pl.all())).to_series()
    telling = []
    for place, column in enumerate(items.content.iter_columns()):
        own = words.to_series(place)
        shared = (own.list.set_intersection(theirs).list.len() / own.list.len().clip(1)).to_numpy()
        present = filled[rows, place]
        variety = column.gather(rows[present]).n_unique() / max(len(np.unique(labels[rows[present]])), 1)
        telling.append(shared[present].sum() / (present.sum() + 1) * min(variety, 1))
    return np.array(telling)


def _words(items: Items, rows: Ints) -> pl.DataFrame:
    """Each cell's distinct words, hashed. Pages take long to read, so a row is read once for all rounds."""
    known, words = items.memo.get("words of rows", (rows[:0], pl.DataFrame()))
    if len(new := np.setdiff1d(rows, known)):
        read = pl.all().str.to_lowercase().str.extract_all(r"\w+").list.eval(pl.element().hash()).list.unique()
        known, words = np.append(known, new), pl.concat([words, items.content[new].select(read)])
        items.memo["words of rows"] = known, words
    order = np.argsort(known)
    return words[order[np.searchsorted(known, rows, sorter=order)]]
