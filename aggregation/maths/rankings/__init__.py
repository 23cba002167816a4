"""Aggregating rankings and ratings (Asarina and Simek 2013)."""

from aggregation.maths.rankings.consensus import RankingConsensus, aggregate_rankings
from aggregation.maths.rankings.gold import compare_with_gold, query_spearman
from aggregation.maths.rankings.methods import RANKING_METHODS
from aggregation.maths.rankings.ratings import RatingConsensus, aggregate_ratings

__all__ = [
    "RANKING_METHODS",
    "RankingConsensus",
    "RatingConsensus",
    "aggregate_rankings",
    "aggregate_ratings",
    "compare_with_gold",
    "query_spearman",
]
