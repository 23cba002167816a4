"""Linking new items to entities that are already known."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit

from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from labeling.maths.items import Items
from learning.maths.blockwise import NO_MATCH
from learning.maths.model.columns import with_columns
from learning.maths.model.model import Model
from learning.maths.model.reasons import reasons_of
from learning.maths.records.features import IDENTICAL
from learning.maths.records.matching import RecordMatcher
from learning.maths.records.scorer import RecordScorer
from learning.maths.rules.linking import KnownRules
from learning.maths.scorer import Evidence, Scorer

_REASONS = pl.List(pl.Struct({"name": pl.String, "weight": pl.Float64}))


class KnownEntities:
    """Items with the entity of each. Build it once and keep it: linking is then quick."""

    def __init__(self, model: Model, items: Items, entities: pl.Series) -> None:
        known = with_columns(items, model.columns)
        self._model, self._ids, self._entities = model, known.ids, entities
        self._has_blocks = bool((known.blocks != "").all()) and len(known) > 0
        self.guide, self._rules = known.guide, KnownRules(known, entities)
        self._match: Callable[[Items], Evidence]
        if isinstance(model.scorer, RecordScorer):
            self._match = RecordMatcher(model.scorer, known)
        else:
            self._match = partial(_match_in_blocks, model.scorer, known)

    def link(self, items: Items, *, limit: int = 5, partial: bool = False) -> pl.DataFrame:
        """Up to `limit` entities for each item, the likeliest first; no row for an item that resembles none.

        The columns are `id`, `entity`, `match` (the id of the entity's closest item), `probability`, `same` and
        `reasons`. Only an item's first row can be `same`. `partial` takes absent columns as blank.
        """
        if self._has_blocks and (items.blocks == "").any():
            raise InputError("The known items are divided into blocks, so each new item needs its block too.")
        evidence = self._match(with_columns(items, self._model.columns, partial=partial))
        new = evidence.pairs.right - len(self._ids)
        is_copy = evidence.features[:, [name == IDENTICAL for name in evidence.names]].any(axis=1)
        links = pl.DataFrame(
            {
                "row": np.arange(len(new)),
                "id": items.ids.gather(new),
                "entity": self._entities.gather(evidence.pairs.left),
                "match": self._ids.gather(evidence.pairs.left),
                "probability": expit(evidence.prior.astype(float)),
            }
        )
        # No item of an entity is closer than one that says the very same.
        best = pl.col("probability").max().over("id", "entity")
        links = links.with_columns(
            probability=pl.when(pl.Series(np.asarray(is_copy))).then(best).otherwise("probability")
        )
        is_other = ~pl.col("row").is_in(np.flatnonzero(is_copy).tolist())
        links = self._rules.applied(links, items).sort(
            "id", -pl.col("probability"), pl.col("rule").is_null(), is_other, "match"
        )
        links = links.unique(["id", "entity"], keep="first", maintain_order=True)
        links = links.filter(pl.int_range(pl.len()).over("id") < limit)
        scored = evidence.features[links.filter(pl.col("rule").is_null())["row"].to_numpy()]
        learnt = (reasons_of(evidence.names, row) for row in self._model.scorer.contributions(scored))
        reasons = [
            [{"name": rule, "weight": -NO_MATCH if probability else NO_MATCH}]
            if rule
            else [each._asdict() for each in next(learnt)]
            for rule, probability in links.select("rule", "probability").iter_rows()
        ]
        return links.select("id", "entity", "match", "probability").with_columns(
            same=(pl.col("probability") > 0.5) & pl.col("id").is_first_distinct(),
            reasons=pl.Series(reasons, dtype=_REASONS),
        )


def _match_in_blocks(scorer: Scorer, known: Items, new: Items) -> Evidence:
    """Score the new items together with the known ones of their blocks, and keep the pairs between the two."""
    near = known.blocks.is_in(new.blocks.implode()).arg_true().to_numpy().astype(np.int32)
    evidence = scorer.evidence(known.take(near).followed_by(new))
    between = (evidence.pairs.left < len(near)) & (evidence.pairs.right >= len(near))
    pairs = evidence.pairs[between]
    pairs = Pairs(near[pairs.left], pairs.right - len(near) + len(known))
    return Evidence(pairs, evidence.features[between], evidence.names, evidence.prior[between])
