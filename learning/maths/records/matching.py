"""New records against a known table, reading no more of that table than their neighbourhood."""

from dataclasses import replace

import numpy as np
import polars as pl

from labeling.maths.arrays import Ints, Pairs
from labeling.maths.items import Items
from learning.maths.candidates import Neighbours
from learning.maths.records.features import feature_names, log_odds
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.table import Norms, Records
from learning.maths.scorer import Evidence

LINKED = 12
"""So many of a new record's nearest neighbours are scored. Each costs a search for its rivals."""


class RecordMatcher:
    """Indexes the known records once. A new record's scores do not depend on the other new ones."""

    def __init__(self, scorer: RecordScorer, known: Items) -> None:
        self._scorer = scorer
        self._known = Records.of(known, scorer.ignored)
        self._index = self._known.index()
        self._norms = Norms.of(self._known, scorer.vocabulary)
        self._blocks, self._sources = known.blocks.unique().sort(), known.sources.unique().sort()

    def __call__(self, new: Items) -> Evidence:
        """Each pair's left is a known record, and its right a new one, numbered on from the known."""
        cells = Records.of(new, self._scorer.ignored).cells
        records = Records(cells, _codes(self._blocks, new.blocks), _codes(self._sources, new.sources))
        query, found = self._index.search(records.cells, records.blocks, records.sources)
        linked = np.arange(len(query)) - np.searchsorted(query, query) < LINKED
        rivals = self._known.neighbours(self._index, np.unique(found[linked]))
        near = np.union1d(found, rivals.found)
        neighbours = Neighbours(
            np.append(len(near) + query, np.searchsorted(near, rivals.query)),
            np.searchsorted(near, np.append(found, rivals.found)),
        )
        pairs = Pairs.of(*neighbours)
        together = self._known.take(near).followed_by(records)
        given = [not column.has_nulls() for column in new.content]
        norms = replace(self._norms, information=self._norms.information * given)
        features = together.features(pairs, neighbours, norms)
        wanted = np.sort(pairs.find(*(codes[: len(query)][linked] for codes in neighbours)))
        pairs = Pairs(near[pairs.left[wanted]], pairs.right[wanted] - len(near) + len(self._known.cells))
        features = features[wanted]
        return Evidence(pairs, features, feature_names(new.content.columns), log_odds(features, self._scorer.weights))


def _codes(known: pl.Series, labels: pl.Series) -> Ints:
    """Each label's position among the sorted known ones, or one past the last."""
    return np.where(labels.is_in(known.implode()), known.search_sorted(labels), len(known)).astype(np.int32)
