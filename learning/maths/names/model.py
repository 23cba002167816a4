"""A trained name matcher, and its file."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from learning.maths.model.file import ModelFile, read_model_file, refusing_damage, write_model_file
from learning.maths.names.features import MEASURES, RAMPS, NamePairs, weighted_sum, weights_by_name
from learning.maths.names.spelling import split_words

KIND = "names"


@dataclass(frozen=True)
class NameModel:
    """A `Matcher`. `scale` maps the weighted sum of ramps onto the untrained matcher's range of scores."""

    rarity: dict[str, float]
    weights: Floats  # measures x ramps
    scale: Floats  # 2 x knots
    trained_on: Ints  # `query_digests`
    metadata: dict[str, Any]

    def __call__(self, queries: pl.Series, candidates: pl.Series) -> Floats:
        compared = NamePairs(queries, candidates)
        return self.scores(compared.features(self.rarity)) * compared.kept

    def scores(self, features: Floats) -> Floats:
        return np.interp(weighted_sum(features, self.weights), self.scale[0], self.scale[1])

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self.metadata["notes"])

    def noting(self, notes: tuple[str, ...]) -> "NameModel":
        return replace(self, metadata=self.metadata | {"notes": [*self.notes, *notes]})

    def to_bytes(self) -> bytes:
        settings = {"measures": MEASURES, "rarity": self.rarity, "metadata": self.metadata}
        arrays = {"weights": self.weights, "scale": self.scale, "trained_on": self.trained_on}
        return write_model_file(ModelFile(KIND, settings, arrays))


def load_name_model(source: bytes | str | Path) -> NameModel:
    content = read_model_file(source, KIND)
    with refusing_damage():
        settings, arrays = content.settings, content.arrays
        rarity = {key: float(weight) for key, weight in settings["rarity"].items()}
        weights = weights_by_name(dict(zip(settings["measures"], arrays["weights"].reshape(-1, RAMPS), strict=True)))
        scale = arrays["scale"].reshape(2, -1)
        shares = np.concatenate([weights.ravel(), scale.ravel(), list(rarity.values())])
        if not scale.size or not ((shares >= 0) & (shares <= 1)).all():
            raise ValueError("not the weights of a name model")
        metadata = {**settings["metadata"], "notes": [str(note) for note in settings["metadata"]["notes"]]}
        return NameModel(rarity, weights, scale, arrays["trained_on"].ravel(), metadata)


def query_digests(queries: Iterable[str]) -> Ints:
    """A number for each name that letter case, punctuation and word order do not change."""
    texts = (" ".join(sorted(split_words(query))).encode() for query in queries)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts), "<i8")
