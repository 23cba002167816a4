"""Refit the general weights of the name matcher `auto`, on OFAC's aliases of people whom the UN sets do not ask about.

python -m benchmarks.name_weights
"""

import json

import numpy as np
import polars as pl

from benchmarks.names import SETS, aliases
from learning.maths.names import score_names
from learning.maths.names.features import GENERAL_WEIGHTS, MEASURES, NamePairs
from learning.maths.names.training import fit_weights


def _not_judged(table: pl.DataFrame) -> pl.DataFrame:
    """Without the queries that are a variant of any name of a person in the UN sets."""
    judged = pl.concat(
        aliases(name).filter(rank=1)[side] for name in SETS[1:] for side in ("query_text", "candidate_text")
    )
    pairs = table.select("query_text").unique().join(judged.unique().to_frame("judged"), how="cross")
    known = pairs.filter(score_names(pairs["query_text"], pairs["judged"], "token") > 0.85)
    return table.join(known, on="query_text", how="anti").sort("query", maintain_order=True)


def main() -> None:
    table = _not_judged(aliases(SETS[0]))
    compared = NamePairs(table["query_text"], table["candidate_text"])
    weights = fit_weights(
        compared.features({}) * np.isin(MEASURES, list(compared.symmetric())), table, "untrained", 0
    ).round(4)
    lines = [f" {json.dumps(name)}: {row.tolist()}" for name, row in zip(MEASURES, weights, strict=True) if row.any()]
    GENERAL_WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(f"Fitted on {table['query'].n_unique():,} queries, and wrote {GENERAL_WEIGHTS}.")


if __name__ == "__main__":
    main()
