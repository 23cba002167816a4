"""Rankings together with the names that they rank."""

import polars as pl

from aggregation.maths.rankings.gold import KEY, reference_ranks
from learning.maths.names.matchers import as_names


def ranked_names(rankings: pl.DataFrame) -> pl.DataFrame:
    """Sorted `query, candidate, rank, query_text, candidate_text`. Without text columns, the keys are the names."""
    ranked = reference_ranks(rankings)
    texts = {
        f"{key}_text": as_names(rankings[f"{key}_text" if f"{key}_text" in rankings.columns else key]) for key in KEY
    }
    return ranked.join(rankings.select(KEY).with_columns(**texts).unique(KEY, keep="first"), on=KEY).sort(KEY)
