"""From each matcher's correlation on each query to a league table and tests between every two matchers."""

from itertools import combinations

import numpy as np
import polars as pl

from aggregation.maths.rankings.intervals import LEVEL, holm, mean_interval, paired_p_value

_TEXT, _NUMBER, _COUNT = pl.String(), pl.Float64(), pl.Int64()
_INTERVAL = {"low": _NUMBER, "high": _NUMBER, "queries": _COUNT}
_STANDINGS = {"reference": _TEXT, "matcher": _TEXT, "lead": _NUMBER, "spearman": _NUMBER} | _INTERVAL
_COMPARISONS = {"reference": _TEXT, "better": _TEXT, "worse": _TEXT, "difference": _NUMBER} | _INTERVAL


def standings(queries: pl.DataFrame) -> pl.DataFrame:
    """Matchers are ordered by their lead over each query's mean, so skipping hard queries gains nothing."""
    leads = queries.with_columns(lead=pl.col("spearman") - pl.col("spearman").mean().over("reference", "query"))
    rows = [
        (*names, round(own["lead"].to_numpy().mean(), 9), *mean_interval(own["spearman"].to_numpy()), len(own))
        for names, own in leads.group_by("reference", "matcher")
    ]
    table = pl.DataFrame(rows, _STANDINGS, orient="row")
    rank = pl.col("lead").rank("min", descending=True).over("reference").cast(pl.Int64).alias("rank")
    return table.select("reference", rank, pl.exclude("reference", "lead")).sort("reference", "rank", "matcher")


def comparisons(queries: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """Paired tests on the queries that both matchers have, corrected within each reference."""
    own = queries.partition_by("reference", "matcher", as_dict=True)
    rows, p_values, corrected = [], [], []
    for (reference,), league in table.group_by("reference", maintain_order=True):
        family = []
        for one, other in combinations(league["matcher"], 2):
            both = own[reference, one].join(own[reference, other], on="query", maintain_order="left")
            lead = (both["spearman"] - both["spearman_right"]).to_numpy()
            if len(lead):
                better, worse, lead = (one, other, lead) if lead.mean() >= 0 else (other, one, -lead)
                rows.append((reference, better, worse, *mean_interval(lead, limit=2), len(lead)))
                family.append(paired_p_value(lead))
        p_values += family
        corrected += holm(np.array(family)).tolist()
    return (
        pl.DataFrame(rows, _COMPARISONS, orient="row")
        .with_columns(p_value=np.array(p_values, float), p_corrected=np.array(corrected, float))
        .with_columns(significant=pl.col("p_corrected") < 1 - LEVEL)
    )
