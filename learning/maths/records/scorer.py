"""Scores pairs of records with a logistic model on their features."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from labeling.maths.arrays import Floats, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.records.features import feature_names, log_odds
from learning.maths.records.reasons import contributions_of
from learning.maths.records.serials import serial_columns, serial_notes
from learning.maths.records.table import Norms, Records
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.records.weights import default_weights
from learning.maths.scorer import Evidence
from learning.maths.shards import Arrays, Shards, in_process

NO_CANDIDATES = "No two records have enough in common to be candidates for a match."
_MOST_WEIGHT = 1000


@dataclass(frozen=True)
class RecordScorer:
    kind: ClassVar[str] = "records"

    weights: Floats
    ignored: tuple[str, ...]
    vocabulary: Vocabulary
    """The training table's, which tells a small new table what is rare."""

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        survey = _survey(items, self.ignored, self.vocabulary, extra, only, shards, progress)
        return survey.evidence(self.weights)

    def contributions(self, features: Floats) -> Floats:
        return contributions_of(features, self.weights)

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        return {"ignored": self.ignored}, {"weights": self.weights} | self.vocabulary.packed

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        weights = arrays["weights"].reshape(len(feature_names(settings["columns"])))
        ignored = tuple(column for column in settings["columns"] if column in settings["ignored"])
        return cls(weights.astype(float).clip(-_MOST_WEIGHT, _MOST_WEIGHT), ignored, Vocabulary.unpack(arrays))


def record_evidence(
    items: Items,
    *,
    extra: Pairs | None = None,
    only: Pairs | None = None,
    shards: Shards = in_process,
    progress: Progress = no_progress,
) -> Evidence:
    """What the records say with no votes."""
    ignored = serial_columns(items.content)
    survey = _survey(items, ignored, None, extra, only, shards, progress)
    evidence = survey.evidence(default_weights(survey.features_of(survey.candidates), survey.n_searched))
    return replace(evidence, notes=evidence.notes + serial_notes(ignored))


@dataclass(frozen=True)
class _Survey:
    """The features of `pairs`: the `wanted` ones, and the `candidates` of the records that were searched for."""

    pairs: Pairs
    features: Floats
    names: tuple[str, ...]
    wanted: Pairs
    candidates: Pairs
    n_searched: int

    def features_of(self, some: Pairs) -> Floats:
        return self.features if len(some) == len(self.pairs) else self.features[self.pairs.find(some.left, some.right)]

    def evidence(self, weights: Floats) -> Evidence:
        features, notes = self.features_of(self.wanted), () if len(self.pairs) else (NO_CANDIDATES,)
        return Evidence(self.wanted, features, self.names, log_odds(features, weights), notes)


def _survey(
    items: Items,
    ignored: tuple[str, ...],
    vocabulary: Vocabulary | None,
    extra: Pairs | None,
    only: Pairs | None,
    shards: Shards,
    progress: Progress,
) -> _Survey:
    progress(0, "Looking for similar records")
    records, asked = Records.of(items, ignored), (extra or Pairs.of()) | (only or Pairs.of())
    rows = np.arange(len(items)) if only is None else np.union1d(asked.left, asked.right)
    neighbours = records.neighbours(records.index(), rows, shards)
    candidates = Pairs.of(*neighbours)
    pairs = candidates | asked
    norms = Norms.of(records, vocabulary)
    features = records.features(pairs, neighbours, norms, shards, lambda done, what: progress(0.4 + 0.6 * done, what))
    names = feature_names(items.content.columns)
    return _Survey(pairs, features, names, pairs if only is None else asked, candidates, len(rows))
