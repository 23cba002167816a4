"""What the rules say about new rows and the entities that are already known."""

import numpy as np
import polars as pl

from labeling.maths.items import Items
from learning.maths.rules.keys import Key, Keys


class KnownRules:
    def __init__(self, known: Items, entities: pl.Series) -> None:
        keys = Keys.of(known)
        rows = pl.DataFrame({"entity": entities, "match": known.ids, "block": known.blocks})

        def values(key: Key) -> tuple[Key, pl.DataFrame]:
            held = rows.with_columns(code=key.codes).filter(pl.col("code") > 0)
            return key, held.unique(["entity", "code"], keep="first", maintain_order=True)

        self._apart = {name: values(key) for name, key in keys.apart.items()}
        self._same = {name: values(key) for name, key in keys.same.items()}

    def applied(self, links: pl.DataFrame, new: Items) -> pl.DataFrame:
        """`id, entity, match, probability, row` with the links that rules add, and the `rule` that settles any."""
        links = links.with_columns(rule=pl.lit(None, pl.String))
        for name, (key, held) in self._same.items():
            found = self._coded(new, name, key).join(held, on=["code", "block"])
            found = found.select("id", "entity", "match", probability=1.0, rule=pl.lit(f"rule: the same {name}"))
            links = pl.concat([found, links], how="diagonal_relaxed")
        for name, (key, held) in self._apart.items():
            met = links.select("id", "entity").unique().join(self._coded(new, name, key), on="id")
            met = met.join(held, on="entity", suffix="_held")
            barred = (
                met.group_by("id", "entity").agg(barred=(pl.col("code") != pl.col("code_held")).all()).filter("barred")
            )
            links = links.join(barred, on=["id", "entity"], how="left", maintain_order="left").with_columns(
                probability=pl.when("barred").then(0.0).otherwise("probability"),
                rule=pl.when("barred").then(pl.lit(f"rule: another {name}")).otherwise("rule"),
            )
            links = links.drop("barred")
        return links

    @staticmethod
    def _coded(new: Items, name: str, key: Key) -> pl.DataFrame:
        codes = key.codes_of(new.ruled[name]) if name in new.ruled else np.zeros(len(new), np.int32)
        return pl.DataFrame({"id": new.ids, "block": new.blocks, "code": codes}).filter(pl.col("code") != 0)
