"""Scores pairs of records with a logistic model on their features."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from labeling.maths.arrays import Floats, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.blockwise import NO_MATCH
from learning.maths.records.features import default_weights, feature_names
from learning.maths.records.table import Records
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.scorer import Evidence
from learning.maths.shards import Arrays, Shards, in_process

NO_CANDIDATES = "No two records have enough in common to be candidates for a match."


@dataclass(frozen=True)
class RecordScorer:
    kind: ClassVar[str] = "records"

    weights: Floats
    vocabulary: Vocabulary | None = None
    """The training table's, which tells a small new table what is rare."""

    @classmethod
    def untrained(cls, n_columns: int) -> Self:
        return cls(default_weights(n_columns))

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
        records, asked = Records.of(items), (extra or Pairs.of()) | (only or Pairs.of())
        rows = np.arange(len(items)) if only is None else np.union1d(asked.left, asked.right)
        neighbours = records.neighbours(records.index(), rows, shards)
        pairs = Pairs.of(*neighbours) | asked
        features = records.features(
            pairs,
            neighbours,
            self.vocabulary_of(records),
            items.sources.n_unique(),
            shards,
            lambda share, message: progress(0.4 + 0.6 * share, message),
        )
        if only is not None:
            pairs, features = asked, features[pairs.find(asked.left, asked.right)]
        notes = () if len(pairs) or only is not None else (NO_CANDIDATES,)
        return Evidence(pairs, features, feature_names(items.content.columns), self.log_odds(features), notes)

    def vocabulary_of(self, records: Records) -> Vocabulary:
        own = Vocabulary.of(records.cells)
        return own | self.vocabulary if self.vocabulary else own

    def log_odds(self, features: Floats) -> Floats:
        """A pair with no features has nothing in common, or lies across blocks."""
        # Unlike a matrix product, this rounds a row's sum alike wherever the row stands.
        total = np.einsum("ij,j->i", features, self.weights.astype(np.float32))
        return np.where(features[:, 0] > 0, total, np.float32(NO_MATCH))

    def contributions(self, features: Floats) -> Floats:
        return features * self.weights

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        return {}, {"weights": self.weights} | (self.vocabulary.pack() if self.vocabulary else {})

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        weights = arrays["weights"].reshape(default_weights(len(settings["columns"])).shape)
        return cls(weights, Vocabulary.unpack(arrays) if "counts" in arrays else None)
