"""Scores pairs of records: the general scorer, corrected by the weights that a project's answers taught."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from labeling.maths.threads import on_every_core
from learning.maths.candidates import Index, Neighbours
from learning.maths.records.cut import SHIFTS, shift_of
from learning.maths.records.features import (
    BY_COLUMN,
    GENERAL,
    MEASURED,
    feature_names,
    features_of,
    general_weights,
    log_odds,
    spreads,
)
from learning.maths.records.general import HOPELESS, SECOND, General, SecondLook, general_links, general_scorer
from learning.maths.records.other_way import FEWEST_ROWS, MOST_ROWS, OtherWay
from learning.maths.records.profile import Profile
from learning.maths.records.reasons import contributions_of
from learning.maths.records.serials import serial_columns, serial_notes
from learning.maths.records.sought import SMALL_TABLE, Sought
from learning.maths.records.table import Norms, Records
from learning.maths.records.thrift import thrifty_index
from learning.maths.records.widening import further_pairs
from learning.maths.scorer import OTHER_WAY, Evidence
from learning.maths.shards import Arrays, Shards, in_process, slices
from learning.maths.values.idle import idle_notes
from learning.maths.values.parting import among_some_rows, tidiness

NO_CANDIDATES = "No two records have enough in common to be candidates for a match."
OWN_NORMS = 1000
"""A table of this many rows is judged by its own norms, however large the one that the model was trained on."""
KEPT_PAIRS = 300_000
"""Past this many candidates, the hopeless are let go."""
_ACROSS_LISTS = SECOND.index("across sources, if they are lists")
_MOST_WEIGHT = 1000
_CHUNK = 20_000


@dataclass(frozen=True)
class RecordScorer:
    kind: ClassVar[str] = "records"
    searches_twice: ClassVar[bool] = True

    general: General
    weights: Floats
    ignored: tuple[str, ...]
    norms: Norms | None = None
    profile: Profile | None = None
    """These two are the training table's. They tell a small new table what is rare, and which columns count."""
    other_way: OtherWay | None = None
    shift: float | None = None
    """What the training table added to the general score. The weights that answers taught build on it."""

    @classmethod
    def untrained(cls, items: Items, general: General | None = None) -> Self:
        return cls(general or general_scorer(), general_weights(items.content.width), serial_columns(items.content))

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        progress(0, "Looking for similar records")
        records, norms, profile = self.reading(items)
        asked, names = (extra or Pairs.of()) | (only or Pairs.of()), feature_names(items.content.columns)
        # A few pairs of a large table need only their own neighbourhoods, if the profile is known.
        rows = np.union1d(asked.left, asked.right) if only is not None and profile else np.arange(len(items))
        neighbours, sought = self._search(records, norms, rows, shards)
        pairs, features = Pairs.of(*neighbours) | asked, np.zeros((0, len(names)), np.float32)
        notes = idle_notes(records.values.columns) if len(pairs) else (NO_CANDIDATES,)
        scorer, other_way = self, self.other_way if profile else None
        if len(pairs):
            looks = records.looks(pairs, neighbours, norms, shards, lambda done, what: progress(0.3 + done / 2, what))
            widens = only is None and self.searches_twice
            if widens and len(further := further_pairs(records, looks, self.general.first, shards)):
                looks = records.widened(looks, further, norms, shards)
            look = looks.second_look(self.general.first, profile)
            other: SecondLook | None
            if not profile and (FEWEST_ROWS <= len(items) <= MOST_ROWS or self.weights[GENERAL.index(OTHER_WAY)]):
                other_way, other = OtherWay.of(looks, records, self.general.first)
            else:
                other = other_way.look(looks, records, self.general.first) if other_way else None
            scorer = self if self.shift is not None else replace(self, shift=shift_of(look, self.general.second))
            look.profile, pairs = profile or scorer._with_tidiness(look, records), looks.graph.pairs
            wanted = pairs.find(asked.left, asked.right)
            wanted = _hopeful(look.guess, wanted) if only is None else wanted
            pairs, features, profile = pairs[wanted], scorer.features(look, wanted, records, other), look.profile
        state = replace(scorer, norms=norms, profile=profile, other_way=other_way).dump()[1] | sought
        odds, spread = log_odds(features, self.weights), spreads(self.general.spreads, items.content.width)
        return Evidence(pairs, features, names, odds, notes, spread, records.copies, state, links=general_links())

    def reading(self, items: Items) -> tuple[Records, Norms, Profile | None]:
        """The records, and what they are judged against: the training table, if it has more to say than they have."""
        if self.norms and len(items) < min(self.norms.usual.n_rows, OWN_NORMS):
            return Records.of(items, self.ignored, usual=self.norms.usual), self.norms, self.profile
        types = {name: column.type for name, column in self.norms.usual.columns.items()} if self.norms else None
        records = Records.of(items, self.ignored, types)
        return records, Norms.of(records), None

    def index(self, records: Records, norms: Norms) -> Index:
        return thrifty_index(records, norms, self.general.first)

    def _search(self, records: Records, norms: Norms, rows: Ints, shards: Shards) -> tuple[Neighbours, Arrays]:
        """Beside the neighbours, what a later run needs to find the rows that new ones resemble."""
        index = self.index(records, norms)
        search = records.search(index, rows, shards)
        is_kept = not self.norms and len(rows) > SMALL_TABLE
        return search.neighbours, Sought.of(search, records.blocks, index).pack() if is_kept else {}

    def features(self, look: SecondLook, rows: Ints, records: Records, other: SecondLook | None) -> Floats:
        features = np.empty((len(rows), len(self.weights)), np.float32)
        parts = slices(len(rows), _CHUNK) if len(rows) else []
        network, shift = self.general.second, self.shift or 0
        found = on_every_core(lambda part: features_of(look, network, shift, rows[part], records, other), parts)
        for part, each in zip(parts, found, strict=True):
            features[part] = each
        return features

    def _with_tidiness(self, look: SecondLook, records: Records) -> Profile:
        graph = look.looks.graph
        rows = np.flatnonzero(graph.found.any(axis=0) & (look.guess > 0))
        rows = rows[among_some_rows(graph.pairs.left[rows], graph.pairs.right[rows], _CHUNK)]
        inputs = look.inputs(rows) if len(rows) else np.zeros((0, len(SECOND)), np.float32)
        likely = self.general.second(inputs) + (self.shift or 0) > 0
        matches, across = graph.pairs[rows[likely]], float(inputs[likely, _ACROSS_LISTS].sum() / max(likely.sum(), 1))
        return replace(look.profile, tidiness=tidiness(records.contradictions, matches.left, matches.right, across))

    def contributions(self, features: Floats) -> Floats:
        return contributions_of(features, self.weights)

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        arrays = {"weights": self.weights} | self.general.pack()
        arrays |= {} if self.shift is None else {"shift": np.array([self.shift])}
        for part in (self.norms, self.profile, self.other_way):
            arrays |= part.pack() if part else {}
        return {"ignored": self.ignored}, arrays

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        columns = settings["columns"]
        weights = arrays["weights"].reshape(len(feature_names(columns))).astype(float)
        norms = Norms.unpack(arrays, len(columns)) if "information" in arrays else None
        if norms and list(norms.usual.columns) != list(columns):
            raise ValueError("the norms are of other columns")
        if (general := General.unpack(arrays)).spreads.shape != (len(MEASURED) + len(BY_COLUMN),):
            raise ValueError("the spreads are of other features")
        return cls(
            general,
            weights.clip(-_MOST_WEIGHT, _MOST_WEIGHT),
            tuple(column for column in columns if column in settings["ignored"]),
            norms,
            Profile.unpack(arrays, len(columns)) if "profile.levels" in arrays else None,
            OtherWay.unpack(arrays, len(columns)) if "style" in arrays else None,
            arrays["shift"].clip(SHIFTS[0], SHIFTS[-1]).item() if "shift" in arrays else None,
        )


def record_evidence(
    items: Items,
    *,
    extra: Pairs | None = None,
    only: Pairs | None = None,
    shards: Shards = in_process,
    progress: Progress = no_progress,
) -> Evidence:
    """What the records say with no votes."""
    scorer = RecordScorer.untrained(items)
    evidence = scorer.evidence(items, extra=extra, only=only, shards=shards, progress=progress)
    return replace(evidence, notes=evidence.notes + serial_notes(scorer.ignored))


def _hopeful(guess: Floats, asked: Ints) -> Ints:
    if len(guess) <= KEPT_PAIRS:
        return np.arange(len(guess))
    kept = guess >= min(HOPELESS, np.partition(guess, -KEPT_PAIRS)[-KEPT_PAIRS])
    kept[asked] = True
    return np.flatnonzero(kept)
