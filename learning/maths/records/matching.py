"""New records against a known table, reading no more of that table than their neighbourhood."""

from dataclasses import replace

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.groups import ranges
from labeling.maths.items import Items
from learning.maths.candidates import Neighbours
from learning.maths.records.features import feature_names, log_odds
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.table import Records
from learning.maths.scorer import Evidence

LINKED = 12
"""So many of a new record's nearest neighbours are scored. Each costs a search for its rivals."""


class RecordMatcher:
    """Indexes the known records once. A new record's scores do not depend on the other new ones."""

    def __init__(self, scorer: RecordScorer, known: Items) -> None:
        self._scorer = scorer
        self._known, self._norms, _ = scorer.reading(known)
        self._index = self._known.index()
        self._blocks, self._sources = known.blocks.unique().sort(), known.sources.unique().sort()

    def __call__(self, new: Items) -> Evidence:
        """Each pair's left is a known record, and its right a new one, numbered on from the known."""
        scorer, known, names = self._scorer, self._known, feature_names(new.content.columns)
        blocks, sources = _codes(self._blocks, new.blocks), _codes(self._sources, new.sources)
        read = Records.of(new, scorer.ignored, usual=self._norms.usual)
        query, found = self._index.search(read.cells, blocks, sources).neighbours
        if not len(query):
            return Evidence(Pairs.of(), np.zeros((0, len(names)), np.float32), names, np.zeros(0, np.float32))
        linked = np.arange(len(query)) - np.searchsorted(query, query) < LINKED
        near, neighbours = self._neighbourhoods(query, found, linked)
        # A record that names no known source is judged as in a table of one.
        sources = np.append(known.sources[near], sources) * (new.sources != "").any()
        together = read.after(known, near, np.append(known.blocks[near], blocks), sources)
        given = [not column.has_nulls() for column in new.content]
        norms, pairs = replace(self._norms, information=self._norms.information * given), Pairs.of(*neighbours)
        look = together.looks(pairs, neighbours, norms).second_look(scorer.general.first, scorer.profile)
        wanted = np.sort(pairs.find(*(codes[: len(query)][linked] for codes in neighbours)))
        other = scorer.other_way.look(look.looks, together, scorer.general.first) if scorer.other_way else None
        features = scorer.features(look, wanted, together, other)
        pairs = Pairs(near[pairs.left[wanted]], pairs.right[wanted] - len(near) + len(known.blocks))
        order = np.argsort(pairs.keys)
        return Evidence(pairs[order], features[order], names, log_odds(features[order], scorer.weights))

    def _neighbourhoods(self, query: Ints, found: Ints, linked: Bools) -> tuple[Ints, Neighbours]:
        """The known records around each new one, copied for each, and who found whom. The new are numbered last."""
        rivals = self._known.search(self._index, np.unique(found[linked])).neighbours
        start, stop = (np.searchsorted(rivals.query, found[linked], side) for side in ("left", "right"))
        rows, owner = ranges(start, stop - start), np.repeat(query[linked], stop - start)
        ends = zip((query, owner, owner), (found, rivals.found[rows], rivals.query[rows]), strict=True)
        keys = np.concatenate([(new.astype(np.int64) << 32) | old for new, old in ends])
        copies, place = np.unique(keys, return_inverse=True)
        partners, askers = np.split(place, [len(query) + len(rows)])
        return (copies & 0xFFFFFFFF).astype(np.int32), Neighbours(np.append(len(copies) + query, askers), partners)


def _codes(known: pl.Series, labels: pl.Series) -> Ints:
    """Each label's position among the sorted known ones, or one past the last."""
    return np.where(labels.is_in(known.implode()), known.search_sorted(labels), len(known)).astype(np.int32)
